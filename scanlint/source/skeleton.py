"""A text made ready for parsing, and what Python's own parser says of it."""

from __future__ import annotations

import re
import symtable
import warnings

from scanlint.source.errors import SourceError
from scanlint.source.lines import join_lines, logical_lines
from scanlint.source.literals import blank
from scanlint.source.python2 import Masked

# A text this short cannot exhaust the built-in parser, so the limits need not be checked first.
_SMALL = 50_000


class Skeleton:
    """A text masked to Python 3 with every offset kept, cut into logical lines, and within the limits."""

    def __init__(self, text: str) -> None:
        self.text = text
        code = join_lines(blank(text))
        self.lines = logical_lines(code)
        self.masked = Masked(code)

    def complaint(self) -> SourceError | None:
        """The built-in parser is quicker than LibCST, and its messages and positions are better."""
        code = self.masked.code
        layout = [f"{' ' * depth}{code[start:end].lstrip(' ')}\n" for start, depth, end in self.lines]
        error = _refusal("".join(layout))
        if error is None:
            return None
        start, depth, end = self.lines[min(error.lineno or 1, len(self.lines)) - 1]
        message = re.sub(r" (?:on|\(detected at) line \d+\)?", "", error.msg)
        return SourceError(message, min(end, start + max(0, (error.offset or 1) - 1 - depth)))


def is_plainly_valid(text: str) -> bool:
    """A quick yes, without LibCST. A no proves nothing: the syntax may be newer than this Python's."""
    try:
        return (len(text) < _SMALL and _refusal(text) is None) or Skeleton(text).complaint() is None
    except SourceError:
        return False


def _refusal(text: str) -> SyntaxError | None:
    """A symbol table is the least that the built-in parser can be asked for."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            symtable.symtable(text, "<source>", "exec")
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError):
            return SyntaxError("invalid syntax")
    return None
