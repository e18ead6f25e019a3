"""Lints every planted fault and reports how many are found: python -m benchmarks.planted.score"""

import difflib
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from benchmarks.planted.catalogue import HALVES, Edit, Mutant, Program, load_mutants, programs
from tests.support.fixtures import TARGETS

# These say that a file was not analysed, so they never count as finding its fault.
FAILURES = {"syntax-error", "internal-error"}

Subject = Program | Edit


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    rule: str
    severity: str
    message: str = field(compare=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}[{self.rule}] {self.message}"


Findings = Mapping[Subject, Sequence[Finding]]


def lint(subjects: Sequence[Subject]) -> Findings:
    """Write each subject to a folder of its own, and run scanlint once for each target."""
    findings: dict[Subject, list[Finding]] = {subject: [] for subject in subjects}
    folders = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        for number, subject in enumerate(subjects):
            subject.copy_to(root / str(number))
            program = subject if isinstance(subject, Program) else Program(subject.program)
            folders[TARGETS[program.framework]].append(str(number))
        scanlint = Path(sys.executable).with_name("scanlint")
        for target, paths in folders.items():
            command = [str(scanlint), "--no-cache", "--format", "json", "--target", target, *paths]
            done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
            if done.returncode not in (0, 1) or not done.stdout:
                raise click.ClickException(f"scanlint failed for {target}:\n{done.stderr}")
            for row in json.loads(done.stdout):
                folder, *parts = (root / row["path"]).relative_to(root).parts
                finding = Finding("/".join(parts), row["line"], row["rule"], row["severity"], row["message"])
                findings[subjects[int(folder)]].append(finding)
    return findings


def caused_by(edit: Edit, findings: Findings) -> list[Finding]:
    """What is reported with the edit and not without it."""
    before = findings[Program(edit.program)]
    return [finding for finding in findings[edit] if finding not in before and finding.rule not in FAILURES]


def share(part: int, whole: int) -> str:
    return f"{part}/{whole}" + (f" ({part / whole:.1%})" if whole else "")


def recall(mutants: Sequence[Mutant], findings: Findings) -> Iterator[str]:
    breaking = [mutant for mutant in mutants if mutant.breaks]
    groups = {"all": breaking}
    for label in ("raises", "result-changes"):
        groups[label] = [mutant for mutant in breaking if mutant.label == label]
    for kind in sorted({mutant.edit.kind for mutant in breaking}):
        groups[kind] = [mutant for mutant in breaking if mutant.edit.kind == kind]
    yield "Breaking edits found"
    for name, group in groups.items():
        found = sum(bool(caused_by(mutant.edit, findings)) for mutant in group)
        yield f"  {name:<16} {share(found, len(group))}"


def alarms(mutants: Sequence[Mutant], findings: Findings) -> Iterator[str]:
    working = [mutant.edit for mutant in mutants if not mutant.breaks]
    for severity in ("error", "warning"):
        flagged = {
            edit: reported
            for edit in working
            if (
                reported := [finding for finding in caused_by(edit, findings) if finding.severity == severity]
            )
        }
        yield f"Working edits with a new {severity}: {share(len(flagged), len(working))}"
        for edit, reported in flagged.items():
            yield from describe(edit, *map(str, reported))
    unedited = [
        f"  {subject.name}/{finding}"
        for subject, reported in findings.items()
        for finding in reported
        if isinstance(subject, Program)
    ]
    yield f"Findings on the unedited programs: {len(unedited)}"
    yield from unedited
    failed = sum(any(finding.rule in FAILURES for finding in findings[mutant.edit]) for mutant in mutants)
    yield f"Edits that scanlint failed to analyse: {failed}"


def misses(mutants: Sequence[Mutant], findings: Findings) -> Iterator[str]:
    yield "Missed edits"
    for mutant in mutants:
        if mutant.breaks and not caused_by(mutant.edit, findings):
            failures = [str(finding) for finding in findings[mutant.edit] if finding.rule in FAILURES]
            yield from describe(mutant.edit, f"{mutant.label}: {mutant.error}", *failures)


def describe(edit: Edit, *remarks: str) -> Iterator[str]:
    before, after = edit.original(), edit.edited()
    line = before.count(b"\n", 0, edit.offset) + 1
    yield f"  {edit.program}/{edit.file}:{line} {edit.kind}"
    for row in difflib.ndiff(before.decode().splitlines(), after.decode().splitlines()):
        if row[0] in "+-":
            yield f"    {row[0]} {row[1:].strip()}"
    yield from (f"    {remark}" for remark in remarks)


@click.command()
@click.option("--half", type=click.Choice(HALVES), help="Score one half of the programs.  [default: both]")
@click.option("--misses", "show_misses", is_flag=True, help="List each breaking edit that was not found.")
def main(half: str | None, show_misses: bool) -> None:
    """Score scanlint on the planted faults. Needs no framework."""
    chosen = programs([half] if half else HALVES)
    mutants = [mutant for mutant in load_mutants() if Program(mutant.edit.program) in chosen]
    findings = lint([*chosen, *(mutant.edit for mutant in mutants)])
    for section in (recall, alarms, misses) if show_misses else (recall, alarms):
        click.echo("\n".join(section(mutants, findings)))


if __name__ == "__main__":
    main()
