"""Limits on input, checked before LibCST can overflow its stack or take quadratic time."""

from __future__ import annotations

import re

from scanlint.source.errors import SourceError

FILE_BYTES = 5_000_000
NOTEBOOK_BYTES = 100_000_000
BRACKET_DEPTH = 100
BLOCK_DEPTH = 100
BRANCHES = 1_500
OPERATORS = 1_500
LITERAL_DEPTH = 10

# A shorter line cannot pass a limit.
SHORT_LINE = 200

_LINK = r"[][(){},;]|\*\*|//|<<|>>|[-+*/%@&|^~]|\.(?!\d)|\b(?:and|or|not|if|for|lambda|await)\b"


def refuse(what: str, limit: int, offset: int = 0) -> SourceError:
    return SourceError(f"{what} than scanlint's limit of {limit:,}", offset)


def check_line(code: str, offset: int) -> None:
    """Bound the depth of the tree that one logical line gives."""
    # For each open bracket: the operators of the current item, its deepest operand, and the deepest item.
    outer: list[tuple[int, int, int]] = []
    chain = operand = deepest = 0
    for match in re.finditer(_LINK, code):
        token = match[0]
        if token in "([{":
            outer.append((chain + 1, operand, deepest))
            chain = operand = deepest = 0
            if len(outer) > BRACKET_DEPTH:
                raise refuse("brackets nest deeper", BRACKET_DEPTH, offset + match.start())
        elif token in ")]}" and outer:
            inner = max(deepest, chain + operand)
            chain, operand, deepest = outer.pop()
            operand = max(operand, inner)
        elif token in ",;":
            deepest = max(deepest, chain + operand)
            chain = operand = 0
        else:
            chain += 1
        if chain + operand > OPERATORS:
            raise refuse("an expression chains more operators", OPERATORS, offset + match.start())
