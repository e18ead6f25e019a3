"""Events of TensorFlow's tensor ops."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from scanlint.events.base import Event
from scanlint.tensors import Conflict

if TYPE_CHECKING:
    from scanlint.source.site import Site
    from scanlint.tensors import Tensor

__all__ = ["CrossEntropyBuilt", "Cut", "NoneInShape", "OuterDifferenceReduced", "Packing", "ShapeHole"]


class Packing(NamedTuple):
    """How `concat` or `stack` put a tensor together."""

    # Not negative if the rank is known. It counts the result's axes.
    axis: int | None
    parts: tuple[Tensor, ...]
    stacked: bool


class Cut(NamedTuple):
    """How `split` or `unstack` took a tensor apart. All the pieces of one call share it."""

    source: Tensor
    # Not negative if the rank is known.
    axis: int | None
    parts: int | None
    unstacked: bool
    # Whether the pieces are equal by count, not given by a list of sizes.
    even: bool
    call: Site
    # Where the axis is passed, for `call.argument(position, keyword)`; the call may leave it out.
    axis_position: int
    axis_keyword: str


class ShapeHole(NamedTuple):
    """An entry of a shape argument that is `None`."""

    position: int
    origin: Site | None
    # If it was read from a static shape: whose, which axis, and an expression for that tensor at the call.
    tensor: Tensor | None = None
    axis: int = 0
    spelling: str | None = None


class NoneInShape(Conflict):
    """`None` reached a shape that must be a tensor of sizes."""

    raises = "TypeError"

    def __init__(self, parameter: str, holes: list[ShapeHole], written: Site | None, whole: bool) -> None:
        super().__init__(f"`{parameter}` holds None")
        self.parameter = parameter
        self.holes = holes
        # The expression that made the list.
        self.written = written
        # Whether the argument is one tensor's entire static shape.
        self.whole = whole
        # Whether another entry is, or may be, -1.
        self.has_wildcard = False
        # The positions of `Dimension` objects, which 0.12 cannot mix with other entries.
        self.dimensions: tuple[int, ...] = ()
        # Whether all else is well, and only such a mixture fails.
        self.mixed_only = False


@dataclass(eq=False)
class CrossEntropyBuilt(Event):
    """A loss that applies a softmax or a sigmoid to its logits."""

    loss: str
    applies: str
    logits: Tensor
    # The expression passed as the logits.
    argument: Site | None
    # If the logits are already probabilities: by which function, its result, and its input.
    squashed_by: str | None = None
    activation: Tensor | None = None
    raw: Tensor | None = None
    # An expression for `raw` at the loss.
    raw_spelling: str | None = None


@dataclass(eq=False)
class OuterDifferenceReduced(Event):
    """A column and a vector were broadcast to a square, which was then reduced to a scalar."""

    difference: Tensor
    column: Tensor
    vector: Tensor
    column_first: bool
