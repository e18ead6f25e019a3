"""A text made ready for parsing."""

from __future__ import annotations

from scanlint.source.lines import join_lines, logical_lines
from scanlint.source.literals import blank
from scanlint.source.python2 import Masked


class Skeleton:
    """A text masked to Python 3 with every offset kept, cut into logical lines, and within the limits."""

    def __init__(self, text: str) -> None:
        code = join_lines(blank(text))
        self.lines = logical_lines(code)
        self.masked = Masked(code)
