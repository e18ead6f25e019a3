"""Finding the parts of a TensorFlow loop in the source."""

from __future__ import annotations

from collections.abc import Iterator

from scanlint.api import Event, GraphLoopBuilt, Layout, NestPath, Program, Site, nodes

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


def is_after(event: Event, loop: GraphLoopBuilt) -> bool:
    """Whether it happens once the loop is built. A closure that is analysed on its own may belong to the body."""
    if getattr(loop, "order", event.order) >= event.order:
        return False
    return event.entry == loop.entry or event.entry is None or event.entry.function is None


def serves_others(program: Program, site: Site, loop: Site) -> bool:
    """Whether code between the loop's function and this site is also run for other callers."""
    shared = {place.function for place in (loop, *loop.callers())}
    functions = {place.function for place in (site, *site.callers())} - shared
    return any(len(program.entered_from.get(function.node, ())) > 1 for function in functions if function)


def written_as(layout: Layout, leaves: Iterator[str]) -> str | None:
    """Nested lists and tuples of these texts; None for any other structure."""
    if layout.kind == "leaf":
        return next(leaves)
    items = [written_as(item, leaves) for item in layout.items]
    if layout.kind not in ("list", "tuple") or None in items:
        return None
    inner = ", ".join(map(str, items))
    return f"[{inner}]" if layout.kind == "list" else f"({inner},)" if len(items) == 1 else f"({inner})"
