"""A linter for Theano and TensorFlow 1.x scripts."""

__version__ = "0.1.0"

# The entry points under which scanlint and its plugins name their rules.
ENTRY_POINT_GROUP = "scanlint.rules"
