"""Reading a `TensorArray` through the handle from before the loop that wrote it."""

from __future__ import annotations

from collections.abc import Iterator

from scanlint_rules.tensorflow._loop_results import rebind_initial
from scanlint_rules.tensorflow._loop_sites import (
    is_place,
    own_nodes,
    part_of,
    receiver,
    serves_others,
    state_argument,
)

from scanlint.api import (
    ArrayAccessed,
    Finding,
    Fix,
    LoopVariable,
    MissedWrites,
    Note,
    Program,
    Safety,
    Site,
    as_int,
    replace,
    rule,
)


@rule("stale-tensorarray", symptoms=("Could not read from TensorArray", "has not yet been written to"))
def stale_tensorarray(access: ArrayAccessed, program: Program) -> Iterator[Finding]:
    """A loop writes a `TensorArray`, and afterwards the handle from before the loop is stacked or read.

    Each write gives a new handle, and only that one waits for the write. Through the first handle the loop
    never runs, so `stack` silently gives zeros or an empty tensor, or the read fails.

    The fix uses the loop's result. It is safe when that already has a name.

    Bad:
        empty = tf.TensorArray(tf.int32, size=3)
        _, filled = tf.while_loop(lambda i, a: i < 3, lambda i, a: (i + 1, a.write(i, i * i)), [0, empty])
        result = empty.stack()

    Good:
        empty = tf.TensorArray(tf.int32, size=3)
        _, filled = tf.while_loop(lambda i, a: i < 3, lambda i, a: (i + 1, a.write(i, i * i)), [0, empty])
        result = filled.stack()
    """
    storage = access.array.storage
    missed = next((missed for missed in reversed(access.missed) if missed.variable is not None), None)
    if missed is None or missed.variable is None or storage.hand_ordered or not _needs_writes(access, missed):
        return
    loop, stale = missed.loop, missed.handle.tensor
    used = receiver(access.site)
    name = f"`{used.text}`" if used is not None and used.text and is_place(used) else stale.label
    outcome = "is silently empty" if storage.grows else "silently gives zeros, or fails when it is run"
    yield Finding(
        access.site,
        f"{name} is the array from before the loop, without the loop's writes",
        "this does not wait for the loop",
        [
            Note(missed.variable.writes[0].site, "the loop writes the array here"),
            Note(loop.site, "the written array is among this loop's results"),
        ],
        f"`{access.method}` never runs the loop, so the array {outcome}",
        help=f"use `{missed.spelling}`"
        if _is_named(missed)
        else "keep the array that the loop returns, and use that",
        fix=_fix(program, access, missed, missed.variable),
    )


def _needs_writes(access: ArrayAccessed, missed: MissedWrites) -> bool:
    """Whether the access surely asks for something that only the loop wrote."""
    later = [handle.variable for handle in access.array.history(missed.handle) if handle.variable]
    if any(variable.returned is None or variable.writes for variable in later):
        return False
    if access.method == "size":
        return access.array.storage.grows is True
    earlier = access.array.writes()
    if access.method in ("stack", "concat") or not earlier:
        return True
    indices = [as_int(other.index) if other.index else None for other in (access, *earlier)]
    return None not in indices and indices[0] not in indices[1:]


def _is_named(missed: MissedWrites) -> bool:
    return missed.spelling not in (None, "_")


def _passing_site(access: ArrayAccessed, missed: MissedWrites) -> Site | None:
    """Where the stale handle is named: at the access, or where it is handed to the helper or loop that reads it."""
    for handle in access.array.history(missed.handle):
        if handle.variable is not None and handle.previous == (missed.handle,):
            frame = getattr(handle.tensor, "frame", None)
            return (
                part_of(state_argument(frame.built), handle.variable.path) if frame and frame.built else None
            )
    used = receiver(access.site)
    # In `stale.write(...).stack()`, it is the innermost receiver.
    while used is not None and not is_place(used):
        used = receiver(used)
    if used is None or (access.array is not missed.handle and used == receiver(access.site)):
        return None
    for caller in access.site.callers():
        function = used.function
        parameters = [parameter.name for parameter in getattr(function and function.node, "parameters", ())]
        if function is None or used.text not in parameters or function == missed.loop.site.function:
            break
        if any(site.text == used.text and site.node.start < used.node.start for site in own_nodes(function)):
            return None
        position = parameters.index(used.text) - (parameters[0] == "self")
        if (used := caller.argument(position, used.text)) is None or not is_place(used):
            return None
    return used


def _fix(program: Program, access: ArrayAccessed, missed: MissedWrites, variable: LoopVariable) -> Fix | None:
    used = _passing_site(access, missed)
    if used is None:
        return None
    spelling, result = missed.spelling, variable.result
    if used.function != access.site.function:
        binding = getattr(result, "last_binding", None)
        spelling = binding.text if binding is not None and binding.function == used.function else None
    if spelling is not None and spelling != "_":
        is_safe = "[" not in spelling and not serves_others(program, used, missed.loop.site)
        return Fix(Safety.SAFE if is_safe else Safety.UNSAFE, replace(used, spelling))
    edits = rebind_initial(missed.loop, variable, used)
    return Fix(Safety.UNSAFE, edits) if edits else None
