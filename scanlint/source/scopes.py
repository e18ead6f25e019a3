"""Gathers what one function, class or module does with names, while it is lowered."""

from __future__ import annotations

from scanlint.source import nodes

MUTATORS = frozenset(
    {
        *("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"),
        *("update", "setdefault", "popitem", "add", "discard"),
        *("difference_update", "intersection_update", "symmetric_difference_update"),
        *("appendleft", "extendleft", "popleft", "__setitem__", "__delitem__"),
    }
)


class ScopeFacts:
    def __init__(
        self, outer: ScopeFacts | None = None, is_function: bool = False, class_name: str = ""
    ) -> None:
        self.outer = outer
        self.is_function = is_function
        self.class_name: str = class_name or (outer.class_name if outer else "")
        self.assigned: set[str] = set()
        self.imported: set[str] = set()
        self.declared_global: set[str] = set()
        self.declared_nonlocal: set[str] = set()
        self.rebound: set[str] = set()
        self.read: set[str] = set()
        self.changes: set[str] = set()
        self.members: set[str] = set()
        self.is_generator = False
        self.open_loops = 0

    def bind(self, name: str) -> None:
        if self.open_loops or name in self.assigned:
            self.rebound.add(name)
        self.assigned.add(name)

    def change(self, container: nodes.Node) -> None:
        """Note that the value of an expression is altered in place."""
        while isinstance(container, nodes.Subscript):
            container = container.value
        if isinstance(container, nodes.Name):
            self.changes.add(container.id)
        elif isinstance(container, nodes.Attribute):
            self.changes.add("." + container.name)

    def look_up(self, arguments: nodes.Block) -> None:
        """Note a call of `getattr`."""
        if len(arguments) > 1 and isinstance(arguments[0], nodes.Name) and arguments[0].id == "self":
            name = arguments[1]
            self.members.add(str(name.value) if isinstance(name, nodes.Constant) else "*")

    def close(self) -> nodes.Scope:
        declared = self.declared_global | self.declared_nonlocal
        written = self.assigned | self.imported
        self.changes |= written & declared
        if self.outer is not None:
            self.outer.read |= self.read
            self.outer.changes |= self.changes
            self.outer.members |= self.members
        return nodes.Scope(
            frozenset(written - declared),
            frozenset(self.declared_global),
            frozenset(self.declared_nonlocal),
            frozenset(self.rebound),
            frozenset(self.read),
            frozenset(self.changes),
            frozenset(self.members),
            self.is_generator,
        )
