"""Events of symbolic tensors treated as plain Python or NumPy values."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from scanlint.events.base import Event

if TYPE_CHECKING:
    from scanlint.tensors import Tensor
    from scanlint.values import Value

# As an operand of the graph, as a Python condition, or as a plain value elsewhere.
Use = Literal["graph", "condition", "python"]


@dataclass(eq=False)
class TruthTaken(Event):
    tensor: Tensor
    # Whether the framework raises TypeError. Otherwise the tensor counts as true.
    refused: bool
    # Whether its entries are truth values.
    is_predicate: bool


@dataclass(eq=False)
class ItemAssigned(Event):
    tensor: Tensor


@dataclass(eq=False)
class Followed(Event):
    """An operation whose result was followed, to see what the script does with it."""

    uses: set[Use] = field(default_factory=set, init=False)


@dataclass(eq=False)
class IdentityCompared(Followed):
    """`==` or `!=` on a tensor, which asks whether the two are one object."""

    tensor: Tensor
    other: Value
    # Whether `other` is a number, or an array or list of them, so that the two are never one object.
    with_numbers: bool
    negated: bool


@dataclass(eq=False)
class ValueDemanded(Followed):
    """Python or NumPy was asked to compute with the contents of a symbolic tensor."""

    tensor: Tensor
    # A function's canonical name, or one of `len`, `number`, `index` and `iteration`.
    demand: str
    # The exception on the newest release; empty if that gives a wrong result instead.
    raises: str
    # The framework's function that takes the same arguments, with its keywords for NumPy's.
    equivalent: str = ""
    keywords: dict[str, str] = field(default_factory=dict)
    versions: frozenset[str] | None = None
