"""Has LibCST parse the statements of a text, each new shape once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from scanlint.source.builtin import complaint
from scanlint.source.errors import SourceError
from scanlint.source.outline import outline
from scanlint.source.skeleton import Skeleton

# One compound statement, or the small ones of one line.
Statements = Sequence[cst.CSTNode]

# LibCST takes several hundred bytes for each character, so these bound memory.
_CHARACTERS_AT_ONCE = 20_000
_REMEMBERED_SHAPES = 3_000
_REMEMBERED_LENGTH = 80

_remembered: dict[str, Statements] = {}


class Parsed:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        shapes, sizes = outline(skeleton)
        self._sizes = iter(sizes)
        self._statements = self._parse_all(shapes)

    def next_block(self) -> Iterator[cst.CSTNode]:
        """First the module's statements, and then what each `pass` line within them stands for."""
        for _ in range(next(self._sizes)):
            yield from next(self._statements)

    def _parse_all(self, shapes: list[str]) -> Iterator[Statements]:
        done = 0
        while done < len(shapes):
            if len(_remembered) > _REMEMBERED_SHAPES:
                _remembered.clear()
            new: dict[str, None] = {}
            end, size = done, 0
            while end < len(shapes) and size < _CHARACTERS_AT_ONCE:
                shape = shapes[end]
                if shape not in _remembered and shape not in new:
                    new[shape] = None
                    size += len(shape)
                end += 1
            fresh = self._parse(list(new)) if new else {}
            statements = [fresh.get(shape) or _remembered[shape] for shape in shapes[done:end]]
            _remembered.update(pair for pair in fresh.items() if len(pair[0]) <= _REMEMBERED_LENGTH)
            yield from statements
            done = end

    def _parse(self, shapes: list[str]) -> dict[str, Statements]:
        try:
            # A stray `else` or decorator may join its neighbour, and then the count is short.
            return {
                shape: node.body if isinstance(node, cst.SimpleStatementLine) else (node,)
                for shape, node in zip(shapes, cst.parse_module("\n".join(shapes)).body, strict=True)
            }
        except (cst.ParserSyntaxError, cst.CSTValidationError, ValueError) as error:
            raise complaint(self._skeleton) or SourceError("invalid syntax") from error
