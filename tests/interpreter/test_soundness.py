"""Whatever the interpreter claims of a program's result must hold on every way through the program."""

import random
import sys
from types import SimpleNamespace

import pytest

from scanlint.analysis import trace_text
from scanlint.values import Const, Mapping, Sequence
from tests.interpreter.programs import program

RUNS = 40


def holds(claim, value):
    if isinstance(claim, Const):
        return claim.value == value
    if isinstance(claim, Sequence) and claim.items is None:
        return all(holds(claim.element, item) for item in value)
    if isinstance(claim, Sequence):
        return len(claim.items) == len(value) and all(map(holds, claim.items, value))
    if isinstance(claim, Mapping):
        entries = all(key.value in value and holds(item, value[key.value]) for key, item in claim.pairs)
        return entries and all(claim.get(key) is not None for key in value)
    return True


def results(text):
    dice = random.Random(0)
    unseen = SimpleNamespace(flip=lambda: dice.random() < 0.5, count=lambda: dice.randrange(3))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "unseen", unseen)
        code = compile(text, "<program>", "exec")
        for _ in range(RUNS):
            exec(code, variables := {})
            yield variables["result"]


def refutation(text):
    claim = trace_text(text).variables["result"]
    return next((f"{claim} is not {value}" for value in results(text) if not holds(claim, value)), None)


@pytest.mark.parametrize("first", range(0, 600, 50))
def test_claims_hold_on_every_run(first):
    for text in map(program, range(first, first + 50)):
        assert refutation(text) is None, text
