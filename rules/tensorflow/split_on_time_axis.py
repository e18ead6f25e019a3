"""Taking a scan's packed result apart along its time axis."""

from __future__ import annotations

from collections.abc import Iterator

from scanlint.api import (
    CutAlongTime,
    Finding,
    Fix,
    Note,
    Program,
    Safety,
    add_argument,
    nodes,
    replace,
    rule,
    size_notes,
)

from ._loop_sites import serves_others


@rule(
    "split-on-time-axis",
    symptoms=("Number of ways to split should evenly divide", "must be evenly divisible by"),
)
def split_on_time_axis(event: CutAlongTime, program: Program) -> Iterator[Finding]:
    """The result of `tf.scan` is cut on axis 0, which is time, instead of on the axis that the step packed.

    A step that packs several parts into one state on axis a gives a result that has them on axis a + 1.
    Cutting axis 0 fails when the count of parts does not divide the count of steps. When it does, the
    pieces are silently the early and the late steps.

    The fix names the packed axis. It is safe when the step both packs and unpacks the parts on that axis.

    Bad:
        def step(packed, x):
            total, _ = tf.split(packed, 2, axis=0)
            return tf.concat([total + x, x], axis=0)
        history = tf.scan(step, tf.ones([4, 1]), tf.zeros([2]))
        totals, echoes = tf.split(history, 2, axis=0)

    Good:
        def step(packed, x):
            total, _ = tf.split(packed, 2, axis=0)
            return tf.concat([total + x, x], axis=0)
        history = tf.scan(step, tf.ones([4, 1]), tf.zeros([2]))
        totals, echoes = tf.split(history, 2, axis=1)
    """
    cut, count, steps = event.cut, event.count, event.steps.size
    fails = steps is not None and (steps != count if cut.unstacked else not cut.even or steps % count != 0)
    notes = [Note(event.loop.site, "`scan` puts the steps on a new axis 0")]
    if event.packing is not None:
        message = (
            f"{cut.source.label} is cut into {count} along time, but the step packs its parts on another axis"
        )
        notes.append(Note(event.packing.site, f"the step packs {count} parts here"))
    else:
        message = f"{cut.source.label} is cut into {count} along time, which has {steps} steps"
        notes += size_notes([event.steps])
    if fails:
        effect = f"TensorFlow refuses to cut {steps} steps into these {count} parts"
    elif steps is None:
        effect = f"it fails unless {count} divides the count of steps, and then the pieces are silently runs of steps"
    else:
        effect = "the pieces are silently runs of steps, not the packed parts"
    shared = _is_used_by_step(event)
    advice = "cut the axis that holds the parts" if event.axis is None else f"cut axis {event.axis}"
    yield Finding(
        cut.call,
        message,
        "axis 0 is time",
        notes,
        effect,
        "ValueError" if fails else "",
        f"{advice}, in a call of its own: the step needs this one as it is" if shared else advice,
        None if shared else _fix(event, program),
    )


def _is_used_by_step(event: CutAlongTime) -> bool:
    return any(tensor.site == event.cut.call for tensor in event.loop.frame.made)


def _fix(event: CutAlongTime, program: Program) -> Fix | None:
    cut, call = event.cut, event.cut.call
    if event.axis is None or not isinstance(call.node, nodes.Call):
        return None
    written = call.argument(cut.axis_position, cut.axis_keyword)
    spread = any(isinstance(argument, nodes.Starred) for argument in call.node.arguments)
    if written is not None:
        edits = replace(written, str(event.axis))
    elif spread or any(keyword.name is None for keyword in call.node.keywords):
        return None
    else:
        edits = add_argument(call, cut.axis_keyword, str(event.axis))
    is_safe = event.unpacked_by_step and not serves_others(program, call, event.loop.site)
    return Fix(Safety.SAFE if is_safe else Safety.UNSAFE, edits)
