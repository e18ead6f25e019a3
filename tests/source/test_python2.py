"""Python 2 is read in place: masking moves nothing."""

from random import Random

import pytest

from scanlint.source import nodes
from scanlint.source.file import Source, SourceError
from scanlint.source.skeleton import Skeleton
from tests.source.samples import PYTHON2, PYTHON3, spoil


def outline(node):
    if isinstance(node, tuple):
        return [outline(item) for item in node]
    if not isinstance(node, nodes.Node):
        return None if isinstance(node, nodes.Scope) else node
    return type(node).__name__, [outline(getattr(node, field)) for field in node.__match_args__[2:]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("print 'a', f(b),", "print('a', f(b))"),
        ("if a: print'a'; print[1]", "if a: print('a'); print([1])"),
        ("print >>f, -x", "print(-x, file=f)"),
        ("print 1; print (a + b) * c; print (a, b)", "print(1); print((a + b) * c); print(a, b)"),
        ("exec code in a, b", "exec(code, a, b)"),
        ("x = 0755, 10L, 0xFl, 0L, 1e-07, 0.05, 007.5", "x = 493, 10, 15, 0, 1e-7, .05, 7.5"),
        ("a <> ur'\\d'", "a != r'\\d'"),
        ("try: a\nexcept (A, B), e: b", "try: a\nexcept (A, B) as e: b"),
        ("[x for x in 1, (2) if x]", "[x for x in (1, 2) if x]"),
        ("[f for f in lambda: 1, g]", "[f for f in (lambda: 1, g)]"),
        ("if a:\n\tprint b\n        c\n", "if a:\n  print(b)\n  c\n"),
    ],
)
def test_form_is_lowered_as_its_modern_twin(old, new):
    tree = Source.from_text(old).tree
    assert tree.python == 2
    assert outline(tree.body) == outline(Source.from_text(new).tree.body)


def test_forms_without_a_twin():
    text = "def f(a, (b, (c, d))=p):\n  `g(b)`\n  raise E, m, t\nTrue = async = 1\n"
    function, assignment = Source.from_text(text).tree.body
    parameter = function.parameters[1]
    assert text[parameter.pattern.start : parameter.pattern.end] == "(b, (c, d))"
    assert (parameter.default.id, function.scope.bound) == ("p", {"a", "b", "c", "d", parameter.name})
    quoted, raised = function.body
    assert text[quoted.start : quoted.end] == "`g(b)`"
    assert isinstance(quoted.value.parts[0], nodes.Call)
    assert [part.id for part in raised.parts] == ["E", "m", "t"]
    assert [target.id for target in assignment.targets] == ["True", "async"]


@pytest.mark.parametrize(
    ("text", "python"),
    [
        ("print(a / b)", None),
        ("s = 'print x <> `y` 0755L'  # print x", None),
        ("async = 1", None),
        ("from __future__ import print_function\nprint(a, end='')", None),
        ("#!/usr/bin/env python\nx = 1", None),
        ("#!/usr/bin/python2.7\nx = 1", 2),
        ("#!/usr/bin/env python3\nx = 1", 3),
        ("#!/usr/bin/env python3\nprint x", 2),
        ("print(a, end='')", 3),
        ("f(a, *b, k=1)", None),
        ("f(*b, a)", 3),
        ("print >>f, a @ b", 3),
        ("print -a @ b", 3),
        ("try: a @ b\nexcept A, B: pass", 3),
        ("a @ b", 3),
        ("a, *b = c", 3),
        ("def f(a: int): pass", 3),
        ("f'{a}'", 3),
    ],
)
def test_dialect_is_given_only_on_proof(text, python):
    assert Source.from_text(text).tree.python == python


def check_positions(text):
    assert len(Skeleton(text).masked.code) == len(text)
    for node in nodes.walk(Source.from_text(text).tree):
        if isinstance(node, nodes.Name):
            assert text[node.start : node.end] == node.id
        elif isinstance(node, nodes.Attribute):
            assert text[: node.end].endswith(node.name)
        if not isinstance(node, nodes.Parameter):
            assert all(node.start <= part.start <= part.end <= node.end for part in nodes.children(node))


@pytest.mark.parametrize("sample", [PYTHON2, PYTHON3], ids=["2", "3"])
def test_spoilt_text_keeps_every_position_or_is_refused(sample):
    check_positions(sample)
    random, read = Random(1), 0
    for _ in range(600):
        text = spoil(sample, random)
        try:
            check_positions(text)
            read += 1
        except SourceError as error:
            assert 0 <= error.offset <= len(text)
    assert read > 30


@pytest.mark.parametrize("text", ["` a\nb`", "x = `\nf(`y`) + 1`\n"])
def test_crash_found_by_fuzzing(text):
    with pytest.raises(SourceError):
        _ = Source.from_text(text).tree
