"""A forked program behaves as it would when started by itself."""

import pytest

from tests.real.frameworks import installed

pytestmark = pytest.mark.real


@pytest.fixture(params=["theano-0.8", "theano-1.0"])
def framework(request):
    return installed(request.param)


def test_output_and_exit_code_come_back(framework):
    outcome = framework.run_text("import sys\nprint(__name__)\nsys.stderr.write('why')\nsys.exit(3)")
    assert (outcome.exit_code, outcome.stdout, outcome.stderr) == (3, "__main__\n", "why")


def test_a_hang_is_ended(framework):
    assert framework.run_text("while True: pass", timeout=1).timed_out


def test_programs_do_not_see_each_other(framework):
    framework.run_text("import theano\ntheano.config.floatX = 'float32'\nopen('left', 'w').close()")
    outcome = framework.run_text("import os, theano\nprint(theano.config.floatX + str(os.listdir('.')))")
    assert outcome.stdout == "float64[]\n"


def test_flags_set_by_the_program_take_effect(framework):
    program = "import os\nos.environ['THEANO_FLAGS'] = 'floatX=float32'\nimport theano\n"
    assert framework.run_text(program + "print(theano.config.floatX)").stdout == "float32\n"


def test_python_2_keeps_its_own_semantics():
    assert installed("theano-0.8").run_text("print 3 / 2, type('')").stdout == "1 <type 'str'>\n"
