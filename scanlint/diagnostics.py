"""Findings as plain data: what is cached, reported and fixed."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Severity(str, Enum):
    ERROR = "error"
    WARNING = "warning"


class Safety(str, Enum):
    SAFE = "safe"
    UNSAFE = "unsafe"


class Span(NamedTuple):
    """`start` and `end` are offsets into `Source.text`. Lines and columns count from 1; ends are exclusive."""

    path: str
    start: int
    end: int
    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None


class Annotation(NamedTuple):
    span: Span
    text: str


class Replacement(NamedTuple):
    """New text for a span. Its line breaks are LF, and become the file's own when it is applied."""

    span: Span
    text: str


class Repair(NamedTuple):
    """Applied whole or not at all. Identical replacements of several repairs (an import) count once."""

    safety: Safety
    edits: tuple[Replacement, ...]


class Diagnostic(NamedTuple):
    rule: str
    severity: Severity
    message: str
    span: Span
    label: str = ""
    notes: tuple[Annotation, ...] = ()
    # What the framework would do.
    effect: str = ""
    help: str = ""
    fix: Repair | None = None
    # The calls that led to `span`, innermost first, for when its file was not asked for.
    callers: tuple[Span, ...] = ()
    # A function, as path and offset, that was analysed without its callers. A caller's verdict overrides this.
    unless_called: tuple[str, int] | None = None
    # Whether the code may be right for another caller than the one that met the fault.
    depends_on_caller: bool = False
    # Whether it was found without the program, and holds only if that builds a graph.
    assumes_graphs: bool = False


class FileResult(NamedTuple):
    """Everything learnt by analysing one file. `scanlint.merge` joins those of a run."""

    path: str
    diagnostics: tuple[Diagnostic, ...] = ()
    # Functions of other files that this one called, as path and offset.
    called: tuple[tuple[str, int], ...] = ()
    # Entry points that ran out of budget.
    cut_short: int = 0
    # For each framework function called in this file: its name, its call sites, and how many were modelled.
    calls: tuple[tuple[str, int, int], ...] = ()
    # Releases on which something here would fail, had they been named as targets.
    breaks_on: tuple[str, ...] = ()
    # Functions of any file that its top level ran, as path, start and end.
    ran: tuple[tuple[str, int, int], ...] = ()
    # The other files whose functions it runs eagerly, or has rewritten.
    eager: tuple[str, ...] = ()
