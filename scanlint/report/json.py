"""A JSON list with all that is known of each finding."""

from __future__ import annotations

from scanlint.diagnostics import Diagnostic, Repair, Span
from scanlint.report import Report
from scanlint.report.text import as_json, shown_path


def render(report: Report) -> str:
    return as_json([_finding(finding) for finding in report.findings])


def _finding(finding: Diagnostic) -> dict[str, object]:
    return {
        **_span(finding.span),
        "rule": finding.rule,
        "severity": finding.severity.value,
        "message": finding.message,
        "label": finding.label,
        "notes": [{**_span(span), "message": text} for span, text in finding.notes],
        "effect": finding.effect,
        "help": finding.help,
        "fix": finding.fix and _fix(finding.fix),
    }


def _fix(fix: Repair) -> dict[str, object]:
    return {"safety": fix.safety.value, "edits": [{**_span(span), "text": text} for span, text in fix.edits]}


def _span(span: Span) -> dict[str, object]:
    return {
        "path": shown_path(span.path),
        **({} if span.cell is None else {"cell": span.cell}),
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
    }
