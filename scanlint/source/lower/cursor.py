"""Finds the offsets of nodes by moving through the masked text from token to token."""

from __future__ import annotations

from scanlint.source.parse import Skeleton
from scanlint.source.scopes import ScopeFacts


class Cursor:
    """Every word, bracket and operator must be taken, in order. Commas, colons and `=` may be passed over."""

    def __init__(self, skeleton: Skeleton, scope: ScopeFacts, depth: int = 0) -> None:
        self.text = skeleton.text
        self.masked = skeleton.masked
        self.code = skeleton.masked.code
        self.scope = scope
        # How many fragments this text lies within.
        self.depth = depth
        # The end of the last token taken.
        self.offset = 0
        # The start of the last expression lowered, with any parentheses around it.
        self.first = 0
        # The major versions that the syntax so far demands.
        self.demands: set[int] = {2} if skeleton.masked.is_python2 else set()
        self.prints_with_keywords = False

    def take(self, token: str) -> int:
        start = self.code.index(token, self.offset)
        self.offset = start + len(token)
        return start

    def close(self, token: str) -> int:
        self.offset = self.code.index(token, self.offset) + 1
        return self.offset

    def word(self, masked: str) -> str:
        """Take a name, and give it as it was written."""
        return self.text[self.take(masked) : self.offset]
