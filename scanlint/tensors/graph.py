"""Questions about what tensors depend on."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import NamedTuple

from scanlint.tensors.tensor import Tensor


class Reach(NamedTuple):
    # Surely needed, the roots and the cuts included, in a stable order.
    surely: dict[Tensor, None]
    # Needed on some path; it includes `surely`.
    possibly: dict[Tensor, None]
    # Whether nothing outside `possibly` can be needed.
    complete: bool


def reach(roots: Iterable[Tensor], cuts: Container[Tensor] = ()) -> Reach:
    """What the roots depend on, looking no further than the cuts."""
    surely = _closure(list(roots), cuts, alternatives=False)
    branched = any(tensor.alternatives for tensor in surely)
    possibly = _closure(list(surely), cuts, alternatives=True) if branched else surely
    complete = all(not tensor.partial or tensor.alternatives or tensor in cuts for tensor in possibly)
    return Reach(surely, possibly, complete)


def _closure(pending: list[Tensor], cuts: Container[Tensor], alternatives: bool) -> dict[Tensor, None]:
    found: dict[Tensor, None] = {}
    while pending:
        tensor = pending.pop()
        if tensor not in found:
            found[tensor] = None
            if tensor not in cuts:
                pending.extend(tensor.inputs)
                if alternatives:
                    pending.extend(tensor.alternatives)
    return found
