"""Workflow commands, which GitHub Actions turns into annotations."""

from __future__ import annotations

from scanlint.diagnostics import Diagnostic
from scanlint.report import Report
from scanlint.report.prose import in_full
from scanlint.report.text import inert, relative

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = {**_DATA, ord(":"): "%3A", ord(","): "%2C"}


def render(report: Report) -> str:
    return "".join(map(_command, report.findings))


def _command(finding: Diagnostic) -> str:
    span = finding.span
    properties: dict[str, object] = {"file": relative(span.path)}
    if span.cell is None:
        properties.update(line=span.line, endLine=span.end_line)
        # GitHub takes columns only for an annotation within one line.
        if span.line == span.end_line:
            properties.update(col=span.column, endColumn=span.end_column)
    properties["title"] = f"scanlint ({finding.rule})"
    written = ",".join(
        f"{name}={inert(str(value).translate(_PROPERTY))}" for name, value in properties.items()
    )
    return f"::{finding.severity.value} {written}::{in_full(finding).translate(_DATA)}\n"
