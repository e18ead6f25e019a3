"""Limits on input, checked before LibCST can overflow its stack or use up time or memory."""

from __future__ import annotations

import re

from scanlint.source.errors import SourceError

FILE_BYTES = 5_000_000
NOTEBOOK_BYTES = 100_000_000
LINES = 200_000
BLOCK_DEPTH = 99
BRANCHES = 1_500
BRACKET_DEPTH = 100
OPERATORS = 1_500
# Operators, brackets and commas in one logical line.
PUNCTUATION = 200_000
LITERAL_DEPTH = 10

# A line with fewer characters than this, spaces aside, cannot pass a limit.
SHORT_LINE = 2 * BRACKET_DEPTH

# How tightly a token binds. `for` and `lambda` nest across commas, so they rank with them.
_ITEM, _LOGIC, _SUM, _TERM = range(4)
_LEVELS = {
    **dict.fromkeys((",", ";", "for", "lambda"), _ITEM),
    **dict.fromkeys(("and", "or", "not", "if"), _LOGIC),
    **dict.fromkeys(("+", "-", "|", "^", "&", "<<", ">>"), _SUM),
}
_TOKEN = r"\*\*|//|<<|>>|[][(){},;:=<>+*/%@&|^~-]|\.(?!\d)|\b(?:and|or|not|if|for|lambda|await)\b"


def refuse(what: str, limit: int, offset: int = 0) -> SourceError:
    return SourceError(f"{what} than scanlint's limit of {limit:,}", offset)


class _Depth:
    """An upper bound on the depth of the tree within one pair of brackets."""

    def __init__(self) -> None:
        # For each level: the operators in its current chain, and the deepest operand that is complete.
        self.chained = [0, 0, 0, 0]
        self.deepest = [0, 0, 0, 0]

    def close(self, level: int) -> None:
        """End the chains that bind tighter than a level."""
        for inner in range(_TERM, level, -1):
            depth = self.chained[inner] + self.deepest[inner]
            self.deepest[inner - 1] = max(self.deepest[inner - 1], depth)
            self.chained[inner] = self.deepest[inner] = 0

    def total(self) -> int:
        self.close(_ITEM)
        return self.chained[_ITEM] + self.deepest[_ITEM]


def _is_sign(previous: str, between: str) -> bool:
    """Whether a `+` or `-` may belong to an operand or an exponent, and so leaves a product unbroken."""
    if between.strip():
        return between[-1] in "eE" and between[-2:-1] in "0123456789."
    return previous not in (")", "]", "}")


def check_line(code: str, offset: int) -> None:
    opened = [_Depth()]
    previous, previous_end = "", 0
    for count, match in enumerate(re.finditer(_TOKEN, code)):
        token, depth = match[0], opened[-1]
        if count >= PUNCTUATION:
            raise refuse("a statement has more operators, brackets and commas", PUNCTUATION, offset)
        if token in "([{":
            depth.chained[_TERM] += 1
            opened.append(_Depth())
            if len(opened) > BRACKET_DEPTH + 1:
                raise refuse("brackets nest deeper", BRACKET_DEPTH, offset + match.start())
        elif token in ")]}":
            if len(opened) > 1:
                inner = opened.pop().total()
                opened[-1].deepest[_TERM] = max(opened[-1].deepest[_TERM], inner)
        elif token in "+-" and _is_sign(previous, code[previous_end : match.start()]):
            depth.chained[_TERM] += 1
        elif token not in ":=<>":
            level = _LEVELS.get(token, _TERM)
            if token == "lambda":
                depth.chained[_ITEM] += depth.chained[_LOGIC]
            depth.close(level)
            depth.chained[level] += token not in ",;"
        previous, previous_end = token, match.end()
    if max(depth.total() for depth in opened) > OPERATORS:
        raise refuse("an expression chains more operators", OPERATORS, offset)
