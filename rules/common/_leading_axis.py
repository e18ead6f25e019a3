"""Tells from the spelling of a call that it passes an axis first, where its values are unknown."""

from __future__ import annotations

import re

from scanlint.api import Safety, Site, last_name, nodes

AXIS_NAME = re.compile(r"(\w+_)?(ax|axis|dim|dimension)")
RANKS = ("ndim", "ndims")


def _is_integer(site: Site) -> bool:
    node = site.node
    if isinstance(node, nodes.Conditional):
        return _is_integer(site.at(node.body)) and _is_integer(site.at(node.otherwise))
    if isinstance(node, nodes.Binary):
        return _is_integer(site.at(node.left)) and _is_integer(site.at(node.right))
    if isinstance(node, nodes.Call):
        return site.at(node.function).text in ("len", "int")
    if isinstance(node, nodes.Attribute):
        return node.name in RANKS
    return isinstance(node, nodes.Constant) and isinstance(node.value, int)


def _is_list(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Binary) and node.operator in ("+", "*"):
        return _is_list(node.left) or _is_list(node.right)
    return isinstance(node, (nodes.Display, nodes.Comprehension))


def leading_axis(call: Site) -> Safety | None:
    """How sure it is: safe if the syntax proves it, unsafe if only a name says so."""
    first, second = call.argument(0), call.argument(1)
    last = call.argument(2) or second
    if first is None or second is None or last is None or _is_integer(last):
        return None
    if _is_integer(first) or (last == second and _is_list(second.node)):
        return Safety.SAFE
    named = [AXIS_NAME.fullmatch(last_name(side)) for side in (first, last)]
    return Safety.UNSAFE if named[0] and not named[1] else None
