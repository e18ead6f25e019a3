"""Has LibCST parse a text: its blocks as one module, and each new shape of simple line once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

import libcst as cst

from scanlint.source.builtin import complaint
from scanlint.source.errors import SourceError
from scanlint.source.shapes import opens_block, shapes
from scanlint.source.skeleton import Skeleton

Statements = Sequence[cst.BaseSmallStatement]

# LibCST takes several hundred bytes for each character, so both of these bound memory.
_CHARACTERS_AT_ONCE = 20_000
_REMEMBERED_SHAPES = 3_000
_REMEMBERED_LENGTH = 80

_remembered: dict[str, Statements] = {}


class Parsed:
    """In `module`, each run of simple lines is one `pass` line. `next_run` gives what they stand for."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        outline: list[str] = []
        simple: list[str] = []
        run_lengths: list[int] = []
        run_depth = None
        lines = skeleton.lines
        for (_, depth, _), shape in zip(lines, shapes(skeleton.masked.code, lines), strict=True):
            if opens_block(shape):
                outline += " " * depth, shape, "\n"
                run_depth = None
                continue
            if depth != run_depth:
                outline += " " * depth, "pass\n"
                run_lengths.append(0)
                run_depth = depth
            run_lengths[-1] += 1
            simple.append(shape)
        self.module = self._parse("".join(outline))
        self._run_lengths = iter(run_lengths)
        self._lines = self._parse_lines(simple)

    def next_run(self) -> Iterator[cst.BaseSmallStatement]:
        for _ in range(next(self._run_lengths)):
            yield from next(self._lines)

    def _parse(self, text: str) -> cst.Module:
        try:
            return cst.parse_module(text)
        except (cst.ParserSyntaxError, cst.CSTValidationError) as error:
            raise complaint(self._skeleton) or SourceError("invalid syntax") from error

    def _parse_lines(self, simple: list[str]) -> Iterator[Statements]:
        done = 0
        while done < len(simple):
            if len(_remembered) > _REMEMBERED_SHAPES:
                _remembered.clear()
            new: dict[str, None] = {}
            end, size = done, 0
            while end < len(simple) and size < _CHARACTERS_AT_ONCE:
                shape = simple[end]
                if shape not in _remembered and shape not in new:
                    new[shape] = None
                    size += len(shape)
                end += 1
            body = self._parse("\n".join(new)).body if new else ()
            fresh = {shape: cast(Statements, line.body) for shape, line in zip(new, body, strict=True)}
            statements = [fresh.get(shape) or _remembered[shape] for shape in simple[done:end]]
            _remembered.update(pair for pair in fresh.items() if len(pair[0]) <= _REMEMBERED_LENGTH)
            yield from statements
            done = end
