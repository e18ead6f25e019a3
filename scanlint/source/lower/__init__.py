"""From text, through LibCST's tree, to the compact tree of `nodes`."""

from __future__ import annotations

import re
from typing import Literal

from scanlint.source import nodes
from scanlint.source.lower.statements import Statements
from scanlint.source.scopes import ScopeFacts


def lower(text: str) -> nodes.Module:
    lowering = Statements(text, ScopeFacts())
    body = lowering.block(lowering.parsed.module.body)
    futures = frozenset(
        imported.name
        for statement in body
        if isinstance(statement, nodes.Import) and statement.module == "__future__"
        for imported in statement.names
    )
    if lowering.prints_with_keywords and "print_function" not in futures:
        lowering.demands.add(3)
    return nodes.Module(0, len(text), body, lowering.scope.close(), _dialect(text, lowering.demands), futures)


def _dialect(text: str, demands: set[int]) -> Literal[2, 3] | None:
    if not demands and (shebang := re.match(r"#![^\r\n]*\bpython([23])", text)):
        demands = {int(shebang[1])}
    # Some forms of Python 2, such as `print >>f, x`, also parse in Python 3. None of 3's parses in 2.
    return 3 if 3 in demands else 2 if demands else None
