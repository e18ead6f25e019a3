"""What running some nodes surely needs, and what it may initialize."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from scanlint.frameworks.tensorflow.graph.operations import Effect, Operation
from scanlint.frameworks.tensorflow.graph.placeholders import PLACEHOLDER
from scanlint.frameworks.tensorflow.graph.variables import Variable
from scanlint.frameworks.tensorflow.tensor import GraphTensor, tf
from scanlint.tensors import Tensor
from scanlint.tensors.graph import reach

# These become constants, and need nothing, when the operand's static shape is fully known.
SHAPE_READERS = frozenset(tf("shape shape_n size zeros_like ones_like"))
CHOICES = frozenset(tf("cond case"))


class Cuts:
    """The nodes past which a run may not have to look."""

    def __init__(self, fed: frozenset[Tensor], branches: bool = False) -> None:
        self.fed = fed
        # A write in a branch that is not taken leaves its variable alone; a read is made before the branch.
        self.branches = branches

    def __contains__(self, node: object) -> bool:
        assert isinstance(node, GraphTensor)
        if node in self.fed or node.op == "tensorflow.rank":
            return True
        if node.op in SHAPE_READERS:
            return not any(dim.open for operand in node.inputs for dim in operand.shape or ())
        return self.branches and node.frame is not None and isinstance(node, Effect)


class Needs(NamedTuple):
    placeholders: tuple[Tensor, ...]
    variables: tuple[Variable, ...]
    # None when it may be any variable.
    initializes: frozenset[Tensor] | None
    initializers: tuple[Operation, ...]


def needs_of(fetches: tuple[Tensor, ...], fed: frozenset[Tensor]) -> Needs:
    needed = reach(fetches, Cuts(fed)).surely
    placeholders = tuple(node for node in reversed(needed) if node.op == PLACEHOLDER and node not in fed)
    read = reach(fetches, Cuts(fed, branches=True)).surely
    variables = tuple(node for node in read if isinstance(node, Variable) and node not in fed)
    effects = [node for node in reach(fetches).possibly if isinstance(node, Effect)]
    initializers = tuple(node for node in effects if isinstance(node, Operation) and node.is_initializer)
    if any(map(_may_be_anything, fetches)) or any(effect.initializes is None for effect in effects):
        return Needs(placeholders, variables, None, initializers)
    written = frozenset(variable for effect in effects for variable in effect.initializes or ())
    return Needs(placeholders, variables, written, initializers)


def _may_be_anything(fetch: Tensor) -> bool:
    if fetch.alternatives:
        return any(node.opaque and not node.alternatives for node in reach([fetch]).possibly)
    return fetch.opaque or (fetch.partial and fetch.op in CHOICES)


def first_needing(fetches: Iterable[Tensor], fed: frozenset[Tensor], wanted: Tensor) -> Tensor:
    return next((fetch for fetch in fetches if wanted in reach([fetch], Cuts(fed)).surely), wanted)
