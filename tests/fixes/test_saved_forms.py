"""However a real program is saved, it gets the same findings and the same fixes."""

import re

import pytest

from scanlint.analysis import lint_paths
from scanlint.source.file import Source
from scanlint.source.project import Project
from tests.fixes.scripted import fix_in_memory
from tests.source.samples import notebook
from tests.support.fixtures import FIXTURES

ONE_FOR_EACH_RULE = {each.rule: each for each in FIXTURES if each.safety and each.path.is_file()}
FORMS = {
    "crlf.py": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr.py": lambda text: text.replace("\n", "\r").rstrip().encode(),
    "latin-é.py": lambda text: f"# coding: latin-1\n# é\n\f\n{text}".encode("latin-1"),
    "tabs.py": lambda text: re.sub(r"(?m)^(?: {4})+", lambda m: "\t" * (len(m[0]) // 4), text).encode(),
    "cells.ipynb": lambda text: notebook("%matplotlib inline", None, text + "0"),
}


@pytest.mark.parametrize("fixture", ONE_FOR_EACH_RULE.values(), ids=str)
def test_findings_and_fixes_are_those_of_the_clean_file(fixture):
    def lint(paths, project):
        return lint_paths(paths, fixture.targets, project=project)

    def outcome(data, name):
        source = Source.from_bytes(data, name)
        found = lint([source.path], Project({source.path: source}))
        return [(each.rule, each.message) for each in found], fix_in_memory(data, lint, name, unsafe=True)[0]

    text = fixture.path.read_text(encoding="utf-8")
    findings, fixed = outcome(text.encode(), "clean.py")
    assert fixed != text.encode()
    for name, save in FORMS.items():
        assert outcome(save(text), name) == (findings, save(fixed.decode())), name
