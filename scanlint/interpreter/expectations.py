"""Which errors the code around a fault expects."""

from __future__ import annotations

import re
from functools import cache

from scanlint.source import nodes

EXPECTED = frozenset({"*"})
EXPECTING = re.compile(
    r"raises|assert.*(error|fail|exception)|expect.*(error|fail)|xfail|suppress", re.IGNORECASE
)


def _name(node: nodes.Node) -> str:
    return nodes.last_name(node.function if type(node) is nodes.Call else node)


@cache
def _is_expecting(name: str) -> bool:
    return EXPECTING.search(name) is not None


def expects_error(node: nodes.Node) -> bool:
    """Whether a manager, decorator or function is named like `assertRaises`."""
    return _is_expecting(_name(node))


def exception_names(handler: nodes.Handler) -> set[str]:
    written = handler.exceptions
    if written is None:
        return {"Exception"}
    return {
        _name(item) or "Exception"
        for item in (written.items if isinstance(written, nodes.Display) else [written])
    }


def only_raises_again(handler: nodes.Handler) -> bool:
    branches = any(isinstance(statement, nodes.If) for statement in handler.body)
    last = handler.body[-1] if handler.body else None
    return isinstance(last, nodes.Raise) and not last.parts and not branches
