"""The `feed-mismatch` rule."""

from collections.abc import Iterator

from scanlint.api import (
    FeedRefused,
    Finding,
    Fix,
    Note,
    Safety,
    add_suffix,
    describe_shape,
    reach,
    rule,
    size_notes,
    wrap,
)


@rule(
    "feed-mismatch",
    symptoms=(
        "Cannot feed value of shape",
        "The value of a feed cannot be a tf.Tensor",
        "setting an array element with a sequence",
    ),
)
def feed_mismatch(event: FeedRefused) -> Iterator[Finding]:
    """A fed value has another shape than its placeholder, or is itself a tensor.

    A feed is cast to the placeholder's dtype, but is never broadcast or reshaped: a vector of `N` labels does
    not fit `[None, 1]`. It must be a Python or NumPy value, so a tensor has to be evaluated first; the unsafe
    fix does that.

    Bad:
        labels = tf.placeholder(tf.float32, [None, 1])
        tf.Session().run(tf.reduce_sum(labels), {labels: np.ones(3)})
    Good:
        labels = tf.placeholder(tf.float32, [None, 1])
        tf.Session().run(tf.reduce_sum(labels), {labels: np.ones((3, 1))})
    """
    target, value = event.target, event.value
    if value.framework == "tensorflow":
        direct = event.written is not None and "tensorflow.Tensor" in value.type_names
        yield Finding(
            event.site,
            f"{target.label} is fed a symbolic tensor, not a value",
            notes=[Note(value.site, "this builds a tensor; it computes nothing yet")],
            effect="TensorFlow raises an error when this runs",
            raises="TypeError" if direct else "ValueError",
            help="feed a NumPy value, or use the tensor in the graph in place of the placeholder",
            fix=_evaluate_first(event),
        )
        return
    declared, given = describe_shape(target.shape), describe_shape(value.shape)
    yield Finding(
        event.site,
        f"{target.label} takes shape {declared}, but is fed shape {given}",
        notes=[
            Note(target.site, f"declared with shape {declared}"),
            Note(event.written or value.site, f"this has shape {given}"),
            *size_notes(event.dims),
        ],
        effect="TensorFlow raises ValueError when this runs",
        raises="ValueError",
        help="reshape the value, or declare the placeholder with `None` for each size that varies",
    )


def _evaluate_first(event: FeedRefused) -> Fix | None:
    if event.written is None:
        return None
    if any(node.op == "tensorflow.placeholder" for node in reach([event.value]).possibly):
        return None
    if event.session is None:
        return Fix(Safety.UNSAFE, add_suffix(event.written, ".eval()"))
    return Fix(Safety.UNSAFE, wrap(event.written, f"{event.session.text}.run(", ")"))
