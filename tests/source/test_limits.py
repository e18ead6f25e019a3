"""What generated code brings is linted, and what lies past a limit is refused before LibCST sees it."""

import pytest

from scanlint.analysis import lint_text
from scanlint.source import limits
from scanlint.source.file import Source, SourceError

FAULT = "import theano.tensor as T\nT.dot(T.zeros((2, 3)), T.zeros((4, 5))).eval()\nif T.scalar() > 0: pass\n"

WITHIN = {
    "sum": "x = " + " + ".join(["w[1] * f(a.b, -1)"] * 1000),
    "elif": "if a == 0: b = 0\n" + "".join(f"elif a == {i}:\n    b = {i}\n" for i in range(1000)),
    "brackets": "x = " + "[" * 100 + "]" * 100,
    "blocks": "".join(" " * depth + "if a:\n" for depth in range(99)) + " " * 99 + "pass",
    "table": "x = [" + "(-1.5, 'a'),\n" * 3000 + "]",
}
PAST = {
    "sum": "x = " + "a + " * 20_000 + "a",
    "signs": "x = " + "-" * 20_000 + "a",
    "signed product": "x = " + ("a * " * 1000 + "-") * 20 + "a",
    "exponents": "x = " + ("a * " * 1000 + "1e-5 * ") * 20 + "a",
    "calls": "x = a" + ".b()" * 10_000,
    "lambdas": "x = " + "lambda a, b: " * 20_000 + "a",
    "conditional lambdas": "x = " + ("a if b else " * 1000 + "lambda: ") * 20 + "a",
    "sums in brackets": "x = " + "(" * 50 + "a" + (" + a" * 1000 + ")") * 50,
    "sum in an f-string": "x = f'{" + "a + " * 20_000 + "a}'",
    "f-strings": "x = " + "f'{" * 2000 + "a" + "}'" * 2000,
    "backticks": "x = " + "`" * 2000 + "a" + "`" * 2000,
    "brackets": "x = " + "(" * 10_000 + ")" * 10_000,
    "blocks": "".join(" " * depth + "if a:\n" for depth in range(200)) + " " * 200 + "pass",
    "elif": "if a: pass\n" + "elif a: pass\n" * 20_000,
    "table": "x = [" + "1," * limits.PUNCTUATION + "]",
    "lines": "a\n" * (limits.LINES + 1),
}


@pytest.mark.parametrize("name", WITHIN)
def test_generated_code_is_linted(name):
    expected = [finding.rule for finding in lint_text(FAULT)]
    assert expected
    assert [finding.rule for finding in lint_text(f"{WITHIN[name]}\n{FAULT}")] == expected


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit_is_refused(name):
    with pytest.raises(SourceError, match="than scanlint's limit of"):
        _ = Source.from_text(PAST[name]).tree


def test_deepest_tree_that_the_limits_allow_is_built():
    chain = "if a: pass\n" + "elif a: pass\n" * (limits.BRANCHES - 2)
    assert Source.from_text(chain + "elif " + "lambda: " * limits.OPERATORS + "a: pass").tree.body


def test_large_file_is_not_read(tmp_path):
    with open(tmp_path / "data.py", "wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    source = Source.read(tmp_path / "data.py")
    assert source.data == b""
    with pytest.raises(SourceError, match="more bytes than scanlint's limit of 5,000,000"):
        source.check()
