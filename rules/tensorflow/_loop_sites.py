"""Finding the parts of a TensorFlow loop in the source."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scanlint.api import GraphLoopBuilt, NestPath, Site, Tensor, nodes

# Where each loop takes its initial state.
STATE_ARGUMENTS = {
    "while_loop": (2, "loop_vars"),
    "scan": (2, "initializer"),
    "foldl": (2, "initializer"),
    "foldr": (2, "initializer"),
    "dynamic_rnn": (3, "initial_state"),
}


def part_of(site: Site | None, path: NestPath) -> Site | None:
    """The item at a path of nested lists and tuples, if it is written out."""
    for index in path:
        items = site.items if site else None
        site = items[index] if items and index < len(items) else None
    return site


def state_argument(loop: GraphLoopBuilt) -> Site | None:
    place = STATE_ARGUMENTS.get(loop.kind)
    return loop.site.argument(*place) if place else None


def is_place(site: Site) -> bool:
    """Whether it is a name, or an attribute or constant item of one: something to read twice or assign."""
    node = site.node
    while isinstance(node, nodes.Attribute) or (
        isinstance(node, nodes.Subscript) and isinstance(node.index, nodes.Constant)
    ):
        node = node.value
    return isinstance(node, nodes.Name)


def receiver(call: Site) -> Site | None:
    """The `array` of `array.method(...)`."""
    node = call.node
    if isinstance(node, nodes.Call) and isinstance(node.function, nodes.Attribute):
        return call.at(node.function.value)
    return None


def within(site: Site, function: Site | None) -> Site | None:
    """The site, or the call that led to it, that stands in this very function."""
    return next((place for place in (site, *site.callers()) if place.function == function), None)


def own_nodes(function: Site) -> Iterator[Site]:
    """Everything in a function's body, but not in the functions and classes nested in it."""
    assert isinstance(function.node, nodes.Function)
    pending = list(reversed(function.node.body))
    while pending:
        node = pending.pop()
        yield function.at(node)
        if not isinstance(node, (nodes.Function, nodes.Class)):
            pending.extend(reversed(list(nodes.children(node))))


def is_lambda(function: Site | None) -> bool:
    return (
        function is not None
        and isinstance(function.node, nodes.Function)
        and function.node.name == "<lambda>"
    )


def root_name(text: str) -> str:
    """The variable that a place such as `self.rows[0]` starts with."""
    return re.split(r"\W", text)[0]


def is_built_by(expression: Site, tensor: Tensor) -> bool:
    return tensor.site is not None and any(map(expression.contains, (tensor.site, *tensor.site.callers())))


def names_in(expression: Site) -> set[str]:
    return {node.id for node in nodes.walk(expression.node) if isinstance(node, nodes.Name)}


def scope_of(site: Site) -> Site:
    """The function or module around it."""
    return site.function or site.at(site.source.tree)


def assigned_value(target: Site) -> Site | None:
    """The `value` of `target = value`."""
    node = target.statement.node
    return target.at(node.value) if isinstance(node, nodes.Assign) and target.node in node.targets else None
