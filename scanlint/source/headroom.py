"""Runtime settings for building a large, deep tree."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from scanlint.source import limits

_FRAMES = 4 * (limits.OPERATORS + limits.BRANCHES)


@contextmanager
def headroom() -> Iterator[None]:
    """Allow the recursion that the limits allow, and pause the collector: trees have no cycles to find."""
    collecting, frames = gc.isenabled(), sys.getrecursionlimit()
    gc.disable()
    sys.setrecursionlimit(frames + _FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
        if collecting:
            gc.enable()
