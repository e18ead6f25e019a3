"""Lowers LibCST's expressions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from scanlint.source import limits, nodes
from scanlint.source.errors import SourceError
from scanlint.source.lower.bindings import Bindings, refuse_repeats
from scanlint.source.scopes import MUTATORS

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
}


class Expressions(Bindings):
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

    def fragment(self, start: int, end: int) -> nodes.Node:
        if self.depth > limits.LITERAL_DEPTH:
            raise limits.refuse("backticks or Python 2 forms nest deeper", limits.LITERAL_DEPTH, start)
        try:
            inner = Expressions(f"({self.text[start:end]}\n)", self.scope, self.depth + 1)
            match [*inner.parsed.next_block()]:
                case [cst.Expr(value=value)] if self.text[start:end].strip():
                    lowered = inner.expression(value)
                case _:
                    raise SourceError("an expression is missing here")
        except SourceError as error:
            raise SourceError(error.message, min(end, start + max(0, error.offset - 1))) from error
        self.demands = dict.fromkeys(inner.demands, start) | self.demands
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
            self.print_with_keywords = start
        elif type(function) is nodes.Name and function.id == "getattr":
            self.scope.look_up(arguments)
        return nodes.Call(start, self.close(")"), function, arguments, keywords)

    def arguments(self, written: Sequence[cst.Arg]) -> tuple[nodes.Block, tuple[nodes.Keyword, ...]]:
        arguments: list[nodes.Node] = []
        keywords: list[nodes.Keyword] = []
        starred = None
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
                    starred = len(arguments) if starred is None else starred
                    arguments.append(nodes.Starred(start, self.offset, value))
                else:
                    keywords.append(nodes.Keyword(start, self.offset, None, value))
        if starred is not None and starred < len(arguments) - 1:
            self.demand(3)
        if len(keywords) > 1:
            refuse_repeats(keywords, "keyword")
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
        start = self.take("*")
        self.demand(3)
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
                self.take("**")
                self.demand(3)
                keys.append(None)
            values.append(self.expression(element.value))
        return nodes.DictDisplay(start, self.close("}"), tuple(keys), tuple(values))

    def operator(self, node: cst.CSTNode) -> Any:
        symbol = OPERATORS[type(node).__name__.removesuffix("Assign")]
        for token in symbol.split():
            self.take(token)
        if symbol == "@":
            self.demand(3)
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

    def _yield(self, node: cst.Yield) -> nodes.Node:
        self.scope.is_generator = True
        start = self.take("yield")
        # In brackets it may lie in a generator expression, which is a function to Python 2.
        if not (self.scope.is_function or node.lpar):
            raise SourceError("`yield` is outside a function", start)
        value = self.source(node.value) if isinstance(node.value, cst.From) else self.optional(node.value)
        return nodes.Yield(start, self.offset, value, isinstance(node.value, cst.From))

    def source(self, node: cst.From) -> nodes.Node:
        self.take("from")
        self.demand(3)
        return self.expression(node.item)

    def _await(self, node: cst.Await) -> nodes.Node:
        start = self.take("await")
        self.demand(3)
        value = self.expression(node.expression)
        return nodes.Opaque(start, self.offset, (value,))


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
    cst.GeneratorExp: Expressions.generator,
    cst.ListComp: Expressions.comprehension,
    cst.SetComp: Expressions.comprehension,
    cst.DictComp: Expressions.comprehension,
    cst.NamedExpr: Expressions.walrus,
    cst.Yield: Expressions._yield,
    cst.Await: Expressions._await,
    cst.Lambda: Expressions.lambda_,
}
