"""One line of source with marks under it, fitted to a width."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from scanlint.report.text import inert

# Pieces of text, each with its style.
Row = list[tuple[str, str]]

_GAP = "..."


class Mark(NamedTuple):
    # Indexes into the line.
    start: int
    end: int
    symbol: str
    label: str
    style: str


def displayed(text: str) -> str:
    """A tab is four spaces wherever it stands, so that any part of a line can be measured alone."""
    return inert(text.replace("\t", "    ").replace("\f", " "))


def _width(text: str) -> int:
    return cell_len(displayed(text))


def marked(line: str, marks: Sequence[Mark], width: int) -> Iterator[tuple[bool, Row]]:
    """Each row, and whether it is the source. A long line is shown once for each part that has marks."""
    window = None
    for mark in sorted(marks):
        if window is None or mark.start < window[0] or window[1] < min(mark.end, len(line)):
            wanted = fitting(line, mark.start, mark.end, width)
            if wanted != window:
                window = wanted
                yield True, [(cropped(line, *window), "")]
        first, last = window
        indent = len(_GAP) * (first > 0) + _width(line[first : mark.start])
        underline = " " * indent + mark.symbol * max(1, _width(line[mark.start : min(mark.end, last)]))
        yield from ((False, [(text, mark.style)]) for text in _labelled(underline, indent, mark.label, width))


def cropped(line: str, first: int, last: int) -> str:
    return _GAP * (first > 0) + displayed(line[first:last]) + _GAP * (last < len(line))


def fitting(line: str, start: int, end: int, width: int) -> tuple[int, int]:
    """The part of a line to show, so that as much as possible of a range is seen."""
    if len(line) <= width and _width(line) <= width:
        return 0, len(line)
    last = _furthest(line, 0, width - len(_GAP))
    if end <= last:
        return 0, last
    room = width - 2 * len(_GAP)
    spare = max(0, room - _width(line[start : min(end, start + room)]))
    after = min(spare // 2, _width(line[end : end + room]))
    before = line[max(0, start - room) : start][::-1]
    first = start - _furthest(before, 0, spare - after)
    return first, _furthest(line, first, room)


def _furthest(text: str, index: int, room: int) -> int:
    while index < len(text) and (room := room - _width(text[index])) >= 0:
        index += 1
    return index


def _labelled(underline: str, indent: int, label: str, width: int) -> list[str]:
    """The label goes after its underline, or else before it, or else below it."""
    if not label or len(underline) + 1 + cell_len(label) <= width:
        return [f"{underline} {label}".rstrip()]
    if cell_len(label) < indent:
        return [f"{' ' * (indent - cell_len(label) - 1)}{label} {underline[indent:]}"]
    indent = min(indent, max(0, width - cell_len(label)))
    return [underline, *(" " * indent + part for part in wrapped(label, width - indent))]


def wrapped(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    # Wide characters take more columns than `textwrap` counts.
    columns = max(width // 2, width - (cell_len(text) - len(text)))
    return textwrap.wrap(text, columns, break_on_hyphens=False, break_long_words=False)
