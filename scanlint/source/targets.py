"""Where the value of an expression is assigned."""

from __future__ import annotations

from scanlint.source import nodes
from scanlint.source.site import Site


def unpacked_into(expression: Site) -> tuple[Site, ...] | None:
    """The targets `a, b` of `a, b = expression`, also where functions hand the value back to such a line."""
    site: Site | None = expression
    while site is not None and (parent := site.parent) is not None:
        if isinstance(parent.node, nodes.Assign):
            return site.at(parent.node.targets[0]).items
        site = site.caller if isinstance(parent.node, nodes.Return) else None
    return None
