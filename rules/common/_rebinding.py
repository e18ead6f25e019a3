"""Whether a fix may assign to an expression, and whether that would have any effect."""

from __future__ import annotations

from scanlint.api import Site, nodes, scope_of


def can_rebind(site: Site) -> bool:
    """False for a variable of an outer scope, which an assignment would turn into an unbound local."""
    node, function = site.node, site.function
    if not isinstance(node, nodes.Name):
        assignable = isinstance(node, (nodes.Attribute, nodes.Subscript))
        return assignable and not any(isinstance(part, nodes.Call) for part in nodes.walk(node))
    if function is None or not isinstance(function.node, nodes.Function):
        return True
    scope = function.node.scope
    return node.id in scope.bound | scope.declared_global | scope.declared_nonlocal


def is_read_later(operand: Site) -> bool:
    """Whether a new value given to it here could be read."""
    if not isinstance(operand.node, nodes.Name):
        return can_rebind(operand)
    name, end = operand.node.id, operand.statement.node.end
    if any(mention.node.start >= end for mention in scope_of(operand).mentions(name)):
        return True
    looped = any(isinstance(around.node, (nodes.For, nodes.While)) for around in operand.ancestors())
    return looped and not is_loop_target(operand)


def is_loop_target(operand: Site) -> bool:
    """Whether a `for` around it binds this name, so that the container would keep the old value."""
    loops = (around.node for around in operand.ancestors() if isinstance(around.node, nodes.For))
    return any(operand.at(loop.target).mentions(operand.text) for loop in loops)
