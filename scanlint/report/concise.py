"""One line a finding, as editors and `grep` like it."""

from __future__ import annotations

from scanlint.diagnostics import Diagnostic
from scanlint.report import Report
from scanlint.report.text import inert, place


def render(report: Report) -> str:
    return "".join(one_line(finding) + "\n" for finding in report.findings)


def one_line(finding: Diagnostic) -> str:
    return f"{place(finding.span)}: {finding.severity.value}[{finding.rule}]: {inert(finding.message)}"
