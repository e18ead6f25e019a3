"""Hands LibCST the bare skeleton of a text, and says what is wrong when it refuses."""

from __future__ import annotations

import re
import warnings
from typing import TYPE_CHECKING

from scanlint.source.errors import SourceError
from scanlint.source.lines import join_lines, logical_lines
from scanlint.source.literals import blank
from scanlint.source.python2 import Masked

if TYPE_CHECKING:
    import libcst as cst

_STRINGS = re.compile(r'" *"(?:[ \t\f]*" *")*')


class Skeleton:
    """A text masked to Python 3 with every offset kept, and cut into logical lines."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.masked = Masked(join_lines(blank(text)))
        self.lines = logical_lines(self.masked.code)

    def layout(self) -> str:
        """One line to a logical line, indented by one space to a block."""
        code = self.masked.code
        return "".join([f"{' ' * depth}{code[start:end]}\n" for start, depth, end in self.lines])

    def parse(self) -> cst.Module:
        import libcst as cst

        try:
            return cst.parse_module(_STRINGS.sub('""', self.layout()).replace("\0", "?"))
        except (cst.ParserSyntaxError, cst.CSTValidationError) as error:
            raise self.complaint() or SourceError("invalid syntax") from error

    def complaint(self) -> SourceError | None:
        """What Python's own parser says of the skeleton: its words and positions are better than LibCST's."""
        error = refusal(self.layout())
        if error is None or not self.lines:
            return None
        start, depth, end = self.lines[min(error.lineno or 1, len(self.lines)) - 1]
        message = re.sub(r" (?:on|\(detected at) line \d+\)?", "", error.msg)
        return SourceError(message, min(end, start + max(0, (error.offset or 1) - 1 - depth)))


def is_plainly_valid(text: str) -> bool:
    """A quick yes, without LibCST. A no proves nothing: the syntax may be newer than this Python's."""
    try:
        return refusal(text) is None or refusal(Skeleton(text).layout()) is None
    except SourceError:
        return False


def refusal(text: str) -> SyntaxError | None:
    """Ask the built-in parser. Nothing is run, and its tree is not used."""
    import ast

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(text)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError):
            return SyntaxError("invalid syntax")
    return None
