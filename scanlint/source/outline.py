"""Cuts a text into statements that LibCST can parse one by one, so that those of one shape are parsed once."""

from __future__ import annotations

import re

from scanlint.source.errors import SourceError
from scanlint.source.shapes import shapes
from scanlint.source.skeleton import Skeleton

_CLAUSE = re.compile(r"(?:elif|else|except|finally)\b")


class _Block:
    def __init__(self, number: int, last: int | None = None, margin: str = "") -> None:
        self.number = number
        # The index of its latest statement.
        self.last = last
        # Only the cases of a `match` have one: they are a part of that statement.
        self.margin = margin


def outline(skeleton: Skeleton) -> tuple[list[str], list[int]]:
    """The shape of each statement, and how many statements each block holds, both in the order written.

    A statement comes with its decorators and clauses, and with `pass` in the place of each of its blocks.
    """
    statements: list[str] = []
    sizes = [0]
    blocks = [_Block(0)]
    previous = ""
    for (start, depth, _), shape in zip(
        skeleton.lines, shapes(skeleton.masked.code, skeleton.lines), strict=True
    ):
        if depth == len(blocks):
            outer = blocks[-1]
            if outer.last is None:
                raise SourceError("unexpected indent", start)
            if previous.startswith("match"):
                blocks.append(_Block(outer.number, outer.last, " "))
            else:
                statements[outer.last] += f"\n{outer.margin} pass"
                blocks.append(_Block(len(sizes)))
                sizes.append(0)
        del blocks[depth + 1 :]
        block = blocks[-1]
        if block.last is not None and (block.margin or previous.startswith("@") or _CLAUSE.match(shape)):
            statements[block.last] += f"\n{block.margin}{shape}"
        else:
            block.last = len(statements)
            statements.append(shape)
            sizes[block.number] += 1
        previous = shape
    return statements, sizes
