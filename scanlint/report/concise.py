"""One line a finding, as editors and `grep` like it."""

from __future__ import annotations

from scanlint.report import Report
from scanlint.report.text import inert, place


def render(report: Report) -> str:
    return "".join(
        f"{place(finding.span)}: {finding.severity.value}[{finding.rule}]: {inert(finding.message)}\n"
        for finding in report.findings
    )
