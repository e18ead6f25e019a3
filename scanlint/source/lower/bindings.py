"""Lowers the expressions that bind names: targets, parameters, lambdas and comprehensions."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

import libcst as cst

from scanlint.source import nodes
from scanlint.source.errors import SourceError
from scanlint.source.lower.atoms import Atoms
from scanlint.source.scopes import ScopeFacts

_COMPREHENSIONS: dict[type, tuple[Any, str, str]] = {
    cst.ListComp: ("list", "[", "]"),
    cst.SetComp: ("set", "{", "}"),
    cst.DictComp: ("dict", "{", "}"),
}


class Bindings(Atoms):
    @abstractmethod
    def expression(self, node: cst.BaseExpression) -> nodes.Node:
        """Lower any expression, and leave its start, parentheses included, in `first`."""

    def optional(self, node: cst.BaseExpression | None) -> nodes.Node | None:
        return None if node is None else self.expression(node)

    def target(self, node: cst.BaseExpression) -> nodes.Node:
        """Lower what is assigned or deleted, and note what it binds."""
        scope = self.scope
        read, scope.read = scope.read, set()
        lowered = self.expression(node)
        scope.read = read
        return self.bind(lowered)

    def bind(self, target: nodes.Node) -> nodes.Node:
        scope = self.scope
        if isinstance(target, nodes.Constant) and isinstance(target.value, bool):
            self.demand(2)
            target = nodes.Name(target.start, target.end, str(target.value))
        if isinstance(target, nodes.Name):
            scope.bind(target.id)
        elif isinstance(target, nodes.Display):
            target.items = tuple([self.bind(item) for item in target.items])
        elif isinstance(target, nodes.Starred):
            target.value = self.bind(target.value)
        elif not isinstance(target, (nodes.Attribute, nodes.Subscript)):
            raise SourceError("this cannot be assigned to", target.start)
        else:
            scope.change(target)
            scope.read.update([part.id for part in nodes.walk(target) if isinstance(part, nodes.Name)])
        return target

    def generator(self, node: cst.GeneratorExp) -> nodes.Node:
        element = self.expression(node.elt)
        start = self.first
        clauses = self._clauses(node.for_in)
        return nodes.Comprehension(start, self.offset, "generator", element, None, clauses)

    def comprehension(self, node: cst.ListComp | cst.SetComp | cst.DictComp) -> nodes.Node:
        kind, opener, closer = _COMPREHENSIONS[type(node)]
        start = self.take(opener)
        element = self.expression(node.key if isinstance(node, cst.DictComp) else node.elt)
        value = self.expression(node.value) if isinstance(node, cst.DictComp) else None
        clauses = self._clauses(node.for_in)
        return nodes.Comprehension(start, self.close(closer), kind, element, value, clauses)

    def _clauses(self, node: cst.CompFor | None) -> tuple[nodes.Clause, ...]:
        clauses: list[nodes.Clause] = []
        while node is not None:
            start = self.keyword("for", node.asynchronous)
            scope, self.scope = self.scope, ScopeFacts(self.scope)
            target = self.target(node.target)
            self.scope.close()
            self.scope = scope
            self.take("in")
            iterable = self.expression(node.iter)
            conditions: list[nodes.Node] = []
            for condition in node.ifs:
                self.take("if")
                conditions.append(self.expression(condition.test))
            clauses.append(nodes.Clause(start, self.offset, target, iterable, tuple(conditions)))
            node = node.inner_for_in
        return tuple(clauses)

    def keyword(self, word: str, asynchronous: cst.Asynchronous | None) -> int:
        if asynchronous is None:
            return self.take(word)
        start = self.take("async")
        self.demand(3)
        self.take(word)
        return start

    def walrus(self, node: cst.NamedExpr) -> nodes.Node:
        target = self.target(node.target)
        self.demand(3)
        if not isinstance(target, nodes.Name):
            raise SourceError("`:=` can only assign to a name", target.start)
        value = self.expression(node.value)
        self.scope.rebound.add(target.id)
        return nodes.Walrus(target.start, self.offset, target, value)

    def lambda_(self, node: cst.Lambda) -> nodes.Node:
        start = self.take("lambda")
        inner = ScopeFacts(self.scope, is_function=True)
        parameters = self.parameters(node.params, inner)
        outer, self.scope = self.scope, inner
        value = self.expression(node.body)
        self.scope = outer
        body = (nodes.Return(self.first, self.offset, value),)
        return nodes.Function(start, self.offset, "<lambda>", (), parameters, body, inner.close())

    def parameters(self, node: cst.Parameters, inner: ScopeFacts) -> tuple[nodes.Parameter, ...]:
        found = [self._parameter(p, "positional", inner) for p in (*node.posonly_params, *node.params)]
        if isinstance(node.star_arg, cst.Param):
            found.append(self._parameter(node.star_arg, "star", inner))
        found += [self._parameter(parameter, "keyword", inner) for parameter in node.kwonly_params]
        if node.star_kwarg is not None:
            found.append(self._parameter(node.star_kwarg, "double_star", inner))
        if node.kwonly_params or node.posonly_params:
            self.demand(3)
        refuse_repeats(found, "parameter")
        return tuple(found)

    def _parameter(
        self,
        node: cst.Param,
        kind: Literal["positional", "star", "keyword", "double_star"],
        inner: ScopeFacts,
    ) -> nodes.Parameter:
        atom = self.next_atom()
        start, pattern = atom.start(), None
        if start - 1 not in self.masked.fragments:
            self.offset = start
            name = self.word()
        else:
            start -= 1
            outer, self.scope = self.scope, inner
            pattern = self.bind(self.masked_expression(start))
            self.scope = outer
            name = f".{len(inner.assigned)}"
        end = self.offset
        inner.bind(name)
        self.annotation(node.annotation)
        return nodes.Parameter(start, end, name, kind, self.optional(node.default), pattern)

    def annotation(self, node: cst.Annotation | None) -> None:
        if node is not None:
            self.demand(3)
            self.expression(node.annotation)


def refuse_repeats(named: Sequence[nodes.Keyword | nodes.Parameter], what: str) -> None:
    """Python refuses these after parsing, and a careless fix could bring one."""
    seen: set[str] = set()
    for each in named:
        if each.name in seen:
            raise SourceError(f"the {what} `{each.name}` is repeated", each.start)
        if each.name:
            seen.add(each.name)
