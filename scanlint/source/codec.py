"""A lowered tree as JSON, for a cache or another process. It is data alone, so decoding runs nothing."""

from __future__ import annotations

import json
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any

from scanlint.source import nodes
from scanlint.source.headroom import headroom

# The tree is a flat list of rows, children first, so that its depth means nothing to the JSON library.
# A row is a kind and its fields. In place of children, a field says how many to take off the stack.
_ONE, _MANY, _WORDS, _SET = range(4)
_KINDS = [
    kind for kind in vars(nodes).values() if isinstance(kind, type) and kind.__module__ == nodes.__name__
]


def _form(annotation: str) -> int | None:
    if annotation == "tuple[str, ...]":
        return _WORDS
    if annotation.startswith("frozenset"):
        return _SET
    if annotation.startswith(("tuple", "Block")):
        return _MANY
    return _ONE if annotation.removesuffix(" | None") in ("Node", "Name", "Scope") else None


@cache
def _layouts() -> list[tuple[Any, list[tuple[int, int]]]]:
    """For each kind, the fields that are not plain JSON values, last first."""
    forms = [[(i, _form(str(field.type))) for i, field in enumerate(fields(kind))] for kind in _KINDS]
    return [
        (kind, [(index, form) for index, form in reversed(each) if form is not None])
        for kind, each in zip(_KINDS, forms, strict=True)
    ]


def encode(tree: nodes.Module) -> str:
    layouts = {
        kind: (number, attrgetter(*kind.__match_args__), special[::-1])
        for number, (kind, special) in enumerate(_layouts())
    }
    rows: list[list[Any] | None] = []
    pending: list[Any] = [tree]
    with headroom():
        while pending:
            node = pending.pop()
            if node is None:
                rows.append(None)
                continue
            number, values, special = layouts[type(node)]
            row: list[Any] = [*values(node), number]
            for index, form in special:
                if form == _ONE:
                    pending.append(row[index])
                    row[index] = 1
                elif form == _MANY:
                    pending += row[index]
                    row[index] = len(row[index])
                elif form == _SET:
                    row[index] = sorted(row[index])
            rows.append(row)
        return json.dumps(rows[::-1], separators=(",", ":"), check_circular=False)


def decode(text: str) -> nodes.Module:
    """Raises `ValueError` if the text is not an encoded tree."""
    with headroom():
        try:
            (tree,) = _build(json.loads(text))
        except (TypeError, LookupError, AttributeError, RecursionError) as error:
            raise ValueError("not an encoded tree") from error
    if not isinstance(tree, nodes.Module):
        raise ValueError("not an encoded module")
    return tree


def _build(rows: Any) -> list[Any]:
    layouts = _layouts()
    stack: list[Any] = []
    for row in rows:
        if row is None:
            stack.append(None)
            continue
        kind, special = layouts[row.pop()]
        for index, form in special:
            if form == _ONE:
                row[index] = stack.pop()
            elif form == _MANY:
                first = len(stack) - row[index]
                row[index] = tuple(stack[first:])
                del stack[first:]
            else:
                row[index] = frozenset(row[index]) if form == _SET else tuple(row[index])
        stack.append(kind(*row))
    return stack
