"""A finding in sentences, for services that show text beside the code."""

from __future__ import annotations

from scanlint.diagnostics import Diagnostic
from scanlint.report.text import inert, place


def headline(finding: Diagnostic) -> str:
    """Services know nothing of cells, so a finding in a notebook names its place itself."""
    span = finding.span
    cell = "" if span.cell is None else f"cell {span.cell}, line {span.line}: "
    return cell + inert(finding.message)


def in_full(finding: Diagnostic) -> str:
    notes = [f"{place(span)}: {inert(text)}" for span, text in finding.notes]
    advice = finding.help and f"help: {inert(finding.help)}"
    return "\n".join(filter(None, (headline(finding), *notes, inert(finding.effect), advice)))
