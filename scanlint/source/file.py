"""One file: its bytes, its text, its tree, and the lines and columns of offsets."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from functools import cached_property

from scanlint.diagnostics import Span
from scanlint.source import nodes
from scanlint.source.errors import SourceError
from scanlint.source.headroom import headroom

__all__ = ["Source", "SourceError"]


class Source:
    """Making one never fails: a file that cannot be read has no text, and its `tree` raises the cause."""

    def __init__(self, path: str, data: bytes, text: str, encoding: str = "utf-8") -> None:
        self.path = os.path.abspath(path)
        self.data = data
        self.text = text
        self.encoding = encoding
        self.error: SourceError | None = None

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Source:
        with open(path, "rb") as file:
            return cls.from_bytes(file.read(), os.fspath(path))

    @classmethod
    def from_bytes(cls, data: bytes, path: str) -> Source:
        import tokenize

        encoding, _ = tokenize.detect_encoding(iter(data.splitlines(True)).__next__)
        return cls(path, data, data.decode(encoding), encoding)

    @classmethod
    def from_text(cls, text: str, path: str = "<text>.py") -> Source:
        return cls(path, text.encode("utf-8", "surrogatepass"), text)

    @cached_property
    def tree(self) -> nodes.Module:
        if self.error is None:
            try:
                with headroom():
                    from scanlint.source.lower import lower

                    return lower(self.text)
            except SourceError as error:
                self.error = error
        raise self.error

    @cached_property
    def parents(self) -> dict[nodes.Node, nodes.Node]:
        return {child: parent for parent in nodes.walk(self.tree) for child in nodes.children(parent)}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]

    def span(self, start: int, end: int) -> Span:
        starts = self._line_starts
        line, end_line = bisect_right(starts, start), bisect_right(starts, end)
        return Span(
            self.path,
            start,
            end,
            line,
            start - starts[line - 1] + 1,
            end_line,
            end - starts[end_line - 1] + 1,
        )

    def line(self, number: int, cell: int | None = None) -> str:
        starts = [*self._line_starts[number - 1 : number + 1], len(self.text), len(self.text)]
        return self.text[starts[0] : starts[1]].rstrip("\r\n")
