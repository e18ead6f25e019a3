"""A linter for Theano and TensorFlow 1.x scripts."""

__version__ = "0.1.0"
