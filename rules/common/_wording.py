"""Words and small texts that the rules for both frameworks share."""

from __future__ import annotations

from scanlint.api import Note, Site, Tensor, nodes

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
