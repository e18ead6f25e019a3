"""Theano's symbolic variables."""

from __future__ import annotations

from scanlint.frameworks.op import OpDecorator
from scanlint.tensors import Tensor


class Variable(Tensor):
    framework = "theano"
    type_names: tuple[str, ...] = ("theano.tensor.TensorVariable", "theano.Variable")
    priority = 2


class FreeVariable(Variable):
    """An input that a function must be given, such as `T.matrix()`."""


class SharedVariable(Variable):
    type_names = ("theano.compile.SharedVariable", *Variable.type_names)


class ConstantVariable(Variable):
    pass


op = OpDecorator(Variable)
