"""Dimensions and shapes, and the arithmetic on them that no one framework owns."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from scanlint.tensors.conflict import ShapeConflict

if TYPE_CHECKING:
    from scanlint.source.site import Site


class Dim(NamedTuple):
    """One axis, or one entry of a small integer tensor. None means that scanlint does not know."""

    size: int | None = None
    # Where the size, the flag or the `None` was written.
    origin: Site | None = None
    # Theano's flag, which is part of the type and says more than `size == 1`.
    broadcast: bool | None = None
    # Proven to be `None` in TensorFlow's static shape.
    open: bool = False

    def __str__(self) -> str:
        return "None" if self.open else "?" if self.size is None else str(self.size)


# Past these a script is not describing real tensors, and following it could take any time.
MAX_SIZE = 2**62
MAX_RANK = 32

ANY = Dim()
OPEN = Dim(open=True)

# Where a shape may be None, the rank is unknown.
Shape = tuple[Dim, ...]


def describe_shape(shape: Shape | None) -> str:
    if shape is None:
        return "(...)"
    return f"({shape[0]},)" if len(shape) == 1 else f"({', '.join(map(str, shape))})"


def differ(first: Dim, second: Dim) -> bool:
    return first.size is not None and second.size is not None and first.size != second.size


def unify(first: Dim, second: Dim, what: str) -> Dim:
    """The one size that two dimensions must share."""
    if differ(first, second):
        raise ShapeConflict(f"{what} must be equal, but are {first} and {second}", first, second)
    if first.size is not None:
        return first
    return second if second.size is not None or first.open else first


def with_rank(shape: Shape | None, rank: int, what: str) -> Shape:
    if shape is None:
        return (ANY,) * rank
    if len(shape) != rank:
        raise ShapeConflict(f"{what} must have rank {rank}, but has shape {describe_shape(shape)}")
    return shape


def normal_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise ShapeConflict(f"axis {axis} does not exist in a tensor of rank {rank}")
    return axis % rank


def replaced(shape: Shape, axis: int, *dims: Dim) -> Shape:
    """The shape with these dimensions, or none, in place of a non-negative axis."""
    return shape[:axis] + dims + shape[axis + 1 :]


def computed(compute: Callable[..., int], *dims: Dim) -> Dim:
    """A size worked out from others. It keeps an origin, preferring a flag's default."""
    sizes = [dim.size for dim in dims]
    if None in sizes:
        return ANY
    origins = [dim.origin for dim in dims if dim.origin is not None]
    size = compute(*sizes)
    if abs(size) > MAX_SIZE:
        return ANY
    return Dim(size, max(origins, key=lambda origin: bool(origin.flag), default=None))


def product(dims: Iterable[Dim]) -> Dim:
    total = Dim(1)
    for dim in dims:
        total = computed(int.__mul__, dim, total)
    return total


def join_shapes(first: Shape | None, second: Shape | None) -> Shape | None:
    """What is true of both."""
    if first is None or second is None or len(first) != len(second):
        return None
    return first if first is second else tuple(map(_join_dims, first, second))


def _join_dims(first: Dim, second: Dim) -> Dim:
    size = first.size if first.size == second.size else None
    broadcast = first.broadcast if first.broadcast == second.broadcast else None
    is_open = first.open and second.open
    return Dim(size, first.origin if size is not None or is_open else None, broadcast, is_open)
