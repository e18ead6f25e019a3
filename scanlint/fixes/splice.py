"""Applies replacements to ranges of a file's original bytes."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import AnyStr, NamedTuple

from scanlint.diagnostics import Replacement
from scanlint.source.file import Source, SourceError

_LINE_END = re.compile(r"\r\n?|\n")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def splices(source: Source, replacements: Iterable[Replacement]) -> list[Splice]:
    """In order of position, each with the line end in use there, and within its cell."""
    found = []
    for span, text in replacements:
        ending = _LINE_END.search(source.text, span.start) or _LINE_END.search(source.text)
        end = span.end
        if cell := source.cell_at(span.start):
            if end > cell.end + 1:
                raise SourceError("an edit spans two cells")
            end = min(end, cell.end)
        found.append(Splice(span.start, end, _LINE_END.sub(ending[0] if ending else "\n", text)))
    return sorted(found, key=lambda splice: splice[:2])


def substitute(whole: AnyStr, edits: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    parts: list[AnyStr] = []
    done = 0
    for start, end, new in edits:
        if not done <= start <= end <= len(whole):
            raise SourceError("the edits overlap")
        parts += whole[done:start], new
        done = end
    parts.append(whole[done:])
    return whole[:0].join(parts)


def apply(source: Source, edits: Sequence[Splice]) -> Source:
    """Raises `SourceError` unless the new bytes read back as exactly the text that was meant."""
    meant = substitute(source.text, edits)
    try:
        if source.is_notebook:
            from scanlint.fixes.cells import edit_cells

            data = edit_cells(source, edits)
        else:
            data = substitute(source.data, _in_bytes(source, edits))
    except UnicodeError as error:
        raise SourceError(f"the fix cannot be written in {source.encoding}") from error
    changed = (
        Source.from_bytes(data, source.path) if source.is_decoded else Source.from_text(meant, source.path)
    )
    if changed.error or changed.text != meant:
        raise SourceError("the fix would change how the file is decoded")
    return changed


def _in_bytes(source: Source, edits: Sequence[Splice]) -> Iterable[tuple[int, int, bytes]]:
    encoding = source.encoding.removesuffix("-sig")
    byte = 0 if encoding == source.encoding else len(codecs.BOM_UTF8)
    done = 0
    for start, end, text in edits:
        first = byte + len(source.text[done:start].encode(encoding))
        byte, done = first + len(source.text[start:end].encode(encoding)), end
        yield first, byte, text.encode(encoding)
