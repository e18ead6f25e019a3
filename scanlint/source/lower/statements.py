"""Lowers blocks, and the statements that hold them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import libcst as cst

from scanlint.source import nodes
from scanlint.source.errors import SourceError
from scanlint.source.lower.simple import SimpleStatements
from scanlint.source.scopes import ScopeFacts
from scanlint.source.shapes import pattern_end

_CAPTURE = r"(?<![\w.])(?!(?:_|as|None|True|False)\b)[^\W\d]\w*\b(?!\s*[.(=])"


class Statements(SimpleStatements):
    def block(self, written: Iterable[cst.CSTNode]) -> nodes.Block:
        """A string that stands alone is left out, as docstrings are."""
        found: list[nodes.Node] = []
        for line in written:
            for node in self.parsed.next_block() if isinstance(line, cst.SimpleStatementLine) else (line,):
                lower = _LOWERINGS.get(type(node))
                if lower is None:
                    raise SourceError("scanlint does not know this syntax", self.upcoming())
                statement = lower(self, node)
                if type(statement) is nodes.Evaluate:
                    value = statement.value
                    if type(value) is nodes.Constant and type(value.value) is str:
                        continue
                found.append(statement)
        return tuple(found)

    def _clause(self, keyword: str, node: cst.Else | cst.Finally | None) -> nodes.Block:
        if node is None:
            return ()
        self.take(keyword)
        return self.block(node.body.body)

    def _if(self, node: cst.If, keyword: str = "if") -> nodes.Node:
        start = self.take(keyword)
        test = self.expression(node.test)
        body = self.block(node.body.body)
        rest = node.orelse
        otherwise = (self._if(rest, "elif"),) if isinstance(rest, cst.If) else self._clause("else", rest)
        return nodes.If(start, self.offset, test, body, otherwise)

    def _for(self, node: cst.For) -> nodes.Node:
        start = self.keyword("for", node.asynchronous)
        self.scope.open_loops += 1
        target = self.target(node.target)
        self.take("in")
        iterable = self.expression(node.iter)
        body = self.block(node.body.body)
        self.scope.open_loops -= 1
        otherwise = self._clause("else", node.orelse)
        return nodes.For(start, self.offset, target, iterable, body, otherwise)

    def _while(self, node: cst.While) -> nodes.Node:
        start = self.take("while")
        self.scope.open_loops += 1
        test = self.expression(node.test)
        body = self.block(node.body.body)
        self.scope.open_loops -= 1
        otherwise = self._clause("else", node.orelse)
        return nodes.While(start, self.offset, test, body, otherwise)

    def _try(self, node: cst.Try | cst.TryStar) -> nodes.Node:
        start = self.take("try")
        body = self.block(node.body.body)
        handlers = tuple([self._handler(handler) for handler in node.handlers])
        otherwise = self._clause("else", node.orelse)
        final = self._clause("finally", node.finalbody)
        return nodes.Try(start, self.offset, body, handlers, otherwise, final)

    def _handler(self, node: cst.ExceptHandler | cst.ExceptStarHandler) -> nodes.Handler:
        start = self.take("except")
        exceptions = self.optional(node.type)
        target = self._alias(node.name)
        if start in self.masked.targets:
            target = self.bind(self.fragment(*self.masked.targets[start]))
        body = self.block(node.body.body)
        if target is None or isinstance(target, nodes.Name):
            return nodes.Handler(start, self.offset, exceptions, target.id if target else None, body)
        return nodes.Handler(start, self.offset, exceptions, None, (_assign_unknown(target), *body))

    def _alias(self, node: cst.AsName | None) -> nodes.Node | None:
        if node is None:
            return None
        self.take("as")
        return self.target(node.name)

    def _with(self, node: cst.With) -> nodes.Node:
        start = self.keyword("with", node.asynchronous)
        if isinstance(node.lpar, cst.LeftParen):
            self.close("(")
        items = [(self.expression(item.item), self._alias(item.asname)) for item in node.items]
        if isinstance(node.rpar, cst.RightParen):
            self.close(")")
        body = self.block(node.body.body)
        for manager, target in reversed(items):
            body = (nodes.With(start, self.offset, manager, target, body),)
        return body[0]

    def _decorators(self, written: Sequence[cst.Decorator]) -> nodes.Block:
        return tuple([self.expression(decorator.decorator) for decorator in written])

    def _scoped(self, suite: cst.BaseSuite, inner: ScopeFacts) -> nodes.Block:
        outer, self.scope = self.scope, inner
        body = self.block(suite.body)
        self.scope = outer
        return body

    def _defined_name(self, node: cst.FunctionDef | cst.ClassDef) -> str:
        name = self.word()
        self.scope.bind(name)
        self.type_parameters(node.type_parameters)
        return name

    def _function(self, node: cst.FunctionDef) -> nodes.Node:
        start = self.upcoming()
        decorators = self._decorators(node.decorators)
        self.keyword("def", node.asynchronous)
        name = self._defined_name(node)
        inner = ScopeFacts(self.scope, is_function=True)
        self.close("(")
        parameters = self.parameters(node.params, inner)
        self.close(")")
        if node.returns is not None:
            self.take("->")
            self.annotation(node.returns)
        body = self._scoped(node.body, inner)
        return nodes.Function(start, self.offset, name, decorators, parameters, body, inner.close())

    def _class(self, node: cst.ClassDef) -> nodes.Node:
        start = self.upcoming()
        decorators = self._decorators(node.decorators)
        self.take("class")
        name = self._defined_name(node)
        bases: nodes.Block = ()
        if isinstance(node.lpar, cst.LeftParen):
            self.close("(")
            bases, keywords = self.arguments([*node.bases, *node.keywords])
            self.close(")")
            if keywords:
                self.demand(3)
        inner = ScopeFacts(self.scope, class_name=name)
        body = self._scoped(node.body, inner)
        return nodes.Class(start, self.offset, name, decorators, bases, body, inner.close())

    def _match(self, node: cst.Match) -> nodes.Node:
        start = self.take("match")
        self.demand(3)
        subject = self.expression(node.subject)
        cases = [self._case(case) for case in node.cases]
        for case, following in pairwise(cases):
            case.otherwise = (following,)
        for case in cases:
            case.end = self.offset
        first = cases[0]
        first.start = start
        first.test = nodes.Opaque(subject.start, first.test.end, (subject, first.test))
        return first

    def _case(self, node: cst.MatchCase) -> nodes.If:
        start = self.take("case")
        pattern = self.offset
        self.offset = pattern_end(self.code, pattern)
        captures = [
            _assign_unknown(self.bind(nodes.Name(found.start(), found.end(), found[0])))
            for found in re.compile(_CAPTURE).finditer(self.code, pattern, self.offset)
        ]
        guard: nodes.Block = ()
        if node.guard is not None:
            self.take("if")
            guard = (self.expression(node.guard),)
        test = nodes.Opaque(pattern, self.offset, guard)
        return nodes.If(start, start, test, (*captures, *self.block(node.body.body)), ())


def _assign_unknown(target: nodes.Node) -> nodes.Node:
    return nodes.Assign(target.start, target.end, (target,), nodes.Opaque(target.start, target.end, ()))


_LOWERINGS: dict[type, Callable[[Statements, Any], nodes.Node]] = {
    cst.Expr: Statements.evaluate,
    cst.Assign: Statements.assign,
    cst.AnnAssign: Statements.annotated_assign,
    cst.AugAssign: Statements.augmented_assign,
    cst.Del: Statements.delete,
    cst.Return: Statements.return_,
    cst.Raise: Statements.raise_,
    cst.Assert: Statements.assert_,
    cst.Pass: Statements.jump,
    cst.Break: Statements.jump,
    cst.Continue: Statements.jump,
    cst.Global: Statements.declare,
    cst.Nonlocal: Statements.declare,
    cst.Import: Statements.import_,
    cst.ImportFrom: Statements.import_from,
    cst.TypeAlias: Statements.type_alias,
    cst.If: Statements._if,
    cst.For: Statements._for,
    cst.While: Statements._while,
    cst.Try: Statements._try,
    cst.TryStar: Statements._try,
    cst.With: Statements._with,
    cst.FunctionDef: Statements._function,
    cst.ClassDef: Statements._class,
    cst.Match: Statements._match,
}
