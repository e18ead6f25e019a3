"""TensorFlow's symbolic tensor."""

from __future__ import annotations

from scanlint.frameworks.op import OpDecorator
from scanlint.tensors import Tensor


class GraphTensor(Tensor):
    framework = "tensorflow"
    type_names: tuple[str, ...] = ("tensorflow.Tensor",)
    priority = 2


op = OpDecorator(GraphTensor)
