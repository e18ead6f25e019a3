"""The example that the README shows."""

import runpy
import shutil

from tests.support.command import REPOSITORY, RULE


def test_it_has_one_fault_which_is_traced_to_the_default_and_fixed(scratch):
    shutil.copy(REPOSITORY / "examples/forecast.py", scratch.root)
    (finding,) = scratch.findings()
    lines = scratch.read("forecast.py").splitlines()
    assert finding["rule"] == RULE
    assert any("n_out=1" in lines[note["line"] - 1] for note in finding["notes"])
    assert scratch.found("--fix") == []


def test_its_picture_is_current(monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    drawn = runpy.run_path("docs/draw_terminal.py")["draw"]()
    assert drawn == (REPOSITORY / "docs/terminal.svg").read_text("utf-8"), "run: python docs/draw_terminal.py"
