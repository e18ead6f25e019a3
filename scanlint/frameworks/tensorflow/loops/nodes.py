"""Building the tensors that TensorFlow's loops and cells make for themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from scanlint.events.common import OpRefused
from scanlint.frameworks.op import Op, stamp
from scanlint.frameworks.tensorflow.conversion import graph_node
from scanlint.frameworks.tensorflow.static_shape import Dimension
from scanlint.frameworks.tensorflow.tensor import GraphTensor
from scanlint.tensors import Conflict, Tensor
from scanlint.values import UNKNOWN, Const, Context, Value, is_none


@cache
def _op(name: str, function: Callable[..., GraphTensor]) -> Op:
    return Op(name, function, GraphTensor, is_property=False, pure=True)


def build(
    context: Context, name: str, function: Callable[..., GraphTensor], *arguments: Value
) -> GraphTensor:
    """Run a pure function as an op of the library function `name`, so that fed sizes are carried through it."""
    result = _op(name, function).invoke(context, arguments, {})
    assert isinstance(result, GraphTensor)
    return result


def refuse(context: Context, name: str, conflict: Conflict, *operands: Value) -> None:
    """Report a conflict of a call that still has results."""
    tensors = tuple(operand for operand in operands if isinstance(operand, Tensor))
    context.emit(OpRefused("tensorflow", name, conflict, context.site, {}, tensors, GraphTensor.unknown()))


def node_of(context: Context, leaf: Value, dtype: str | None = None) -> Value:
    """A leaf of a structure as a node of the graph; unknown if it may be anything else."""
    if isinstance(leaf, GraphTensor):
        return leaf
    if isinstance(leaf, (Const, Tensor, Dimension)) and not is_none(leaf):
        try:
            return graph_node(context, leaf, dtype)
        except Conflict:
            return graph_node(context, leaf)
    context.forget(leaf)
    return UNKNOWN


def shapeless(context: Context, name: str, dtype: str | None, inputs: Iterable[Value]) -> GraphTensor:
    tensor = GraphTensor(dtype, None)
    stamp(context, tensor, name, inputs)
    return tensor
