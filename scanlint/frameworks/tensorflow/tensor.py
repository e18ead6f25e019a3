"""TensorFlow's symbolic tensor."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from scanlint.frameworks.op import OpDecorator
from scanlint.tensors import Tensor
from scanlint.values import Context

if TYPE_CHECKING:
    from scanlint.frameworks.tensorflow.graph.graphs import Graph
    from scanlint.frameworks.tensorflow.loops.frames import Frame


class GraphTensor(Tensor):
    framework = "tensorflow"
    type_names: tuple[str, ...] = ("tensorflow.Tensor",)
    priority = 2

    # The graph that it belongs to, and the innermost loop body or branch that it was made in.
    graph: Graph | None = None
    frame: Frame | None = None

    def created(self, context: Context) -> None:
        for hook in CREATION_HOOKS:
            hook(context, self)


# The graph and loop models each add what they note of a new tensor.
CREATION_HOOKS: list[Callable[[Context, GraphTensor], None]] = []

op = OpDecorator(GraphTensor)
