"""Applies repairs in memory, pass after pass, and keeps only those that prove good."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from scanlint.diagnostics import Diagnostic, Safety
from scanlint.fixes.batch import Batch, Shift
from scanlint.fixes.outcome import Change
from scanlint.fixes.splice import apply, splices
from scanlint.source.builtin import compiles, complaint
from scanlint.source.file import Source, SourceError
from scanlint.source.project import Project
from scanlint.source.skeleton import Skeleton

Lint = Callable[[Sequence[str], Project], Sequence[Diagnostic]]

# A finding that takes more passes than this is being fixed in circles.
PASSES = 30


def settle(
    paths: Sequence[str], lint: Lint, project: Project, unsafe: bool, known: Sequence[Diagnostic] | None
) -> tuple[list[list[Change]], list[Diagnostic], dict[str, str]]:
    """Changes in groups that must be written together, the findings left, and the files given up on."""
    fixer = _Fixer(paths, lint, project, unsafe, lint(paths, project) if known is None else known)
    unsettled: set[str] = set()
    while (batch := Batch(fixer.candidates())).findings:
        if fixer.passes >= PASSES:
            unsettled = set(batch.edits)
            break
        fixer.attempt(batch)
    groups: list[list[Change]] = []
    problems: dict[str, str] = {}
    for group in sorted({tuple(sorted(group)) for group in fixer.groups.values()}):
        if unsettled.intersection(group):
            problems.update(dict.fromkeys(group, f"its fixes did not settle in {PASSES} passes"))
            continue
        changes = [Change(fixer.originals[p], fixer.project.source(p), tuple(fixer.fixed[p])) for p in group]
        groups.append([change for change in changes if change.before.data != change.after.data])
    remaining = [each._replace(fix=None) if each in fixer.dropped else each for each in fixer.findings]
    return groups, remaining, problems


class _Fixer:
    def __init__(
        self, paths: Sequence[str], lint: Lint, project: Project, unsafe: bool, findings: Sequence[Diagnostic]
    ) -> None:
        self.paths = paths
        self.asked = frozenset(paths)
        self.lint = lint
        self.project = project
        self.unsafe = unsafe
        self.findings = findings
        self.passes = 0
        # Those of `findings` whose repair was tried and failed.
        self.dropped: set[Diagnostic] = set()
        self.originals: dict[str, Source] = {}
        self.fixed: dict[str, list[Diagnostic]] = defaultdict(list)
        # For each changed file, the files that share a repair with it, itself included.
        self.groups: dict[str, set[str]] = {}

    def candidates(self) -> list[Diagnostic]:
        """Safe repairs come first, so that `--unsafe-fixes` never displaces one."""
        offered = [
            (finding.fix.safety is not Safety.SAFE, finding.span[:3], finding.rule, index)
            for index, finding in enumerate(self.findings)
            if finding.fix is not None
            and (self.unsafe or finding.fix.safety is Safety.SAFE)
            and finding.fix.edits
            and all(edit.span.path in self.asked for edit in finding.fix.edits)
            and finding not in self.dropped
        ]
        return [self.findings[index] for *_, index in sorted(offered)]

    def attempt(self, batch: Batch) -> None:
        """Take the batch, or drop at least one of its repairs."""
        try:
            sources, shifts = self._apply(batch)
        except SourceError:
            self.dropped.add(self._first_broken(batch.findings))
            return
        project = self.project.overridden(sources)
        findings = self.lint(self.paths, project)
        survivors = _Survivors(findings, shifts)
        # A finding also vanishes if its file's analysis now fails, which proves nothing.
        unproven = _unchecked(findings) - _unchecked(self.findings)
        if failed := [each for each in batch.findings if survivors.of(each) or each.span.path in unproven]:
            self.dropped.update(failed)
            return
        self.dropped = {later for finding in self.dropped for later in survivors.of(finding)}
        self.project, self.findings = project, findings
        self.passes += 1
        for finding in batch.findings:
            assert finding.fix is not None
            edited = {edit.span.path for edit in finding.fix.edits}
            self.fixed[finding.span.path if finding.span.path in edited else min(edited)].append(finding)
            group = edited.union(*(self.groups.get(path, ()) for path in edited))
            self.groups.update(dict.fromkeys(group, group))

    def _apply(self, batch: Batch) -> tuple[dict[str, Source], dict[str, Shift]]:
        sources, shifts = {}, {}
        for path, replacements in batch.edits.items():
            source = self.project.source(path)
            self.originals.setdefault(path, source)
            edits = splices(source, replacements)
            sources[path], shifts[path] = apply(source, edits), Shift(edits)
            _check_syntax(source, sources[path])
        return sources, shifts

    def _first_broken(self, findings: list[Diagnostic]) -> Diagnostic:
        good, bad = 0, len(findings)
        while bad - good > 1:
            middle = (good + bad) // 2
            try:
                self._apply(Batch(findings[:middle]))
                good = middle
            except SourceError:
                bad = middle
        return findings[good]


def _unchecked(findings: Sequence[Diagnostic]) -> set[str]:
    return {finding.span.path for finding in findings if finding.rule == "internal-error"}


def _check_syntax(before: Source, after: Source) -> None:
    if after.tree.python not in (None, before.tree.python):
        raise SourceError("the fix is not valid in the Python that the file may be written for")
    if after.cell_errors:
        raise after.cell_errors[0]
    # The compiler refuses more than a parser does. It can judge the fix if it took the text before it.
    old, new = before.python_text, after.python_text
    if compiles(old):
        if not compiles(new):
            raise SourceError("the fix does not compile")
    elif (error := complaint(Skeleton(new))) and not complaint(Skeleton(old)):
        raise error


class _Survivors:
    """Recognises a finding of the text before some edits among those of the text after them."""

    def __init__(self, findings: Sequence[Diagnostic], shifts: dict[str, Shift]) -> None:
        self._shifts = shifts
        self._alike: dict[tuple[str, str, str], list[Diagnostic]] = defaultdict(list)
        for finding in findings:
            self._alike[finding.span.path, finding.rule, finding.message].append(finding)

    def of(self, finding: Diagnostic) -> list[Diagnostic]:
        span = finding.span
        shift = self._shifts.get(span.path) or Shift()
        starts, ends = shift(span.start), shift(span.end)
        alike = self._alike[span.path, finding.rule, finding.message]
        return [later for later in alike if later.span.start in starts and later.span.end in ends]
