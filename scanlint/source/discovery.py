"""Finds the files to lint."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from scanlint.source.patterns import Patterns

__all__ = ["Excluded", "Patterns", "ancestors", "discover"]

SUFFIXES = (".py", ".pyw", ".ipynb")
SKIPPED_FOLDERS = frozenset(
    {
        *(".git", ".hg", ".svn", ".tox", ".nox", ".eggs", ".venv", ".ipynb_checkpoints"),
        *("__pycache__", "node_modules", "site-packages", "dist-packages"),
    }
)
# What a virtual environment has at its top: venv's, conda's, and that of virtualenv for Python 2.
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_OLD_ENVIRONMENT_MARKS = {"bin": "activate_this.py", "Scripts": "activate_this.py"}

# Takes an absolute path, and whether it is a folder.
Excluded = Callable[[str, bool], bool]


def discover(paths: Iterable[str], excluded: Excluded = lambda path, is_folder: False) -> list[str]:
    """Absolute paths, sorted, each file once.

    What is named is taken whatever its suffix and whatever git ignores, unless it is excluded. Links to
    folders are not followed. A folder that cannot be listed is given as a file, so reading it says why.
    """
    found: dict[str, str] = {}
    for path in map(os.path.abspath, paths):
        is_folder = os.path.isdir(path)
        if excluded(path, is_folder):
            continue
        real = os.path.realpath(path)
        for file, is_link in _walk(path, excluded) if is_folder else [(path, False)]:
            if is_link:
                found.setdefault(os.path.realpath(file), file)
            else:
                found[real + file[len(path) :]] = file
    return sorted(found.values())


def _walk(top: str, excluded: Excluded) -> Iterator[tuple[str, bool]]:
    pending = [(top, _inherited(top))]
    while pending:
        folder, ignores = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            yield folder, False
            continue
        if folder != top and _is_environment(folder, entries):
            continue
        if ".git" in entries:
            ignores = _read(folder, ".git/info/exclude")
        if ".gitignore" in entries:
            ignores = _read(folder, ".gitignore") + ignores
        for name in sorted(entries):
            entry = entries[name]
            is_folder = entry.is_dir(follow_symlinks=False)
            if name in SKIPPED_FOLDERS if is_folder else not _is_program(entry):
                continue
            if _is_ignored(ignores, entry.path, is_folder) or excluded(entry.path, is_folder):
                continue
            if is_folder:
                pending.append((entry.path, ignores))
            else:
                yield entry.path, entry.is_symlink()


def _is_program(entry: os.DirEntry[str]) -> bool:
    # macOS keeps the metadata of `x.py` in a binary `._x.py`.
    if not entry.name.lower().endswith(SUFFIXES) or entry.name.startswith("._"):
        return False
    return os.path.isfile(entry.path) if entry.is_symlink() else entry.is_file()


def _is_environment(folder: str, entries: dict[str, os.DirEntry[str]]) -> bool:
    return any(mark in entries for mark in _ENVIRONMENT_MARKS) or any(
        name in entries and os.path.exists(os.path.join(folder, name, mark))
        for name, mark in _OLD_ENVIRONMENT_MARKS.items()
    )


def _is_ignored(ignores: Sequence[Patterns], path: str, is_folder: bool) -> bool:
    """The innermost file that speaks decides."""
    for rules in ignores:
        verdict = rules.verdict(path, is_folder)
        if verdict is not None:
            return verdict
    return False


def _inherited(top: str) -> list[Patterns]:
    """The ignore files above a folder, innermost first, if it lies within a repository."""
    above: list[str] = []
    for folder in ancestors(top):
        above.append(folder)
        if os.path.exists(os.path.join(folder, ".git")):
            ignores = [rules for each in above[1:] for rules in _read(each, ".gitignore")]
            return ignores + _read(folder, ".git/info/exclude")
    return []


def _read(folder: str, name: str) -> list[Patterns]:
    try:
        with open(os.path.join(folder, name), encoding="utf-8-sig", errors="surrogateescape") as file:
            return [Patterns(folder, file.read().split("\n"))]
    except OSError:
        return []


def ancestors(folder: str) -> Iterator[str]:
    """A folder and each one above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)
