"""Lowers names and literals, which LibCST sees only as `x`, from the text itself."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from sys import intern

from scanlint.source import literals, nodes
from scanlint.source.errors import SourceError
from scanlint.source.lower.cursor import Cursor
from scanlint.source.shapes import NAME, STRINGS

CONSTANTS = {"None": None, "True": True, "False": False}


class Atoms(Cursor, ABC):
    @abstractmethod
    def fragment(self, start: int, end: int) -> nodes.Node:
        """Parse and lower an expression that lies in an f-string or behind a mask."""

    def atom(self, _: object = None) -> nodes.Node:
        found = self.next_atom()
        start, end = found.span()
        if found.lastindex != NAME:
            return self._strings(start, end) if found.lastindex == STRINGS else self._number(found)
        if start - 1 in self.masked.fragments:
            return self.masked_expression(start - 1)
        name, _, attributes = self.spelling(found).partition(".")
        value: nodes.Node
        if name in CONSTANTS:
            value = nodes.Constant(start, start + len(name), CONSTANTS[name])
        else:
            name = intern(name)
            self.scope.read.add(name)
            value = nodes.Name(start, start + len(name), name)
        return self.attributes(start, value, attributes) if attributes else value

    def attributes(self, start: int, value: nodes.Node, dotted: str) -> nodes.Node:
        """Add the dotted name that was just taken."""
        end = self.offset - len(dotted) - 1
        for name in dotted.split("."):
            end += len(name) + 1
            name = intern(nodes.mangled(name, self.scope.class_name))
            if type(value) is nodes.Name and value.id == "self":
                self.scope.members.add(name)
            value = nodes.Attribute(start, end, value, name)
        return value

    def masked_expression(self, start: int) -> nodes.Node:
        end = self.offset = self.masked.fragments[start]
        if start in self.masked.backticks:
            return nodes.Opaque(start, end, (self.fragment(start + 1, end - 1),))
        return self.fragment(start, end)

    def _number(self, found: re.Match[str]) -> nodes.Node:
        start, end = found.span()
        try:
            value = literals.number_value(self.text[start:end])
        except ValueError as error:
            raise SourceError("this is not a valid number", start) from error
        if self.text.startswith(("l", "L"), end):
            end = self.offset = end + 1
        if "_" in found[0]:
            self.demand(3)
        return nodes.Opaque(start, end, ()) if value is None else nodes.Constant(start, end, value)

    def _strings(self, first: int, last: int) -> nodes.Node:
        parts: list[nodes.Node] = []
        texts: list[str] = []
        kind: type[nodes.Formatted | nodes.Opaque] | None = None
        end = first
        while end < last:
            start = self.code.index('"', end)
            end = self.code.index('"', start + 1) + 1
            prefix, quote = literals.opening(self.text[start:end])
            body = start + len(prefix) + len(quote)
            if "f" in prefix or "t" in prefix:
                kind = nodes.Formatted if "f" in prefix else nodes.Opaque
                parts += self._template(body, prefix, quote)
            else:
                texts.append(literals.string_value(self.text[body : end - len(quote)], prefix))
                parts.append(nodes.Constant(start, end, texts[-1]))
            if prefix in ("ur", "rb"):
                self.demand(2 if prefix == "ur" else 3)
        return kind(first, last, tuple(parts)) if kind else nodes.Constant(first, last, "".join(texts))

    def _template(self, body: int, prefix: str, quote: str) -> list[nodes.Node]:
        self.demand(3)
        found: list[literals.Field | literals.Piece] = []
        literals.template(self.text, body, quote, found)
        parts: list[nodes.Node] = []
        for part in found:
            if isinstance(part, literals.Field):
                value = self.fragment(part.start, part.end)
                parts.append(value if part.plain else nodes.Opaque(value.start, value.end, (value,)))
            elif part.start < part.end:
                written = self.text[part.start : part.end].replace("{{", "{").replace("}}", "}")
                parts.append(nodes.Constant(part.start, part.end, literals.string_value(written, prefix)))
        return parts
