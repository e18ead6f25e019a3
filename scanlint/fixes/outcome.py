"""What fixing gives back."""

from __future__ import annotations

from typing import NamedTuple

from scanlint.diagnostics import Diagnostic
from scanlint.source.file import Source


class Change(NamedTuple):
    before: Source
    after: Source
    # The findings in this file that were repaired. Each span is of the pass that it was found in.
    fixed: tuple[Diagnostic, ...]

    @property
    def path(self) -> str:
        return self.before.path


class Outcome(NamedTuple):
    # The files that were changed, or would be.
    changes: list[Change]
    # What is still to report, with spans in the changed text.
    remaining: list[Diagnostic]
    # For each file that was left as it was although it had fixes, the reason.
    problems: dict[str, str]

    @property
    def fixed(self) -> int:
        return sum(len(change.fixed) for change in self.changes)
