"""Whatever happens, a file holds its old or its new content, whole."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scanlint.fixes import fix_paths, unified_diff
from tests.fixes.scripted import finding, replacing

LINT = replacing({"old": "new"})
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and signals")


@pytest.fixture
def script(tmp_path):
    (tmp_path / "a.py").write_text("old\n")
    return tmp_path / "a.py"


@posix
def test_permissions_and_links_are_kept(script):
    script.chmod(0o751)
    link = script.with_name("link.py")
    link.symlink_to(script.name)
    assert fix_paths([str(link)], LINT).fixed == 1
    assert (script.read_text(), script.stat().st_mode & 0o777, link.is_symlink()) == ("new\n", 0o751, True)
    assert sorted(os.listdir(script.parent)) == ["a.py", "link.py"]


@posix
def test_another_hard_link_keeps_the_old_content(script):
    os.link(script, script.with_name("other.py"))
    fix_paths([str(script)], LINT)
    assert (script.read_text(), script.with_name("other.py").read_text()) == ("new\n", "old\n")


def test_read_only_file_is_left_with_its_finding(script):
    script.chmod(0o444)
    outcome = fix_paths([str(script)], LINT)
    assert (script.read_text(), outcome.fixed, len(outcome.remaining)) == ("old\n", 0, 1)
    assert outcome.problems == {str(script): "it is read-only"}


def test_file_in_a_read_only_folder_is_left(script, monkeypatch):
    # Modes do not bind the superuser, who may be running this.
    monkeypatch.setattr(os, "access", lambda path, mode: not os.path.isdir(path))
    assert fix_paths([str(script)], LINT).problems == {str(script): "its folder is read-only"}
    assert script.read_text() == "old\n"


def test_file_saved_meanwhile_is_left(script):
    def lint(paths, project):
        found = LINT(paths, project)
        script.write_text("old  # saved by an editor\n")
        return found

    outcome = fix_paths([str(script)], lint)
    assert script.read_text() == "old  # saved by an editor\n"
    assert outcome.problems == {str(script): "it has changed since it was read"}
    assert os.listdir(script.parent) == ["a.py"]


def fix_in_child(script, preparation):
    code = (
        "import os, resource, signal, sys; from tests.fixes.test_write import LINT, fix_paths\n"
        f"{preparation}\nprint(*fix_paths(sys.argv[1:], LINT).problems.values())"
    )
    root = Path(__file__).parents[2]
    return subprocess.run(
        [sys.executable, "-B", "-c", code, script], cwd=root, capture_output=True, text=True
    )


@posix
def test_write_that_runs_out_of_room_leaves_the_old_content(script):
    result = fix_in_child(script, "resource.setrlimit(resource.RLIMIT_FSIZE, (2, 2))")
    assert result.stdout == "file too large\n"
    assert (script.read_text(), os.listdir(script.parent)) == ("old\n", ["a.py"])


@posix
def test_kill_while_writing_leaves_the_old_content(script):
    result = fix_in_child(script, "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)")
    assert (result.returncode, script.read_text()) == (-9, "old\n")


@pytest.mark.parametrize("obstacle", [None, "not asked for", "read-only"])
def test_repair_of_two_files_is_whole_or_nothing(script, obstacle):
    other = script.with_name("b.py")
    other.write_text("old\n")
    other.chmod(0o444 if obstacle == "read-only" else 0o644)

    def lint(paths, project):
        first, second = project.source(str(script)), project.source(str(other))
        return [finding(first, 0, 3, [(0, 3, "new"), (second, 0, 3, "new")])] if "old" in first.text else []

    fix_paths([str(script)] if obstacle == "not asked for" else [str(script), str(other)], lint)
    assert script.read_text() == other.read_text() == ("old\n" if obstacle else "new\n")


@posix
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_applies_the_diff(tmp_path):
    files = {
        "crlf.py": b"a\r\nold\r\nb\r\n",
        "no end.py": b"a\nold",
        "café.py": b"# coding: latin-1\nold  # \xe9\n",
        'odd\t"name".py': b"\xef\xbb\xbfold\x0c\n",
        "cr.py": b"a\rold\rb\r",
        "far apart.py": b"old\n" + b"same\n" * 5000 + b"old\nsame\nold\n" + b"same\n" * 9,
        "long run.py": b"a\n" + b"old\n" * 450 + b"b\n",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    outcome = fix_paths([str(tmp_path / name) for name in files], LINT, write=False)
    assert {name: (tmp_path / name).read_bytes() for name in files} == files
    patch = b"".join(unified_diff(change, str(tmp_path)) for change in outcome.changes)
    subprocess.run(["git", "apply"], input=patch, cwd=tmp_path, check=True, capture_output=True)
    for name, data in files.items():
        assert (tmp_path / name).read_bytes() == data.replace(b"old", b"new")
