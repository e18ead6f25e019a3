"""Finds the offsets of nodes by moving through the masked text from token to token."""

from __future__ import annotations

import re

from scanlint.source.errors import SourceError
from scanlint.source.parse import Parsed
from scanlint.source.scopes import ScopeFacts
from scanlint.source.shapes import ATOM, NAME
from scanlint.source.skeleton import Skeleton


class Cursor:
    """Every word, bracket and operator must be taken in order. Commas, colons and `=` may be passed over."""

    def __init__(self, text: str, scope: ScopeFacts, depth: int = 0) -> None:
        skeleton = Skeleton(text)
        self.parsed = Parsed(skeleton)
        self.text = text
        self.masked = skeleton.masked
        self.code = skeleton.masked.code
        self.scope = scope
        # How many fragments this text lies within.
        self.depth = depth
        # The end of the last token taken.
        self.offset = 0
        # The start of the last expression lowered, with any parentheses around it.
        self.first = 0
        # Each major version that the unmasked syntax so far demands, and where it first does.
        self.demands: dict[int, int] = {}
        self.print_with_keywords: int | None = None

    def demand(self, version: int) -> None:
        """The last token taken belongs to a form that only this Python has."""
        self.demands.setdefault(version, self.offset - 1)

    def take(self, token: str) -> int:
        start = self.code.index(token, self.offset)
        self.offset = start + len(token)
        return start

    def close(self, token: str) -> int:
        self.offset = self.code.index(token, self.offset) + 1
        return self.offset

    def next_atom(self) -> re.Match[str]:
        found = ATOM.search(self.code, self.offset)
        assert found is not None
        self.offset = found.end()
        return found

    def spelling(self, atom: re.Match[str]) -> str:
        """A name or dotted name as it was written."""
        name = self.text[atom.start() : atom.end()]
        if atom.lastindex != NAME:
            raise SourceError("a name is needed here", atom.start())
        if not name.isascii():
            for offset, character in enumerate(name, atom.start()):
                if character != "." and not f"_{character}".isidentifier():
                    raise SourceError(f"invalid character U+{ord(character):04X}", offset)
        return name

    def dotted(self) -> str:
        return self.spelling(self.next_atom())

    def word(self) -> str:
        name = self.dotted()
        if "." in name:
            raise SourceError("a name without dots is needed here", self.offset - len(name))
        return name
