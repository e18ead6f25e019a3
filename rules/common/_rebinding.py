"""Whether a fix may assign to an expression."""

from __future__ import annotations

from scanlint.api import Site, nodes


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
