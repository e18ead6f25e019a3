"""Files as people save them are read alike, and the others are refused with the cause."""

import json
import subprocess
import sys

import pytest

from scanlint.source import nodes
from scanlint.source.codec import decode, encode
from scanlint.source.file import Source, SourceError
from tests.source.oracle import ours
from tests.source.samples import PYTHON2, PYTHON3

CLEAN = "# coding: {}\nif a:\n    s = 'é'; target\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.format("utf-8").encode(),
        CLEAN.format("utf-8").encode("utf-8-sig"),
        CLEAN.format("latin-1").encode("latin-1"),
        CLEAN.format("cp1252").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.format("latin-1").replace("\n", "\r").encode("latin-1"),
        CLEAN.format("utf-8").replace("if", "\fif").rstrip().encode(),
    ],
)
def test_saved_form_changes_nothing(data):
    source = Source.from_bytes(data, "café.py")
    assignment, target = source.tree.body[0].body
    assert assignment.value.value == "é"
    assert source.span(target.start, target.end)[3:] == (3, 14, 3, 20, None)
    assert source.line(3) == "    s = 'é'; target"


@pytest.mark.parametrize(
    ("data", "line", "words"),
    [
        (b"a\nb\nc = '\xe9'\n", 3, "byte 0xe9 is not valid utf-8"),
        (b"\xef\xbb\xbfa\nb\n\xe9\n", 3, "byte 0xe9 is not valid utf-8"),
        (b"# \xe9\n", 1, "encoding declaration"),
        (b"# coding: uft-8\n", 1, "unknown encoding: uft-8"),
        (b"# coding: hex\n", 1, "not a text encoding"),
        ("a = 1".encode("utf-16"), 1, "UTF-16"),
    ],
)
def test_undecodable_file_names_the_cause(data, line, words):
    source = Source.from_bytes(data, "a.py")
    with pytest.raises(SourceError, match=words) as caught:
        source.check()
    assert source.error_span(caught.value).line == line


def test_missing_file_names_the_cause(tmp_path):
    with pytest.raises(SourceError, match="cannot be read: no such file"):
        _ = Source.read(tmp_path / "gone.py").tree


@pytest.mark.parametrize("text", ["", "\n", "# only a comment", '"""Only a docstring."""'])
def test_empty_file(text):
    assert Source.from_text(text).tree.body == ()


def test_check_takes_the_full_path_when_in_doubt():
    Source.from_text("True = 1\n").check()
    Source.from_text("type A = int\n").check()
    with pytest.raises(SourceError, match="expected ':'"):
        Source.from_text("if a\n  b\n").check()


def test_reading_and_checking_do_not_import_libcst(tmp_path):
    (tmp_path / "plain.py").write_text("print('a')\n" * 10_000)
    script = (
        "import sys; from scanlint.source.project import Project\n"
        "Project().source('plain.py').check(); sys.exit('libcst' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("text", [PYTHON2, PYTHON3, "x = 1e999, '\\ud800'" + "+a" * 1000], ids=range(3))
def test_encoded_tree_comes_back_whole(text):
    source, copy = Source.from_text(text), Source.from_text(text)
    copy.tree = decode(encode(source.tree))
    assert ours(copy) == ours(source)
    for before, after in zip(nodes.walk(source.tree), nodes.walk(copy.tree), strict=True):
        for field in before.__match_args__:
            old, new = getattr(before, field), getattr(after, field)
            assert type(old) is type(new)
            if isinstance(old, nodes.Scope):
                assert all(getattr(old, name) == getattr(new, name) for name in old.__match_args__)
            elif not isinstance(old, (tuple, nodes.Node)):
                assert old == new


@pytest.mark.parametrize("rows", [None, [], [None], [[0, 1, 999]], [["a"]], {"a": 1}, [[0, 1, 0]]])
def test_damaged_encoding_is_refused(rows):
    with pytest.raises(ValueError):
        decode(json.dumps(rows))
