"""Finds the operator between two operands, past their parentheses and comments."""

from __future__ import annotations

import re

from scanlint.api import Edit, Site, nodes

# The text between two operands, up to the operator.
BEFORE_OPERATOR = re.compile(r"(?:[\s)\\]|#[^\r\n]*)*")
OPERATOR = re.compile(r"(?:and|or|if|else|[-+*/%&|^<>=!]+)[ \t]*")


def replace_operator(site: Site, after: nodes.Node, text: str) -> list[Edit]:
    """Put `text` in place of the operator that follows an operand, and of the spaces around it."""
    source = site.source.text
    closing = BEFORE_OPERATOR.match(source, after.end)
    operator = closing and OPERATOR.match(source, closing.end())
    assert closing
    assert operator
    before = closing[0].rstrip(" \t")
    start = operator.start() if before.endswith(("\n", "\r")) else after.end + len(before)
    return [
        Edit(site.source, start, operator.end(), text.rstrip() if source[operator.end()] in "\r\n" else text)
    ]
