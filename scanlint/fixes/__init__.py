"""Applies the repairs of findings, checks the result, and writes it safely."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence

from scanlint.diagnostics import Diagnostic
from scanlint.fixes.diff import unified_diff
from scanlint.fixes.outcome import Change, Outcome
from scanlint.fixes.settle import Lint, settle
from scanlint.fixes.write import write_together
from scanlint.source.file import Source
from scanlint.source.project import Project

__all__ = ["Change", "Lint", "Outcome", "fix_paths", "fix_text", "unified_diff"]


def fix_paths(
    paths: Iterable[str],
    lint: Lint,
    *,
    unsafe: bool = False,
    write: bool = True,
    project: Project | None = None,
    diagnostics: Sequence[Diagnostic] | None = None,
) -> Outcome:
    """Fix these files and no others.

    `lint(paths, project)` must read through the project, which holds the text not yet written. If the
    findings are known already, pass them as `diagnostics`, with the project that they were read through.
    """
    project = project or Project()
    asked = list(dict.fromkeys(map(os.path.abspath, paths)))
    groups, remaining, problems = settle(asked, lint, project, unsafe, diagnostics)
    done: list[Change] = []
    for group in groups:
        failures = write_together(group) if write else {}
        problems.update(failures)
        if not failures:
            done += group
    if problems:
        written = {change.path: change.after for change in done}
        remaining = list(lint(asked, project.overridden(written)))
    return Outcome(sorted(done, key=lambda change: change.path), remaining, problems)


def fix_text(text: str, lint: Callable[[str], Sequence[Diagnostic]], unsafe: bool = False) -> str:
    """`lint` must name its text as `Source.from_text` does by default."""
    source = Source.from_text(text)
    outcome = fix_paths(
        [source.path],
        lambda paths, project: lint(project.source(paths[0]).text),
        unsafe=unsafe,
        write=False,
        project=Project({source.path: source}),
    )
    return outcome.changes[0].after.text if outcome.changes else text
