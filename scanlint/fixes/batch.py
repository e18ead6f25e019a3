"""Chooses the repairs that can be applied together, and follows offsets through them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from scanlint.diagnostics import Diagnostic, Replacement
from scanlint.fixes.splice import Splice

_IMPORT = re.compile(r"\s*(?:import|from) ")


class Batch:
    """Findings whose repairs do not touch one another. The others wait for the next pass."""

    def __init__(self, findings: Iterable[Diagnostic]) -> None:
        self.findings: list[Diagnostic] = []
        self.edits: dict[str, list[Replacement]] = defaultdict(list)
        self._shareable: set[Replacement] = set()
        self._ranges: dict[str, list[tuple[int, int]]] = defaultdict(list)
        repairs: set[tuple[Replacement, ...]] = set()
        for finding in findings:
            assert finding.fix is not None
            if finding.fix.edits in repairs or self._add(finding.fix.edits):
                repairs.add(finding.fix.edits)
                self.findings.append(finding)

    def _add(self, edits: Sequence[Replacement]) -> bool:
        if any(self._touches(edit) for edit in edits if edit not in self._shareable):
            return False
        for edit in edits:
            span = edit.span
            if edit not in self._shareable:
                self.edits[span.path].append(edit)
                insort(self._ranges[span.path], (span.start, span.end))
            # Two wrappers may each need their own `)` at one place, so other insertions are never shared.
            if span.start < span.end or _IMPORT.match(edit.text):
                self._shareable.add(edit)
        return True

    def _touches(self, edit: Replacement) -> bool:
        ranges = self._ranges[edit.span.path]
        before = bisect_left(ranges, (edit.span.end + 1,))
        return before > 0 and ranges[before - 1][1] >= edit.span.start


class Shift:
    """Where the offsets of a text lie after its splices."""

    def __init__(self, splices: Sequence[Splice] = ()) -> None:
        self._starts = [splice.start for splice in splices]
        self._ends = [splice.end for splice in splices]
        self._growth = [0, *accumulate(len(text) - (end - start) for start, end, text in splices)]

    def __call__(self, offset: int) -> range:
        """All that an offset may have become: text put in at it, or in place of it, lies on either side."""
        first, last = bisect_left(self._ends, offset), bisect_right(self._starts, offset)
        if first == last:
            return range(offset + self._growth[first], offset + self._growth[first] + 1)
        return range(self._starts[first] + self._growth[first], self._ends[last - 1] + self._growth[last] + 1)
