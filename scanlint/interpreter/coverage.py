"""The branches of the linted file that known conditions kept every run out of."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from scanlint.interpreter.objects import Frame
from scanlint.source import nodes
from scanlint.values import External

if TYPE_CHECKING:
    from scanlint.interpreter.machine import Interpreter

Side = tuple[nodes.If, bool]


class Coverage:
    def __init__(self) -> None:
        self.taken: set[Side] = set()
        self.passed_over: dict[Side, Frame] = {}

    def decided(self, run: Interpreter, node: nodes.If, answer: bool) -> None:
        self.taken.add((node, answer))
        # `if False:` is a comment, and a guarded branch may be for another release.
        if run.frame.source is run.source and not (
            run.doubtful or run.caught or type(node.test) is nodes.Constant
        ):
            self.passed_over[node, not answer] = run.frame

    def skipped(self) -> Iterator[tuple[nodes.Block, Frame]]:
        """Each such branch, with a frame in which only the imported libraries are known."""
        for (node, side), frame in list(self.passed_over.items()):
            block = node.body if side else node.otherwise
            if block and (node, side) not in self.taken:
                yield block, _with_libraries_alone(frame)


def _with_libraries_alone(frame: Frame) -> Frame:
    bare = Frame(frame.module, frame.source, frame.scope, None, None)
    hidden: set[str] = set()
    outer: Frame | None = frame
    while outer is not None:
        bare.slots |= {k: v for k, v in outer.slots.items() if isinstance(v, External) and k not in hidden}
        hidden.update(outer.scope.bound)
        outer = outer.parent
    return bare
