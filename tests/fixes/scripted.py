"""A stand-in linter whose findings and repairs a test dictates."""

import re

from scanlint.diagnostics import Diagnostic, Repair, Replacement, Safety, Severity
from scanlint.fixes import fix_paths
from scanlint.source.file import Source
from scanlint.source.project import Project


def finding(source, start, end, edits, safety=Safety.SAFE):
    """An edit is a start, an end and a text, with a source before them if it is another."""
    edits = [edit if len(edit) == 4 else (source, *edit) for edit in edits]
    repair = Repair(safety, tuple(Replacement(where.span(a, b), text) for where, a, b, text in edits))
    return Diagnostic("rule", Severity.ERROR, source.text[start:end], source.span(start, end), fix=repair)


def replacing(table, safety=Safety.SAFE):
    """Reports each match of each pattern, and offers its template."""

    def lint(paths, project):
        return [
            finding(source, *match.span(), [(*match.span(), match.expand(template))], safety)
            for source in map(project.source, paths)
            for pattern, template in table.items()
            for match in re.finditer(pattern, source.text)
        ]

    return lint


def fix_in_memory(data, lint, name="a.py", **options):
    """The new bytes, and the outcome."""
    source = Source.from_bytes(data, name)
    outcome = fix_paths([name], lint, write=False, project=Project({source.path: source}), **options)
    return outcome.changes[0].after.data if outcome.changes else data, outcome
