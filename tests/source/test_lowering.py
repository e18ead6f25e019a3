"""Python 3 is lowered as `nodes` documents, with exact offsets."""

from pathlib import Path

import pytest

from scanlint.source import nodes
from scanlint.source.file import Source, SourceError
from tests.source.oracle import ours, theirs
from tests.source.samples import PYTHON3


def tree(text):
    return Source.from_text(text).tree


def written(text, node):
    return text[node.start : node.end]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_form_has_the_offsets_and_values_of_the_standard_parser(ending):
    text = PYTHON3.replace("\n", ending)
    assert ours(Source.from_text(text)) == theirs(text)


def test_own_source_agrees_with_the_standard_parser():
    paths = sorted(Path(nodes.__file__).parent.glob("*.py"))
    assert len(paths) > 10
    for source in map(Source.read, paths):
        assert ours(source) == theirs(source.text), source.path


def test_boolean_and_with_ranges():
    text = "with (a) as b, c:\n    (x or y) and z\n"
    (outer,) = tree(text).body
    (inner,) = outer.body
    value = inner.body[0].value
    assert (written(text, outer.target), written(text, inner.manager)) == ("b", "c")
    assert (written(text, value), written(text, value.left)) == ("(x or y) and z", "x or y")


def test_formatted_string_keeps_text_and_expressions():
    text = 'name = f"layer_{i + 1}/{{{d["k"]}}}" f"{x:0{w}}"'
    parts = tree(text).body[0].value.parts
    assert [part.value if isinstance(part, nodes.Constant) else written(text, part) for part in parts] == [
        *("layer_", "i + 1", "/{", 'd["k"]', "}", "x", "w")
    ]
    assert [isinstance(part, nodes.Opaque) for part in parts] == [False] * 5 + [True] * 2


def test_match_is_a_chain_of_unknown_tests():
    text = "match p:\n  case P(x=a, y=[b, *_]) if a > lim: f()\n  case m.K | None as c: g()\nmatch = 1\n"
    module = tree(text)
    first = module.body[0]
    assert module.scope.bound == {"a", "b", "c", "match"}
    assert module.scope.read == {"p", "a", "lim", "f", "g"}
    assert isinstance(first.test, nodes.Opaque)
    assert written(text, first.otherwise[0].body[-1]) == "g()"


def test_type_parameters_are_passed_over():
    text = "type Pair[T: int, *U] = tuple[T, T]\ndef f[T](a): return type(a).b\n"
    alias, function = tree(text).body
    assert (alias.targets[0].id, function.parameters[0].name) == ("Pair", "a")
    assert written(text, function.body[0].value) == "type(a).b"


def test_scope_facts():
    text = """
def f(a, b=default):
    global g
    import m, m
    once = [item for item in a]
    b = g = 1
    for i in a:
        table[i][0] = self.count = 2
    def inner():
        nonlocal once
        once = self.rows[0].append(seen.add(free))
        yield
"""
    module = tree(text)
    scope = module.body[0].scope
    assert scope.bound == {"a", "b", "m", "once", "i", "inner"}
    assert scope.rebound == {"b", "i"}
    assert scope.read == {"a", "item", "table", "i", "self", "seen", "free"}
    assert scope.changes == {"g", "table", ".count", "once", ".rows", "seen"}
    assert (scope.declared_global, scope.is_generator) == ({"g"}, False)
    inner = module.body[0].body[-1].scope
    assert (inner.bound, inner.declared_nonlocal, inner.is_generator) == (set(), {"once"}, True)
    assert (module.scope.bound, module.scope.read - scope.read) == ({"f"}, {"default"})


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a = 1\nb = f(2,\nc = 3\n", 2, "`(` is never closed"),
        ("a = [1,\n 2)]\n", 2, "`)` has no partner"),
        ("a = 1\nb = 'text\n", 2, "string is never closed"),
        ("if a:\n    b\n  c\n", 3, "matches no outer block"),
        ("print 'a'\n\n# note\nif a\n    b\n", 4, "expected ':'"),
        ("x = 1\ndef f():\nreturn 1\n", 3, "expected an indented block"),
        ("x = 1\ny = args.lambda\n", 2, "invalid syntax"),
        ("x = 1\n'a' = 2\n", 2, "cannot be assigned"),
        ("x = 1\nf(a.b=2)\n", 2, "without dots"),
        ("x = 1\nf(a=1,\n  a=2)\n", 3, "`a` is repeated"),
        ("x = 1\ndef f(a, a): pass\n", 2, "`a` is repeated"),
        ("x = 1\ny = \u201ca\u201d\n", 2, "U+201C"),
        ("x = 1\ny = 089\n", 2, "not a valid number"),
        ("x = 1\ny = f'{a b}'\n", 2, "invalid syntax"),
        ("from __future__ import print_function\nprint 'a'\n", 2, "print"),
        ("x = 1\nfrom __future__ import division\n", 2, "before all other code"),
        ("x = 1\n  y = 2\n", 2, "unexpected indent"),
        ("\n  y = 2\n", 2, "unexpected indent"),
        ("if a:\n    if b: c\n    d\n    else: e\n", 4, "invalid syntax"),
        ("if a:\n    @b\ndef c(): pass\n", 3, "unindent"),
        ("if a:\n    return 1\n", 2, "outside a function"),
        ("def f():\n    class A: return\n", 2, "outside a function"),
        ("x = 1\ny = yield\n", 2, "outside a function"),
        ("for a in b: pass\nelse: break\n", 2, "outside a loop"),
        ("while a:\n    def f(): continue\n", 2, "outside a loop"),
        ("a = f'{b}'\nprint a\n", 2, "only Python 3 accepts `a = f'{b}'`"),
        ("print a\nprint(b, end='')\n", 1, "only Python 3 accepts `print(b, end='')`"),
        ("a = 0755\n*b, c = d\n", 1, "only Python 3 accepts `*b, c = d`"),
        ("def f(a: int):\n    return ur'a'\n", 2, "only Python 2 accepts this"),
    ],
)
@pytest.mark.parametrize("read", [Source.check, lambda source: source.tree], ids=["checked", "parsed"])
def test_syntax_error_names_cause_and_line(text, line, words, read):
    source = Source.from_text(text)
    with pytest.raises(SourceError) as caught:
        read(source)
    assert words in caught.value.message
    assert source.error_span(caught.value).line == line
