"""Joining the results of a run's files, so that each fault is reported once and in a file that was asked for."""

from __future__ import annotations

from collections.abc import Sequence

from scanlint.diagnostics import Annotation, Diagnostic, FileResult, Repair, Safety, Severity, Span


def merge(results: Sequence[FileResult]) -> list[Diagnostic]:
    asked = {result.path for result in results}
    called = {function for result in results for function in result.called}
    eager = {path for result in results for path in result.eager}
    scripts: dict[str, list[tuple[str, int, int]]] = {}
    faults: dict[tuple[Span, str], list[tuple[str, Diagnostic]]] = {}
    for result in sorted(results, key=lambda result: result.path):
        for path, start, end in result.ran:
            scripts.setdefault(path, []).append((result.path, start, end))
        for diagnostic in result.diagnostics:
            if diagnostic.unless_called not in called and not (
                diagnostic.assumes_graphs and result.path in eager
            ):
                # Findings about a whole file share its first position, but are not the same fault.
                detail = diagnostic.message if diagnostic.span.start == diagnostic.span.end else ""
                faults.setdefault((diagnostic.span, diagnostic.rule + detail), []).append(
                    (result.path, diagnostic)
                )
    merged = []
    for reports in faults.values():
        chosen = _representative([diagnostic for _, diagnostic in reports])
        if chosen.fix is not None and _serves_a_working_script(chosen.fix, reports, scripts):
            chosen = chosen._replace(fix=chosen.fix._replace(safety=Safety.UNSAFE))
        merged.append(_placed(chosen, asked))
    return sorted(filter(None, merged), key=lambda found: (found.span, found.rule, found.message))


def _serves_a_working_script(
    fix: Repair, reports: list[tuple[str, Diagnostic]], scripts: dict[str, list[tuple[str, int, int]]]
) -> bool:
    """Whether the fix edits a function that some script runs without meeting the fault."""
    faulty = {path for path, _ in reports}
    return all(diagnostic.depends_on_caller for _, diagnostic in reports) and any(
        script not in faulty and start <= edit.span.start < end
        for edit in fix.edits
        for script, start, end in scripts.get(edit.span.path, ())
    )


def _representative(reports: list[Diagnostic]) -> Diagnostic:
    """The first of the gravest. Its fix is safe only if every call that met the fault needs the same one."""
    gravest = [report for report in reports if report.severity is Severity.ERROR] or reports
    chosen = gravest[0]
    if chosen.fix is not None and any(report.fix != chosen.fix for report in gravest):
        others = [report.fix for report in gravest if report.fix != chosen.fix]
        spans = {
            edit.span
            for edit in chosen.fix.edits
            if edit.span.start != edit.span.end or "\n" not in edit.text
        }
        # Calls that each need an edit of their own get theirs in later passes.
        if any(other is None or spans & {edit.span for edit in other.edits} for other in others):
            return chosen._replace(fix=chosen.fix._replace(safety=Safety.UNSAFE))
    return chosen


def _placed(diagnostic: Diagnostic, asked: set[str]) -> Diagnostic | None:
    if diagnostic.fix is not None and any(edit.span.path not in asked for edit in diagnostic.fix.edits):
        diagnostic = diagnostic._replace(fix=None)
    if diagnostic.span.path in asked:
        return diagnostic
    caller = next((span for span in diagnostic.callers if span.path in asked), None)
    if caller is None:
        return None
    notes = (Annotation(diagnostic.span, diagnostic.label or "the fault is here"), *diagnostic.notes)
    return diagnostic._replace(span=caller, label="reached from here", notes=notes)
