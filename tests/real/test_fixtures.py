"""The real frameworks do with each fixture, and with its fixed form, what its header says."""

import re

import pytest

from tests.real.frameworks import installed
from tests.support.fixtures import FIXTURES, script_of

pytestmark = pytest.mark.real


@pytest.mark.parametrize(
    ("fixture", "framework"), [(each, name) for each in FIXTURES for name in each.frameworks], ids=str
)
def test_fixture_runs_or_fails_as_declared(fixture, framework):
    outcome = installed(framework).run(script_of(fixture.path))
    if fixture.kind == "bad":
        assert outcome.exit_code != 0, "it ran"
        assert re.search(fixture.header("fails"), outcome.stderr, re.DOTALL), outcome.stderr[-2000:]
    else:
        assert outcome.exit_code == 0, outcome.stderr[-2000:]


# The plain tests prove that each snapshot is what the fix gives.
@pytest.mark.parametrize(
    ("fixture", "framework"),
    [(each, name) for each in FIXTURES if each.fix_repairs for name in each.frameworks],
    ids=str,
)
def test_fixed_program_runs(fixture, framework):
    assert fixture.snapshot.exists(), "no fixed form yet: run tests/test_fixtures.py with --update-fixed"
    outcome = installed(framework).run(script_of(fixture.snapshot))
    assert outcome.exit_code == 0, outcome.stderr[-2000:]
