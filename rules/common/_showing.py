"""Whether a script shows the result of a call to its user."""

from __future__ import annotations

from scanlint.api import Site, called_name, nodes, scope_of


def is_shown(call: Site) -> bool:
    """Whether it, or a name that it goes into, is printed or formatted, which takes a real number."""
    statement = call.statement.node
    scope = scope_of(call)
    targets = statement.targets if isinstance(statement, nodes.Assign) else ()
    named = [use for target in targets if isinstance(target, nodes.Name) for use in scope.mentions(target.id)]
    return any(map(_is_in_text, [call, *named]))


def _is_in_text(site: Site) -> bool:
    for around in site.ancestors():
        node = around.node
        if isinstance(node, nodes.Attribute):
            return False  # As in `print(cost.eval())`.
        if isinstance(node, nodes.Call):
            return called_name(around) in ("print", "str", "format")
        template = node.left if isinstance(node, nodes.Binary) and node.operator == "%" else None
        formats = isinstance(template, nodes.Constant) and isinstance(template.value, str)
        if formats or isinstance(node, nodes.Formatted):
            return True
    return False


def is_displayed(call: Site) -> bool:
    """Whether a notebook shows it, as the last expression of a cell."""
    cell = call.source.cell_at(call.node.start)
    if cell is None:
        return False
    in_cell = [statement for statement in call.source.tree.body if cell.start <= statement.start < cell.end]
    return in_cell[-1] is call.statement.node
