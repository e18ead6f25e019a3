"""The `variable-reuse` rule."""

import re
from collections.abc import Iterator

from scanlint.api import TF_1_15, Finding, Note, VariableClash, describe_shape, rule, size_notes

EFFECT = "TensorFlow raises ValueError while it builds the graph"


@rule(
    "variable-reuse",
    symptoms=(
        "already exists, disallowed",
        "does not exist, or was not created with tf.get_variable()",
        "Trying to share variable",
    ),
)
def variable_reuse(event: VariableClash) -> Iterator[Finding]:
    """`get_variable` makes a name twice, or reuses one that was never made.

    Layers and RNN cells get their weights this way too. Only `tf.variable_scope` changes the name;
    `tf.name_scope` does not. Reuse is inherited by inner scopes and cannot be turned off there, so it also
    reaches an optimizer that is built later in the same scope. There is no fix, since sharing the variable
    and separating the two are equally likely to be meant.

    Bad:
        with tf.name_scope("first"):
            tf.get_variable("gain", [1])
        with tf.name_scope("second"):
            tf.get_variable("gain", [1])
    Good:
        with tf.variable_scope("first"):
            tf.get_variable("gain", [1])
        with tf.variable_scope("second"):
            tf.get_variable("gain", [1])
    """
    name = re.sub(r"\0\d+", "...", event.name)
    existing, reuse = event.existing, Note(event.reuse, "reuse is turned on here")
    if event.by_optimizer:
        message = f"the {name} optimizer must make variables, but its scope only reuses them"
        notes, advice = [reuse], "turn reuse on inside a `with tf.variable_scope(...)` that ends before this"
    elif existing is None:
        message = f"the variable `{name}` is to be reused, but was never made"
        notes, advice = [reuse], "make it first without reuse, under the same scope and name"
    elif event.shape is not None:
        made, wanted = describe_shape(existing.shape), describe_shape(event.shape)
        message = f"the variable `{name}` has shape {made}, but is reused with shape {wanted}"
        notes = [Note(existing.site, f"made here with shape {made}"), reuse, *size_notes(event.shape)]
        advice = "give the second variable a scope or a name of its own"
    else:
        message = f"the variable `{name}` exists already, and reuse is off"
        notes = list(_both_makers(event))
        advice = "share it with `reuse=True`, or give each use a `tf.variable_scope` of its own"
    yield Finding(
        event.site,
        message,
        notes=notes,
        effect=EFFECT,
        raises="ValueError",
        help=advice,
        versions=TF_1_15 if event.by_optimizer else None,
    )


def _both_makers(event: VariableClash) -> Iterator[Note]:
    """The place where the two ways to the variable part."""
    first = event.existing.site if event.existing else None
    if first is None:
        return
    for before, again in zip((first, *first.callers()), (event.site, *event.site.callers()), strict=False):
        if before != again:
            yield Note(before, "it is first made here")
            if again != event.site:
                yield Note(again, "this asks for it again")
            return
