"""Draws the edits with a seed and has the real frameworks label them: python -m benchmarks.planted.label"""

import random
import re
import tempfile
from collections import Counter
from itertools import chain, zip_longest
from pathlib import Path

from benchmarks.planted.catalogue import Edit, Label, Mutant, Program, programs, save_mutants
from benchmarks.planted.faults import KINDS, possible_edits
from tests.real.frameworks import Outcome, installed

SEED = 1
EDITS_PER_PROGRAM = 20
EXCEPTION_LINE = re.compile(r"^[\w.]*(?:Error|Exception)(?::.*)?$", re.MULTILINE)


def draw(program: Program) -> list[Edit]:
    """Take from the kinds in turn, so that a rare kind is not crowded out by a common one."""
    generator = random.Random(f"{SEED} {program.folder.name}")
    piles = [possible_edits(program, kind) for kind in KINDS]
    for pile in piles:
        generator.shuffle(pile)
    return [edit for edit in chain.from_iterable(zip_longest(*piles)) if edit][:EDITS_PER_PROGRAM]


def judge(outcome: Outcome) -> tuple[Label, str]:
    """The label of a run, and the line that names its exception."""
    if outcome.exit_code == 0:
        return "works", ""
    if outcome.timed_out:
        return "result-changes", "never ends"
    # Both frameworks print advice after the exception, so it is rarely the very last line.
    raised = list(EXCEPTION_LINE.finditer(outcome.stderr))
    if not raised:
        return "raises", f"exit code {outcome.exit_code}"
    before = outcome.stderr[: raised[-1].start()].splitlines()
    # The frameworks have assertions too; only one in the program itself is about its result.
    if raised[-1][0] == "AssertionError" and "site-packages" not in before[-2]:
        return "result-changes", f"AssertionError: {before[-1].strip()}"
    return "raises", re.sub(r" at 0x[0-9a-f]+", "", raised[-1][0])[:300]


def run(subject: Program | Edit, framework: str) -> tuple[Label, str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "program")
        subject.copy_to(folder)
        label, error = judge(installed(framework).run(folder / "main.py"))
        return label, error.replace(f"{folder}/", "")


def main() -> None:
    mutants: list[Mutant] = []
    for program in programs():
        label, error = run(program, program.framework)
        if label != "works":
            raise SystemExit(f"{program.name} fails before any edit: {error}")
        labelled = [Mutant(edit, *run(edit, program.framework)) for edit in draw(program)]
        print(program.name, dict(Counter(mutant.label for mutant in labelled)), flush=True)
        mutants += labelled
    save_mutants(mutants)


if __name__ == "__main__":
    main()
