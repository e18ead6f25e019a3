"""Finds the session that a fix can run an op in."""

from __future__ import annotations

from scanlint.api import Site, last_name, nodes

CUSTOMARY = ("sess", "session", "_sess", "_session")


def _is_session(target: Site, value: nodes.Node) -> bool:
    made = isinstance(value, nodes.Call) and target.at(value.function).text.endswith("Session")
    return made or last_name(target) in CUSTOMARY


def _assigned(site: Site, statements: list[nodes.Node]) -> list[str]:
    return [
        site.at(statement.targets[0]).text
        for statement in statements
        if isinstance(statement, nodes.Assign) and _is_session(site.at(statement.targets[0]), statement.value)
    ]


def open_session(site: Site) -> str | None:
    """One that the function has opened or was given, or that its object keeps."""
    own_scope = True
    for around in site.ancestors():
        node = around.node
        found: list[str] = []
        if isinstance(node, nodes.Class):
            found = [text for text in _assigned(site, list(nodes.walk(node))) if text.startswith("self.")]
        elif not own_scope:
            continue
        elif isinstance(node, nodes.With) and node.target and _is_session(site.at(node.target), node.manager):
            found = [site.at(node.target).text]
        elif isinstance(node, (nodes.Function, nodes.Module)):
            parameters = node.parameters if isinstance(node, nodes.Function) else ()
            found = [parameter.name for parameter in parameters if parameter.name in CUSTOMARY]
            found += _assigned(site, [each for each in node.body if each.end < site.node.start])
            own_scope = False
        if found:
            return found[-1]
        # While a constructor builds the graph, its session is not ready to run anything.
        if isinstance(node, nodes.Function) and node.name == "__init__":
            break
    return None
