"""Telling from its syntax whether importing a module can matter to the code that imports it."""

from __future__ import annotations

import builtins
import sys
from weakref import WeakKeyDictionary

from scanlint.source import nodes
from scanlint.source.file import Source

BUILTINS = frozenset(dir(builtins))
_verdicts: WeakKeyDictionary[Source, bool] = WeakKeyDictionary()


def acts(source: Source, as_main: bool = False) -> bool:
    """Whether its top level assigns into an object, or calls anything but Python's own library."""
    if as_main:
        return _acts(source.tree, as_main)
    if source not in _verdicts:
        _verdicts[source] = _acts(source.tree, as_main)
    return _verdicts[source]


def _acts(tree: nodes.Module, as_main: bool) -> bool:
    standard = {"__all__", *(BUILTINS - tree.scope.bound)}
    pending = list(reversed(tree.body))
    while pending:
        node = pending.pop()
        if isinstance(node, nodes.Import):
            standard.update(_standard_names(node))
        elif isinstance(node, nodes.Class):
            pending.extend(node.body)
        elif (isinstance(node, nodes.Assign) and any(map(_is_inside_object, node.targets))) or (
            isinstance(node, nodes.Call) and _root(node) not in standard and not _runs_tests(node)
        ):
            return True
        elif not isinstance(node, nodes.Function) and (as_main or not _is_main_guard(node)):
            pending.extend(reversed(list(nodes.children(node))))
    return False


def _standard_names(statement: nodes.Import) -> list[str]:
    return [
        imported.alias or imported.name.partition(".")[0]
        for imported in statement.names
        if not statement.level
        and (statement.module or imported.name).partition(".")[0] in sys.stdlib_module_names
    ]


def _is_inside_object(target: nodes.Node) -> bool:
    return isinstance(target, nodes.Subscript) or (
        isinstance(target, nodes.Attribute) and target.name != "__doc__"
    )


def _root(node: nodes.Node) -> str:
    """The name that a chain of calls and attributes starts from; a literal counts as `str`."""
    while isinstance(node, (nodes.Call, nodes.Attribute, nodes.Subscript)):
        node = node.function if isinstance(node, nodes.Call) else node.value
    return node.id if isinstance(node, nodes.Name) else "str" if isinstance(node, nodes.Constant) else ""


def _runs_tests(call: nodes.Call) -> bool:
    """As `pytest.main()` does. The tests are entry points of their own."""
    function = call.function
    if not isinstance(function, nodes.Attribute) or function.name != "main":
        return False
    owner = function.value
    return (owner.name if isinstance(owner, nodes.Attribute) else _root(owner)).endswith("test")


def _is_main_guard(statement: nodes.Node) -> bool:
    if (
        not isinstance(statement, nodes.If)
        or statement.otherwise
        or not isinstance(statement.test, nodes.Compare)
    ):
        return False
    subject = statement.test.operands[0]
    return (
        isinstance(subject, nodes.Name) and subject.id == "__name__" and statement.test.operators == ("==",)
    )
