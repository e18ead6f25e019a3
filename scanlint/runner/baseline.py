"""The baseline: findings that a project has accepted for now."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scanlint.diagnostics import Diagnostic
from scanlint.report.identity import code_of
from scanlint.runner.atomic import write_whole
from scanlint.settings.errors import SettingsError
from scanlint.settings.files import read_text
from scanlint.source.project import Project

VERSION = 1


class Entry(NamedTuple):
    # From the baseline's folder, with forward slashes.
    path: str
    rule: str
    code: str


def entry_of(finding: Diagnostic, project: Project, baseline: str) -> Entry:
    return Entry(_relative(finding.span.path, baseline), finding.rule, code_of(finding, project))


def read_baseline(path: str) -> Counter[Entry]:
    if not os.path.exists(path):
        raise SettingsError(f"{path}: there is no such baseline; --write-baseline makes one")
    entries: Counter[Entry] = Counter()
    try:
        document = json.loads(read_text(path))
        if document["version"] != VERSION:
            raise SettingsError(
                f"{path}: is a baseline of format {document['version']!r}, and this scanlint reads format {VERSION}"
            )
        for item in document["findings"]:
            entry = Entry(item["path"], item["rule"], item["code"])
            if not all(isinstance(field, str) for field in entry) or type(item["count"]) is not int:
                raise TypeError
            entries[entry] += item["count"]
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{path}: is not valid JSON: {error}") from error
    except (KeyError, TypeError) as error:
        raise SettingsError(
            f"{path}: is not a scanlint baseline, which has a `version` and a list of `findings`, "
            "each with a `path`, a `rule`, its `code` and a `count`"
        ) from error
    return entries


def write_baseline(
    path: str, findings: Sequence[Diagnostic], linted: Sequence[str], project: Project
) -> None:
    """The entries of files that were not linted are kept. A file that is not a baseline is not replaced."""
    entries = Counter(entry_of(finding, project, path) for finding in findings)
    if os.path.exists(path) and not os.path.isfile(path):
        raise SettingsError(f"{path}: is not a regular file")
    if os.path.exists(path) and os.path.getsize(path):
        renewed = {_relative(each, path) for each in linted}
        for entry, count in read_baseline(path).items():
            if entry.path not in renewed and os.path.exists(os.path.join(os.path.dirname(path), entry.path)):
                entries[entry] = count
    rows = [
        f"\n    {json.dumps({**entry._asdict(), 'count': count})}" for entry, count in sorted(entries.items())
    ]
    text = f'{{\n  "version": {VERSION},\n  "findings": [{",".join(rows)}\n  ]\n}}\n'
    try:
        write_whole(os.path.realpath(path), text.encode())
    except OSError as error:
        raise SettingsError(f"{path}: cannot be written: {(error.strerror or str(error)).lower()}") from error


def _relative(path: str, baseline: str) -> str:
    return os.path.relpath(path, os.path.dirname(baseline)).replace(os.sep, "/")
