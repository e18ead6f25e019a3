"""Reduces each logical line to its shape, in which every name, dotted name and literal is `x`.

`h = T.dot(x, self.W)` and `n = max(n, 1)` have one shape, so LibCST need parse only one of them.
Lowering reads the real words from the text.
"""

from __future__ import annotations

import keyword
import re

from scanlint.source.lines import Line

_KEYWORDS = "|".join(word for word in keyword.kwlist if word.islower())
# Any character beyond ASCII may be part of a name here. Lowering checks those that are.
_LETTER = r"[^\x00-/:-@\[-^`{-\x7f]"
_INITIAL = r"[^\x00-@\[-^`{-\x7f]"
_NAME = rf"(?={_INITIAL})(?!(?:{_KEYWORDS})(?!{_LETTER})){_LETTER}+"
_STRINGS = r'" *"(?:[ \t\f]*" *")*'
_DIGITS = r"\d[\d_]*"
_NUMBER = rf"0[xXoObB][\da-fA-F_]+|(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?{_DIGITS})?[jJ]?"
_SOFT_KEYWORD = r"match\b.*:[ \t\f]*$|type[ \t\f]+\w+[ \t\f]*[=[]"

# The next atom, from a place where no keyword comes first. The group that matches tells its kind.
ATOM = re.compile(rf"({_INITIAL}{_LETTER}*(?:\.{_INITIAL}{_LETTER}*)*)|({_STRINGS})|({_NUMBER})", re.ASCII)
NAME, STRINGS = 1, 2

_ANY_ATOM = re.compile(
    rf"(?<!{_LETTER})(?:(?!^(?:{_SOFT_KEYWORD})){_NAME}(?:\.{_NAME})*|{_NUMBER})|{_STRINGS}",
    re.ASCII | re.MULTILINE,
)
# Python refuses these, but `str.split` or LibCST would not.
_STRAY = re.compile(r"[\\\0\v\x1c-\x1f]")


def shapes(code: str, lines: list[Line]) -> list[str]:
    if not lines:
        return []
    written = "\n".join([code[start:end] for start, _, end in lines])
    found = [" ".join(line.split()) for line in _STRAY.sub("?", _ANY_ATOM.sub(" x ", written)).split("\n")]
    if "\nmatch" in "\n" + "\n".join(found):
        _restore_cases(code, lines, found)
    return found


def _restore_cases(code: str, lines: list[Line], found: list[str]) -> None:
    """A pattern's shape is `x` whatever it is: its captures are read from the text."""
    matches: list[int] = []
    for index, (start, depth, _) in enumerate(lines):
        while matches and depth <= matches[-1]:
            matches.pop()
        if matches and depth == matches[-1] + 1 and code.startswith("case", start):
            found[index] = "case x " + found[index][pattern_end(found[index], 0) :]
        elif found[index].startswith("match"):
            matches.append(depth)


def pattern_end(code: str, start: int) -> int:
    """Where the guard or the colon of a `case` begins."""
    depth = 0
    for mark in re.compile(r"[][(){}:]|\bif\b").finditer(code, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if not depth and mark[0] in (":", "if"):
            return mark.start()
    return len(code)
