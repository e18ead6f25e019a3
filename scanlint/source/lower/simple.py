"""Lowers the statements that have no block."""

from __future__ import annotations

import re
from typing import Any

import libcst as cst

from scanlint.source import nodes
from scanlint.source.errors import SourceError
from scanlint.source.lower.expressions import Expressions

_TOKEN = re.compile(r"[^\s;:]")
_JUMPS: dict[type, Any] = {cst.Pass: "pass", cst.Break: "break", cst.Continue: "continue"}


class SimpleStatements(Expressions):
    def upcoming(self) -> int:
        """Where the next statement starts."""
        found = _TOKEN.search(self.code, self.offset)
        assert found is not None
        return found.start()

    def evaluate(self, node: cst.Expr) -> nodes.Node:
        if self.masked.statements and isinstance(node.value, cst.Tuple):
            start = self.upcoming()
            if start in self.masked.statements:
                return self._python2_statement(start, node.value)
        value = self.expression(node.value)
        return nodes.Evaluate(self.first, self.offset, value)

    def _python2_statement(self, start: int, node: cst.Tuple) -> nodes.Node:
        kind = self.masked.statements[start]
        name = kind.removesuffix(">>")
        self.offset = start + len(name)
        parts = self.items(node.elements[1:])
        if parts and isinstance(node.elements[-1].comma, cst.Comma):
            self.close(",")
        if name == "raise":
            return nodes.Raise(start, self.offset, tuple(parts))
        keywords: tuple[nodes.Keyword, ...] = ()
        if kind == "print>>" and parts:
            stream = parts.pop(0)
            keywords = (nodes.Keyword(stream.start, stream.end, "file", stream),)
        elif name == "exec" and parts and isinstance(parts[0], nodes.Compare):
            parts[:1] = parts[0].operands
        self.scope.read.add(name)
        call = nodes.Call(
            start, self.offset, nodes.Name(start, start + len(name), name), tuple(parts), keywords
        )
        return nodes.Evaluate(start, self.offset, call)

    def assign(self, node: cst.Assign) -> nodes.Node:
        targets = [self.target(node.targets[0].target)]
        start = self.first
        for other in node.targets[1:]:
            targets.append(self.target(other.target))
        value = self.expression(node.value)
        return nodes.Assign(start, self.offset, tuple(targets), value)

    def annotated_assign(self, node: cst.AnnAssign) -> nodes.Node:
        target = self.expression(node.target) if node.value is None else self.target(node.target)
        start = self.first
        self.annotation(node.annotation)
        if node.value is None:
            return nodes.Jump(start, self.offset, "pass")
        value = self.expression(node.value)
        return nodes.Assign(start, self.offset, (target,), value)

    def augmented_assign(self, node: cst.AugAssign) -> nodes.Node:
        target = self.bind(self.expression(node.target))
        start = self.first
        operator = self.operator(node.operator)
        value = self.expression(node.value)
        return nodes.AugmentedAssign(start, self.offset, operator, target, value)

    def delete(self, node: cst.Del) -> nodes.Node:
        start = self.take("del")
        target = self.target(node.target)
        targets = target.items if isinstance(target, nodes.Display) else (target,)
        return nodes.Delete(start, self.offset, targets)

    def return_(self, node: cst.Return) -> nodes.Node:
        start = self.take("return")
        if not self.scope.is_function:
            raise SourceError("`return` is outside a function", start)
        value = self.optional(node.value)
        return nodes.Return(start, self.offset, value)

    def raise_(self, node: cst.Raise) -> nodes.Node:
        start = self.take("raise")
        parts = [] if node.exc is None else [self.expression(node.exc)]
        if node.cause is not None:
            parts.append(self.source(node.cause))
        return nodes.Raise(start, self.offset, tuple(parts))

    def assert_(self, node: cst.Assert) -> nodes.Node:
        start = self.take("assert")
        test = self.expression(node.test)
        self.optional(node.msg)
        return nodes.Assert(start, self.offset, test)

    def jump(self, node: cst.Pass | cst.Break | cst.Continue) -> nodes.Node:
        kind = _JUMPS[type(node)]
        start = self.take(kind)
        if kind != "pass" and not self.scope.open_loops:
            raise SourceError(f"`{kind}` is outside a loop", start)
        return nodes.Jump(start, self.offset, kind)

    def declare(self, node: cst.Global | cst.Nonlocal) -> nodes.Node:
        is_global = isinstance(node, cst.Global)
        start = self.take("global" if is_global else "nonlocal")
        names: list[nodes.Name] = []
        for _ in node.names:
            name = self.word()
            names.append(nodes.Name(self.offset - len(name), self.offset, name))
            (self.scope.declared_global if is_global else self.scope.declared_nonlocal).add(name)
        if not is_global:
            self.demand(3)
        return nodes.Declare(start, self.offset, tuple(names))

    def import_(self, node: cst.Import) -> nodes.Node:
        start = self.take("import")
        names = tuple([self._imported(alias) for alias in node.names])
        return nodes.Import(start, self.offset, None, 0, names)

    def import_from(self, node: cst.ImportFrom) -> nodes.Node:
        start = self.take("from")
        module = "" if node.module is None else self._dotted(node.module)
        self.take("import")
        if isinstance(node.names, cst.ImportStar):
            names: tuple[nodes.Imported, ...] = (nodes.Imported(self.take("*"), self.offset, "*", None),)
        else:
            names = tuple([self._imported(alias) for alias in node.names])
        if node.rpar is not None:
            self.close(")")
        return nodes.Import(start, self.offset, module, len(node.relative), names)

    def _dotted(self, node: cst.BaseExpression) -> str:
        """LibCST sees the dots only where there are spaces around them."""
        if isinstance(node, cst.Attribute):
            return f"{self._dotted(node.value)}.{self.dotted()}"
        name = self.dotted()
        self.first = self.offset - len(name)
        return name

    def _imported(self, node: cst.ImportAlias) -> nodes.Imported:
        name = self._dotted(node.name)
        start, alias = self.first, None
        if node.asname is not None:
            self.take("as")
            alias = self.word()
        self.scope.imported.add(alias or name.partition(".")[0])
        return nodes.Imported(start, self.offset, name, alias)

    def type_alias(self, node: cst.TypeAlias) -> nodes.Node:
        start = self.take("type")
        self.demand(3)
        target = self.target(node.name)
        self.type_parameters(node.type_parameters)
        value = self.expression(node.value)
        return nodes.Assign(start, self.offset, (target,), nodes.Opaque(value.start, value.end, ()))

    def type_parameters(self, node: cst.TypeParameters | None) -> None:
        if node is None:
            return
        self.demand(3)
        for parameter in node.params:
            self.word()
            if isinstance(parameter.param, cst.TypeVar):
                self.optional(parameter.param.bound)
            self.optional(parameter.default)
        self.close("]")
