"""Running the interpreter on one file."""

from __future__ import annotations

import sys
from collections import Counter
from typing import NamedTuple

from scanlint.api import Program
from scanlint.frameworks.registry import FRAMEWORKS
from scanlint.frameworks.versions import Releases
from scanlint.interpreter.entries import interpret
from scanlint.interpreter.machine import Interpreter
from scanlint.source.file import Source
from scanlint.source.project import Project
from scanlint.source.site import Site
from scanlint.values import Value

# Several Python frames for each level of the deepest tree that the parser lets through.
RECURSION_LIMIT = 12_000


class Trace(NamedTuple):
    source: Source
    program: Program
    # Each time a library object was assigned: the target, and the object.
    assignments: list[tuple[Site, Value]]
    # As in `FileResult`.
    called: tuple[tuple[str, int], ...]
    cut_short: int
    calls: tuple[tuple[str, int, int], ...]


def trace(source: Source, project: Project, targets: frozenset[str]) -> Trace:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    releases = Releases(targets)
    run = Interpreter(source, project, [releases])
    variables = interpret(run)
    program = Program(run.events, releases, variables, run.entered_from, run.models_used)
    called = sorted((other.path, node.start) for node, other in run.foreign_functions.items())
    seen = Counter(run.library_calls.values())
    names = sorted({name for name, _ in seen if name.partition(".")[0] in FRAMEWORKS})
    calls = tuple((name, seen[name, True] + seen[name, False], seen[name, True]) for name in names)
    return Trace(source, program, run.assignments, tuple(called), run.cut_short, calls)
