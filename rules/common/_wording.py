"""Words and small texts that the rules for both frameworks share."""

from __future__ import annotations

from scanlint.api import Edit, Fix, Note, Safety, Site, Tensor, name_for, nodes, wrap

TITLES = {"theano": "Theano", "tensorflow": "TensorFlow"}
SHORT = {"theano.tensor.": "T.", "tensorflow.": "tf.", "numpy.": "np."}
TIGHT = (nodes.Name, nodes.Attribute, nodes.Subscript, nodes.Call, nodes.Constant)


def customary(name: str) -> str:
    """A canonical name as people write it."""
    return next((short + name[len(full) :] for full, short in SHORT.items() if name.startswith(full)), name)


def quoted(site: Site, otherwise: str) -> str:
    return f"`{site.text}`" if len(site.text) <= 40 and "\n" not in site.text else otherwise


def origin_notes(tensor: Tensor, at: Site) -> list[Note]:
    if tensor.site is None or at.contains(tensor.site):
        return []
    return [Note(tensor.site, f"this is a symbolic {tensor.describe()}")]


def grouped(site: Site) -> str:
    """An expression's text, fit to be an operand."""
    return site.text if isinstance(site.node, TIGHT) else f"({site.text})"


def call_around(site: Site, function: str, safety: Safety, inner: list[Edit], after: str = "") -> Fix | None:
    """A fix that makes an expression, after its own edits, the arguments of a library function."""
    spelling = name_for(site, function)
    if spelling is None:
        return None
    opening, closing = wrap(site, f"{spelling.text}(", f"{after})")
    return Fix(safety, [*spelling.edits, opening, *inner, closing])
