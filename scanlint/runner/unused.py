"""Applying suppressions to findings, and reporting those that did nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

from scanlint.diagnostics import Diagnostic, FileResult, Severity, Span
from scanlint.runner.reach import imported_names
from scanlint.runner.record import Record
from scanlint.runner.suppressions import Suppression
from scanlint.settings import UNCHECKED, Configuration
from scanlint.settings.errors import unknown
from scanlint.source.discovery import ancestors, discover
from scanlint.source.file import Source
from scanlint.source.project import ROOT_MARKERS

RULE = "unused-suppression"


class Silencer:
    def __init__(self, records: Sequence[Record], configuration: Configuration) -> None:
        self._records = {record.result.path: record for record in records}
        self._configuration = configuration
        self._used: set[tuple[Span, str]] = set()
        self._unlinted_imports = cache(self._read_unlinted_imports)

    def silences(self, finding: Diagnostic) -> bool:
        span = finding.span
        used = [
            (comment.span, finding.rule)
            for comment in self._records[span.path].suppressions
            if span.start <= comment.end and comment.start <= span.end and finding.rule in comment.rules
        ]
        self._used.update(used)
        return bool(used)

    def unused(self, known: Callable[[], Collection[str]]) -> list[Diagnostic]:
        """To be asked once every finding has been through `silences`."""
        findings = [
            Diagnostic(RULE, Severity.WARNING, message, comment.span, help=advice)
            for record in self._records.values()
            for comment in record.suppressions
            for message, advice in self._faults(comment, record.result, known)
        ]
        return [finding for finding in findings if not self.silences(finding)]

    def _faults(
        self, comment: Suppression, result: FileResult, known: Callable[[], Collection[str]]
    ) -> Iterator[tuple[str, str]]:
        if not comment.rules:
            yield "this comment names no rule, so it silences nothing", "write `# scanlint: ignore[rule]`"
        for rule in comment.rules:
            if (comment.span, rule) in self._used or rule == RULE:
                continue
            if rule not in known():
                yield unknown("rule", rule, known(), "it silences nothing"), "`--list-rules` shows the names"
            elif self._was_looked_for(rule, comment, result):
                advice = (
                    "remove it"
                    if comment.start < comment.span.start
                    else "remove it, or put it on the statement"
                )
                yield f"there is no `{rule}` finding for this comment to silence", advice

    def _was_looked_for(self, rule: str, comment: Suppression, result: FileResult) -> bool:
        """False if another run, with other rules, a target or more files, could need the comment."""
        if not self._configuration.of(result.path).selects(rule) or result.cut_short or result.breaks_on:
            return False
        if any(finding.rule in UNCHECKED for finding in result.diagnostics):
            return False
        return not (comment.is_nested and self._has_unlinted_importer(result.path))

    def _has_unlinted_importer(self, path: str) -> bool:
        folder, name = os.path.split(os.path.splitext(path)[0])
        roots = (
            above
            for above in ancestors(folder)
            if any(os.path.exists(os.path.join(above, marker)) for marker in ROOT_MARKERS)
        )
        names = {name, os.path.basename(folder)}
        return not names.isdisjoint(self._unlinted_imports(next(roots, folder)))

    def _read_unlinted_imports(self, root: str) -> set[str]:
        paths = (path for path in discover([root]) if path not in self._records)
        dotted = (name for path in paths for name in imported_names(Source.read(path).text))
        return {part for name in dotted for part in name.split(".")}
