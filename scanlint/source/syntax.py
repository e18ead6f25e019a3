"""Parsing a text, or only checking that some Python accepts it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scanlint.source.builtin import compiles
from scanlint.source.errors import SourceError
from scanlint.source.headroom import headroom

if TYPE_CHECKING:
    from scanlint.source import nodes


def parse(text: str, is_one_unit: bool = True) -> nodes.Module:
    """Python compiles a file as one unit, and IPython a cell statement by statement."""
    try:
        with headroom():
            from scanlint.source.lower import lower

            return lower(text, is_one_unit)
    except MemoryError as error:
        raise SourceError("there is not enough memory to parse this file") from error


def fault_in(text: str) -> SourceError | None:
    try:
        if not compiles(text):
            parse(text, is_one_unit=False)
    except SourceError as error:
        return error
    return None
