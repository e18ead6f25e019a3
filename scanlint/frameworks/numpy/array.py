"""The NumPy array."""

from __future__ import annotations

from scanlint.frameworks.op import OpDecorator
from scanlint.tensors import Tensor


class Array(Tensor):
    """An array, or a NumPy scalar when its rank is 0."""

    framework = "numpy"
    type_names: tuple[str, ...] = ("numpy.ndarray",)
    priority = 1


op = OpDecorator(Array)
