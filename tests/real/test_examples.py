"""What the rules' documentation recommends runs on the real frameworks."""

import pytest

from tests.real.frameworks import installed
from tests.support.examples import GOOD

pytestmark = pytest.mark.real


@pytest.mark.parametrize("example", GOOD, ids=str)
def test_good_example_runs(example):
    outcome = installed(example.framework).run_text(example.text)
    assert outcome.exit_code == 0, outcome.stderr[-2000:]
