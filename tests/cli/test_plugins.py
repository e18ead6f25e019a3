"""The plugin of the guide, installed as a package of its own."""

import json
import re
import subprocess
import sys
import zipfile

import pytest

from tests.support.command import FAULTY, FIXED, REPOSITORY, RULE

GUIDE = (REPOSITORY / "docs/plugins.md").read_text()
MODULE = re.search(r"(?s)```python\n(.*?)```", GUIDE)[1]
GROUP, NAME, TARGET = re.search(r'entry-points\."(.*)"\]\n(\w+) = "(.*)"', GUIDE).groups()


@pytest.fixture
def site(scratch, tmp_path, monkeypatch):
    """The wheel is put together here, since a build would fetch its backend."""
    wheel, info = tmp_path / f"{TARGET}-1.0-py3-none-any.whl", f"{TARGET}-1.0.dist-info"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(f"{TARGET}.py", MODULE)
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {TARGET}\nVersion: 1.0\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/entry_points.txt", f"[{GROUP}]\n{NAME} = {TARGET}\n")
        archive.writestr(f"{info}/RECORD", "")
    scratch.write({"m.py": FAULTY, "n.py": FIXED})
    assert scratch.found() == [("m.py", RULE)], "the cache is filled before the plugin arrives"
    folder = tmp_path / "site"
    install = ["install", "--no-index", "--disable-pip-version-check", "--target", folder, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=":")
    return folder


def reported(scratch, *arguments):
    return [
        (each["rule"], each["message"])
        for each in json.loads(scratch.spawn("--format=json", *arguments).stdout)
    ]


def test_its_rule_runs_is_explained_suppressed_and_fixes(scratch, site):
    assert reported(scratch, "n.py") == [("unnamed-function", "this function has no name")]
    assert "a profile cannot tell" in scratch.spawn("--explain", "unnamed-function").stdout
    silenced = FIXED.rstrip() + "  # scanlint: ignore[unnamed-function]\n"
    scratch.write({"n.py": silenced})
    assert reported(scratch, "--fix") == []
    assert scratch.read("m.py") == FIXED.replace("[xs], ys)", "[xs], ys, name=__name__)")
    assert scratch.read("n.py") == silenced


def test_one_that_fails_is_named_and_the_other_rules_go_on(scratch, site):
    module = site / f"{TARGET}.py"
    module.write_text(MODULE.replace("compiled.site", "print('noise') or 1 / 0"))
    (rule, message), (other, _) = reported(scratch, "m.py")
    assert (rule, other) == ("internal-error", RULE)
    assert all(part in message for part in ("unnamed-function", TARGET, "ZeroDivisionError"))
    assert [rule for rule, _ in reported(scratch, "--ignore", "unnamed-function")] == [RULE]

    module.write_text("import a_missing_dependency\n")
    (rule, message), (other, _) = reported(scratch)
    assert (rule, other) == ("internal-error", RULE)
    assert message.startswith(f"plugin {NAME} failed to load")


def test_what_one_prints_as_it_loads_stays_out_of_the_report(scratch, site):
    (site / f"{TARGET}.py").write_text("print('loaded')\n")
    assert [rule for rule, _ in reported(scratch)] == [RULE]
