"""Lowers LibCST's expressions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

import libcst as cst

from scanlint.source import limits, nodes
from scanlint.source.errors import SourceError
from scanlint.source.lower.atoms import Atoms
from scanlint.source.scopes import MUTATORS, ScopeFacts

OPERATORS: dict[str, Any] = {
    "Add": "+",
    "Subtract": "-",
    "Multiply": "*",
    "Divide": "/",
    "FloorDivide": "//",
    "Modulo": "%",
    "Power": "**",
    "LeftShift": "<<",
    "RightShift": ">>",
    "BitOr": "|",
    "BitAnd": "&",
    "BitXor": "^",
    "MatrixMultiply": "@",
    "And": "and",
    "Or": "or",
    "Minus": "-",
    "Plus": "+",
    "BitInvert": "~",
    "Not": "not",
    "LessThan": "<",
    "GreaterThan": ">",
    "LessThanEqual": "<=",
    "GreaterThanEqual": ">=",
    "Equal": "==",
    "NotEqual": "!=",
    "In": "in",
    "NotIn": "not in",
    "Is": "is",
    "IsNot": "is not",
}
_DISPLAYS: dict[type, tuple[Any, str, str]] = {
    cst.List: ("list", "[", "]"),
    cst.Set: ("set", "{", "}"),
    cst.ListComp: ("list", "[", "]"),
    cst.SetComp: ("set", "{", "}"),
    cst.DictComp: ("dict", "{", "}"),
}


class Expressions(Atoms):
    def expression(self, node: cst.BaseExpression) -> nodes.Node:
        lower = _LOWERINGS.get(type(node))
        if lower is None:
            raise SourceError("scanlint does not know this syntax", self.offset)
        if not node.lpar:
            lowered = lower(self, node)
            self.first = lowered.start
            return lowered
        starts = [self.take("(") for _ in node.lpar]
        lowered = lower(self, node)
        ends = [self.close(")") for _ in node.rpar]
        if isinstance(node, (cst.Tuple, cst.GeneratorExp)):
            lowered.start, lowered.end = starts[-1], ends[0]
        self.first = starts[0]
        return lowered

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
            self.demands.add(2)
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

    def fragment(self, start: int, end: int) -> nodes.Node:
        if self.depth > limits.LITERAL_DEPTH:
            raise limits.refuse("backticks or Python 2 forms nest deeper", limits.LITERAL_DEPTH, start)
        try:
            inner = Expressions(f"({self.text[start:end]}\n)", self.scope, self.depth + 1)
            match [*inner.parsed.next_run()]:
                case [cst.Expr(value=value)] if self.text[start:end].strip():
                    lowered = inner.expression(value)
                case _:
                    raise SourceError("an expression is missing here")
        except SourceError as error:
            raise SourceError(error.message, min(end, start + max(0, error.offset - 1))) from error
        self.demands |= inner.demands
        for part in nodes.walk(lowered):
            part.start, part.end = max(start, part.start + start - 1), min(end, part.end + start - 1)
        return lowered

    def _ellipsis(self, node: cst.Ellipsis) -> nodes.Node:
        return nodes.Ellipsis(self.take("..."), self.offset)

    def _attribute(self, node: cst.Attribute) -> nodes.Node:
        value = self.expression(node.value)
        self.close(".")
        return self.attributes(self.first, value, self.dotted())

    def _call(self, node: cst.Call) -> nodes.Node:
        function = self.expression(node.func)
        start = self.first
        self.close("(")
        arguments, keywords = self.arguments(node.args)
        if type(function) is nodes.Attribute:
            if function.name in MUTATORS:
                self.scope.change(function.value)
        elif keywords and type(function) is nodes.Name and function.id == "print":
            self.prints_with_keywords = True
        return nodes.Call(start, self.close(")"), function, arguments, keywords)

    def arguments(self, written: Sequence[cst.Arg]) -> tuple[nodes.Block, tuple[nodes.Keyword, ...]]:
        arguments: list[nodes.Node] = []
        keywords: list[nodes.Keyword] = []
        for argument in written:
            if argument.keyword is not None:
                name = self.word()
                start = self.offset - len(name)
                value = self.expression(argument.value)
                keywords.append(nodes.Keyword(start, self.offset, name, value))
            elif not argument.star:
                arguments.append(self.expression(argument.value))
            else:
                start = self.take(argument.star)
                value = self.expression(argument.value)
                if argument.star == "*":
                    arguments.append(nodes.Starred(start, self.offset, value))
                else:
                    keywords.append(nodes.Keyword(start, self.offset, None, value))
        if len(keywords) > 1:
            _refuse_repeats(keywords, "keyword")
        return tuple(arguments), tuple(keywords)

    def _subscript(self, node: cst.Subscript) -> nodes.Node:
        value = self.expression(node.value)
        start = self.first
        self.close("[")
        items = [self._index(node.slice[0].slice)]
        first = self.first
        for element in node.slice[1:]:
            items.append(self._index(element.slice))
        index = items[0]
        if isinstance(node.slice[-1].comma, cst.Comma):
            index = nodes.Display(first, self.close(","), "tuple", tuple(items))
        elif len(items) > 1 or isinstance(index, nodes.Starred):
            index = nodes.Display(first, self.offset, "tuple", tuple(items))
        return nodes.Subscript(start, self.close("]"), value, index)

    def _index(self, node: cst.BaseSlice) -> nodes.Node:
        if isinstance(node, cst.Index):
            return self._starred(node) if node.star else self.expression(node.value)
        assert isinstance(node, cst.Slice)
        lower = self.optional(node.lower)
        colon = self.take(":")
        start = colon if lower is None else self.first
        upper = self.optional(node.upper)
        if isinstance(node.second_colon, cst.Colon):
            self.close(":")
        step = self.optional(node.step)
        self.first = start
        return nodes.Slice(start, self.offset, lower, upper, step)

    def _starred(self, node: cst.StarredElement | cst.Index) -> nodes.Node:
        self.demands.add(3)
        start = self.take("*")
        value = self.expression(node.value)
        self.first = start
        return nodes.Starred(start, self.offset, value)

    def items(self, elements: Sequence[cst.BaseElement]) -> list[nodes.Node]:
        return [self.expression(e if isinstance(e, cst.StarredElement) else e.value) for e in elements]

    def _tuple(self, node: cst.Tuple) -> nodes.Node:
        items = self.items(node.elements[:1])
        start = self.first
        items += self.items(node.elements[1:])
        if items and isinstance(node.elements[-1].comma, cst.Comma):
            self.close(",")
        return nodes.Display(start, self.offset, "tuple", tuple(items))

    def _display(self, node: cst.List | cst.Set) -> nodes.Node:
        kind, opener, closer = _DISPLAYS[type(node)]
        start = self.take(opener)
        items = self.items(node.elements)
        return nodes.Display(start, self.close(closer), kind, tuple(items))

    def _dict(self, node: cst.Dict) -> nodes.Node:
        start = self.take("{")
        keys: list[nodes.Node | None] = []
        values: list[nodes.Node] = []
        for element in node.elements:
            if isinstance(element, cst.DictElement):
                keys.append(self.expression(element.key))
            else:
                self.demands.add(3)
                self.take("**")
                keys.append(None)
            values.append(self.expression(element.value))
        return nodes.DictDisplay(start, self.close("}"), tuple(keys), tuple(values))

    def operator(self, node: cst.CSTNode) -> Any:
        symbol = OPERATORS[type(node).__name__.removesuffix("Assign")]
        for token in symbol.split():
            self.take(token)
        if symbol == "@":
            self.demands.add(3)
        return symbol

    def _binary(self, node: cst.BinaryOperation | cst.BooleanOperation) -> nodes.Node:
        left = self.expression(node.left)
        start = self.first
        operator = self.operator(node.operator)
        right = self.expression(node.right)
        if operator in ("and", "or"):
            return nodes.Boolean(start, self.offset, operator, left, right)
        return nodes.Binary(start, self.offset, operator, left, right)

    def _unary(self, node: cst.UnaryOperation) -> nodes.Node:
        operator = self.operator(node.operator)
        start = self.offset - len(operator)
        operand = self.expression(node.expression)
        if operator == "-" and isinstance(operand, nodes.Constant):
            value = operand.value
            if isinstance(value, (int, float)) and not isinstance(value, bool):
                return nodes.Constant(start, self.offset, -value)
        return nodes.Unary(start, self.offset, operator, operand)

    def _comparison(self, node: cst.Comparison) -> nodes.Node:
        operands = [self.expression(node.left)]
        start = self.first
        operators: list[str] = []
        for link in node.comparisons:
            operators.append(self.operator(link.operator))
            operands.append(self.expression(link.comparator))
        return nodes.Compare(start, self.offset, tuple(operators), tuple(operands))

    def _conditional(self, node: cst.IfExp) -> nodes.Node:
        body = self.expression(node.body)
        start = self.first
        self.take("if")
        test = self.expression(node.test)
        self.take("else")
        otherwise = self.expression(node.orelse)
        return nodes.Conditional(start, self.offset, body, test, otherwise)

    def _generator(self, node: cst.GeneratorExp) -> nodes.Node:
        element = self.expression(node.elt)
        start = self.first
        clauses = self._clauses(node.for_in)
        return nodes.Comprehension(start, self.offset, "generator", element, None, clauses)

    def _comprehension(self, node: cst.ListComp | cst.SetComp | cst.DictComp) -> nodes.Node:
        kind, opener, closer = _DISPLAYS[type(node)]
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
        self.demands.add(3)
        start = self.take("async")
        self.take(word)
        return start

    def _walrus(self, node: cst.NamedExpr) -> nodes.Node:
        self.demands.add(3)
        target = self.target(node.target)
        if not isinstance(target, nodes.Name):
            raise SourceError("`:=` can only assign to a name", target.start)
        value = self.expression(node.value)
        self.scope.rebound.add(target.id)
        return nodes.Walrus(target.start, self.offset, target, value)

    def _yield(self, node: cst.Yield) -> nodes.Node:
        self.scope.is_generator = True
        start = self.take("yield")
        value = self.source(node.value) if isinstance(node.value, cst.From) else self.optional(node.value)
        return nodes.Yield(start, self.offset, value, isinstance(node.value, cst.From))

    def source(self, node: cst.From) -> nodes.Node:
        self.demands.add(3)
        self.take("from")
        return self.expression(node.item)

    def _await(self, node: cst.Await) -> nodes.Node:
        self.demands.add(3)
        start = self.take("await")
        value = self.expression(node.expression)
        return nodes.Opaque(start, self.offset, (value,))

    def _lambda(self, node: cst.Lambda) -> nodes.Node:
        start = self.take("lambda")
        inner = ScopeFacts(self.scope)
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
            self.demands.add(3)
        _refuse_repeats(found, "parameter")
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
            self.demands.add(3)
            self.expression(node.annotation)


def _refuse_repeats(named: Sequence[nodes.Keyword | nodes.Parameter], what: str) -> None:
    """Python refuses these after parsing, and a careless fix could bring one."""
    seen: set[str] = set()
    for each in named:
        if each.name in seen:
            raise SourceError(f"the {what} `{each.name}` is repeated", each.start)
        if each.name:
            seen.add(each.name)


_LOWERINGS: dict[type, Callable[[Expressions, Any], nodes.Node]] = {
    cst.Name: Expressions.atom,
    cst.Ellipsis: Expressions._ellipsis,
    cst.Attribute: Expressions._attribute,
    cst.Call: Expressions._call,
    cst.Subscript: Expressions._subscript,
    cst.StarredElement: Expressions._starred,
    cst.Tuple: Expressions._tuple,
    cst.List: Expressions._display,
    cst.Set: Expressions._display,
    cst.Dict: Expressions._dict,
    cst.BinaryOperation: Expressions._binary,
    cst.BooleanOperation: Expressions._binary,
    cst.UnaryOperation: Expressions._unary,
    cst.Comparison: Expressions._comparison,
    cst.IfExp: Expressions._conditional,
    cst.GeneratorExp: Expressions._generator,
    cst.ListComp: Expressions._comprehension,
    cst.SetComp: Expressions._comprehension,
    cst.DictComp: Expressions._comprehension,
    cst.NamedExpr: Expressions._walrus,
    cst.Yield: Expressions._yield,
    cst.Await: Expressions._await,
    cst.Lambda: Expressions._lambda,
}
