"""A loop state whose broadcast flags change in a step."""

from __future__ import annotations

from collections.abc import Iterator

from scanlint.api import (
    Dim,
    Edit,
    Finding,
    Fix,
    FunctionCompiled,
    Note,
    OpRefused,
    Program,
    ScanState,
    ScanTraced,
    Severity,
    Site,
    Tensor,
    nodes,
    reach,
    replace,
    rule,
)

from ._callers import covers_all_callers
from ._index import Index
from ._places import item, result_sites, state_site
from ._repairs import FILLS, addbroadcast, fix_of, own_call, together, unbroadcast, unflagged_on
from ._wording import axes_text, result_note, state_name, state_span

EFFECT = "Theano raises TypeError when the loop is compiled or differentiated"


@rule(
    "scan-broadcast-mismatch",
    symptoms=(
        "associated with the same recurrent state and should have the same type",
        "Inconsistency in the inner graph of scan",
        "The broadcast pattern of the output of scan",
    ),
)
def scan_broadcast_mismatch(loop: ScanTraced, program: Program) -> Iterator[Finding]:
    """A state of `scan` goes into the step with other broadcast flags than it comes out with.

    The flags are part of a variable's type. A constant 1 in `zeros`, `ones` or `alloc` sets one, as does an
    axis of size 1 in a NumPy array, and arithmetic with a shared variable or a slice of a sequence clears it.
    So a loop that works with a size of 2 fails with a size of 1, and only once it is compiled or
    differentiated. Theano drops a state that no output needs, and one that the step never reads and computes
    by elementwise ops on sequences alone; those work, and are not reported.

    If the state is flagged by a constant 1 and the flag of the result cannot be inferred, this is a warning.

    The fix wraps the flagged side in `T.unbroadcast`. If the result is known to be longer than the state,
    the state needs that length instead, and the fix is unsafe. If the step relies on the state's flag, the
    result gets it back by `T.addbroadcast`.

    Bad:
        bias = theano.shared(np.ones(1))
        sums, _ = theano.scan(lambda total: total + bias, outputs_info=T.zeros([1]), n_steps=3)

    Good:
        bias = theano.shared(np.ones(1))
        start = T.unbroadcast(T.zeros([1]), 0)
        sums, _ = theano.scan(lambda total: total + bias, outputs_info=start, n_steps=3)
    """
    for state in loop.states:
        if state.gap.rank or not _is_needed(loop, state, program):
            continue
        if state.swapped_with and any(
            each.gap.rank or each.gap.dtype for each in (state, state.swapped_with)
        ):
            continue
        if state.gap.lacks:
            yield _loses_flag(loop, state, program)
        elif state.gap.gains:
            yield _gains_flag(loop, state, program)
        elif axes := _doubtful_axes(state, program):
            yield _may_lose_flag(loop, state, axes)


def _is_needed(loop: ScanTraced, state: ScanState, program: Program) -> bool:
    """Theano drops a state that no output needs before it compares types, unless a gradient comes first."""
    index = program.once(Index)
    users = index.users[loop]
    used = not users or any(function.states is None or state in function.states for function in users)
    return state in index.differentiated or (used and not state.liftable)


def _doubtful_axes(state: ScanState, program: Program) -> tuple[int, ...]:
    before, result = state.argument.shape or (), state.result
    if result is None:
        return ()
    axes = tuple(
        axis
        for axis, dim in enumerate(before)
        if dim.broadcast
        and _is_one(dim.origin)
        and (result.shape is None or result.shape[axis].broadcast is None)
    )
    refused = {event.result for event in program.events_of(OpRefused)} if axes else set()
    return axes if not refused or refused.isdisjoint(reach([result]).possibly) else ()


def _is_one(origin: Site | None) -> bool:
    return origin is not None and isinstance(origin.node, nodes.Constant) and type(origin.node.value) is int


def _flag_notes(tensor: Tensor, axes: tuple[int, ...]) -> list[Note]:
    origins = [((tensor.shape or ())[axis].origin, axis) for axis in axes]
    return [
        Note(origin, f"this {'1 ' if _is_one(origin) else ''}makes axis {axis} broadcastable")
        for origin, axis in origins
    ]


def _state_notes(loop: ScanTraced, state: ScanState, axes: tuple[int, ...]) -> list[Note]:
    birth, span = state.initial.site, state_span(loop, state)
    made = [] if birth is None or span.contains(birth) else [Note(birth, "the initial state is made here")]
    return [*_flag_notes(state.argument, axes), *made]


def _loses_flag(loop: ScanTraced, state: ScanState, program: Program) -> Finding:
    assert state.result is not None
    axes = state.gap.lacks
    shapes = [state.result.shape or (), *state.fed_shapes]
    longer = {axis: shape[axis] for shape in shapes for axis in axes if shape[axis].size not in (None, 1)}
    if longer:
        sizes = " and ".join(f"length {dim} on axis {axis}" for axis, dim in longer.items())
        advice, fix = (
            f"give the initial state the result's {sizes}",
            fix_of(_resize(state, longer), safe=False),
        )
    elif state.works_unflagged:
        advice, fix = "drop the flag with `unbroadcast`", _drop_flag(loop, state, axes, program)
    else:
        advice = "the step relies on the flag, so restore it on the result with `addbroadcast`"
        fix = _restore_flag(loop, state, axes, program)
    return Finding(
        state_span(loop, state),
        f"{state_name(state)} enters the loop broadcastable on {axes_text(axes)}, "
        "but the step returns it unbroadcastable",
        label="the initial state",
        notes=[
            *_state_notes(loop, state, axes),
            result_note(loop, state, f"{state.result.describe()}, not broadcastable"),
        ],
        effect=EFFECT,
        raises="TypeError",
        help=advice,
        fix=fix,
    )


def _may_lose_flag(loop: ScanTraced, state: ScanState, axes: tuple[int, ...]) -> Finding:
    return Finding(
        state_span(loop, state),
        f"{state_name(state)} enters the loop broadcastable on {axes_text(axes)}, "
        "and the step may return it unbroadcastable",
        label="the initial state",
        notes=[
            *_state_notes(loop, state, axes),
            result_note(loop, state, "a value whose flags are not known"),
        ],
        effect=f"if it does, {EFFECT}",
        raises="TypeError",
        help="drop the flag with `unbroadcast`",
        fix=fix_of(_unflag_state(state_site(loop, state), state, axes), safe=False),
        severity=Severity.WARNING,
        presumed=True,
    )


def _gains_flag(loop: ScanTraced, state: ScanState, program: Program) -> Finding:
    assert state.result is not None
    axes = state.gap.gains
    edits = together(unbroadcast(site, axes) for site in result_sites(loop, state.index))
    harmless = all(unflagged_on(other.argument, axes) for other in _served_alike(loop, state, program))
    return Finding(
        state_span(loop, state),
        f"{state_name(state)} enters the loop unbroadcastable on {axes_text(axes)}, "
        "but the step returns it broadcastable",
        label="the initial state",
        notes=[
            *_flag_notes(state.result, axes),
            result_note(loop, state, f"{state.result.describe()}, broadcastable"),
        ],
        effect=EFFECT,
        raises="TypeError",
        help="drop the result's flag with `unbroadcast`",
        fix=fix_of(edits, safe=harmless and _only_a_step(loop, program) and not state.swapped_with),
    )


def _served_alike(loop: ScanTraced, state: ScanState, program: Program) -> list[ScanState]:
    """The states, of any loop, whose results are returned by the same expression."""
    loops = program.once(Index).returning_by[loop.returns]
    return [other for each in loops for other in each.states if other.index == state.index]


def _restore_flag(loop: ScanTraced, state: ScanState, axes: tuple[int, ...], program: Program) -> Fix | None:
    others = _served_alike(loop, state, program)
    if any(other.gap.lacks != axes for other in others):
        return None
    shapes = (other.result.shape for other in others if other.result is not None)
    stays_one = all(shape is not None and shape[axis].size == 1 for shape in shapes for axis in axes)
    edits = together(addbroadcast(site, axes) for site in result_sites(loop, state.index))
    return fix_of(edits, safe=stays_one and _only_a_step(loop, program))


def _only_a_step(loop: ScanTraced, program: Program) -> bool:
    """Whether nothing but loops calls the step, so that no other caller sees a change in its results."""
    calls = {each.site for each in program.once(Index).returning_by[loop.returns]}
    steps = (written.function for written in loop.returns)
    return all(program.entered_from.get(step.node, set()) <= calls for step in steps if step is not None)


def _unflag_state(site: Site | None, state: ScanState, axes: tuple[int, ...]) -> list[Edit] | None:
    symbolic = state.given is state.initial
    return unbroadcast(site, [axis + state.has_time_axis for axis in axes], symbolic)


def _drop_flag(loop: ScanTraced, state: ScanState, axes: tuple[int, ...], program: Program) -> Fix | None:
    """Where the state goes into the loop, or else where it is made, if that harms no other use."""
    index = program.once(Index)
    passed, made = state_site(loop, state), _birth(state)
    if passed is not None:
        harmless = all(_can_lose(other, state, axes) for other in index.passed_by[passed])
        if harmless and index.always_one_state(loop, passed):
            return fix_of(_unflag_state(passed, state, axes), safe=not state.swapped_with)
    if made is not None:
        sharing = [other for each in index.loops for other in each.states if other.initial.site == made]
        alone = _only_a_state(state.initial, sharing, program)
        if alone and all(_can_lose(other, state, axes) for other in sharing):
            return fix_of(_unflag_state(made, state, axes), safe=not state.swapped_with)
    return fix_of(_unflag_state(passed or made, state, axes), safe=False)


def _birth(state: ScanState) -> Site | None:
    """The expression that makes a state, if it can be wrapped: no declaration, and no array with other uses."""
    initial = state.initial
    if state.given is not initial:
        return initial.site if isinstance(state.given, Tensor) and initial.binding is None else None
    computed = initial.op in FILLS or (initial.inputs and initial.op != "theano.scan")
    statement = initial.site is not None and isinstance(initial.site.node, nodes.Statement)
    return initial.site if computed and not statement else None


def _can_lose(other: ScanState, state: ScanState, axes: tuple[int, ...]) -> bool:
    """Whether the edit for `state` does no harm to another state that the same expression gives."""
    symbolic = other.given is other.initial or state.given is not state.initial
    fits = other.has_time_axis == state.has_time_axis and (other.argument.rank or 0) > max(axes)
    return other is state or (symbolic and fits and other.works_unflagged)


def _only_a_state(initial: Tensor, sharing: list[ScanState], program: Program) -> bool:
    """Whether all that is made at this place serves as initial states, and as nothing else."""
    states = {state.initial for state in sharing}
    graphs = [function.possibly for function in program.events_of(FunctionCompiled)]
    graphs += [reach(loop.outputs + loop.results).possibly for loop in program.events_of(ScanTraced)]
    for tensor in (tensor for graph in graphs for tensor in graph):
        if tensor.site == initial.site and tensor.op == initial.op and tensor not in states:
            return False
        if tensor.op != "theano.scan" and not states.isdisjoint(tensor.inputs):
            return False
    index = program.once(Index)
    return states.isdisjoint(index.inputs) and covers_all_callers((each.site for each in states), program)


def _resize(state: ScanState, lengths: dict[int, Dim]) -> list[Edit] | None:
    """Write the result's lengths in the call that makes the state."""
    made = state.given if isinstance(state.given, Tensor) else state.initial
    call, rank = own_call(made), state.initial.rank or 0
    kind = made.op.rpartition(".")[2]
    if call is None or kind not in ("zeros", "ones", "alloc"):
        return None
    edits = []
    for axis, dim in lengths.items():
        place = axis + state.has_time_axis
        shape = call.argument(0, "shape")
        if kind == "alloc":
            size = call.argument(place + 1)
        else:
            bare = rank == 1 and shape is not None and shape.items is None
            size = shape if bare else item(shape, place, rank)
        if size is None:
            return None
        edits += replace(size, str(dim.size))
    return edits
