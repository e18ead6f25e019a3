"""The other names under which TensorFlow offers the same modules and functions."""

from scanlint.values.models import alias

alias("tensorflow", "tensorflow.compat.v1")
