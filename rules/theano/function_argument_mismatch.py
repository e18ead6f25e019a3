"""A call of a compiled function with arguments that its inputs refuse."""

from __future__ import annotations

from collections.abc import Iterator

from scanlint.api import (
    CallArgument,
    Edit,
    Finding,
    Fix,
    FunctionCalled,
    Note,
    Program,
    Safety,
    Site,
    Tensor,
    add_argument,
    add_suffix,
    name_for,
    nodes,
    reach,
    replace,
    rule,
    size_notes,
)

from ._callers import covers_all_callers, passed_for
from ._index import Index
from ._repairs import dtype_text, fix_of, is_fill, own_call, together
from ._wording import counted, listed, named

EFFECT = "Theano raises TypeError at this call"


@rule(
    "function-argument-mismatch",
    symptoms=(
        "Bad input argument to theano function",
        "Expected an array-like object, but found a Variable",
        "Wrong number of dimensions: expected",
        "cannot store a value of dtype",
        "cannot store accurately value",
        "Missing required input",
        "Too many parameter passed to theano function",
        "Unknown input or state",
    ),
)
def function_argument_mismatch(call: FunctionCalled, program: Program) -> Iterator[Finding]:
    """A compiled function is called with a symbolic variable, or with the wrong rank, dtype or number of arguments.

    A compiled function takes numbers, lists and NumPy arrays. An array's dtype must convert to the input's
    without loss, unless `allow_input_downcast=True`. A list or a number is accepted if its values survive.

    Safe fixes replace `T.zeros` or `T.ones` by NumPy's, and take the value of a shared variable or of a
    constant expression. Converting an array with `.astype` is unsafe.

    Bad:
        values = T.vector("values")
        increment = theano.function([values], values + 1)
        increment(T.zeros(3))

    Good:
        values = T.vector("values")
        increment = theano.function([values], values + 1)
        increment(np.zeros(3, dtype=theano.config.floatX))
    """
    if call.omitted or call.surplus or call.stray_keywords:
        # The other arguments may then be out of place.
        yield _wrong_count(call)
        return
    for argument in call.arguments:
        # A size of 1 in `zeros` is a fault of the input, not of the call.
        if argument.fault and not (argument.fault == "length" and is_fill(argument.input)):
            yield _refused(call, argument, program)


def _wrong_count(call: FunctionCalled) -> Finding:
    if call.stray_keywords:
        message = f"the function has no further input named `{call.stray_keywords[0]}`"
    elif call.surplus:
        message = f"the function is given {counted(call.surplus, 'argument')} more than it has inputs"
    else:
        message = f"the function is given no value for {listed(named(t, 'input') for t in call.omitted)}"
    inputs = call.function.site.argument(0, "inputs") or call.function.site
    return Finding(
        call.site,
        message,
        notes=[Note(inputs, "its inputs")],
        effect=EFFECT,
        raises="TypeError",
        help="pass one argument for each input, in order or under the variable's `name`",
    )


def _written(call: FunctionCalled, argument: CallArgument) -> Site | None:
    place = argument.place
    if isinstance(place, str):
        return call.site.argument(None, place)
    if not call.function.is_eval:
        node = call.site.node
        count = len(node.arguments) + len(node.keywords) if isinstance(node, nodes.Call) else 0
        # With fewer, `partial` or `map` has supplied some.
        return call.site.argument(place) if count == len(call.arguments) else None
    fed = call.function.holder
    if (
        fed is None
        or not isinstance(fed.node, nodes.DictDisplay)
        or len(fed.node.values) != len(call.arguments)
    ):
        return None
    return fed.at(fed.node.values[place])


def _refused(call: FunctionCalled, argument: CallArgument, program: Program) -> Finding:
    declared, value, site = argument.input, argument.value, _written(call, argument)
    name = named(declared, "input")
    notes = [Note(declared.site, f"the input is declared as {declared.describe()}")]
    if value.site is not None and not call.site.contains(value.site):
        notes.append(Note(value.site, "the argument is made here"))
    fix = None
    if argument.fault == "symbolic":
        kind = "shared" if value.op == "theano.shared" else "symbolic"
        message = f"{name} is given a {kind} variable, but a compiled function takes only concrete values"
        advice = "pass its `.get_value()`, or use `givens`" if kind == "shared" else "pass a NumPy array"
        fix = _concrete(call, argument, site, program)
    elif argument.fault == "rank":
        message = f"{name} has rank {declared.rank}, but is given {value.describe()}"
        advice = "reshape the argument, or declare the input with its rank"
    elif argument.fault == "length":
        axis = int(argument.detail)
        length = (value.shape or ())[axis]
        message = f"{name} is broadcastable on axis {axis}, but is given length {length} there"
        advice = "declare the input without that flag"
        notes += size_notes([length])
    else:
        given = value.dtype if argument.fault == "dtype" else repr(argument.detail)
        message = f"{name} is {declared.dtype}, which cannot hold {given} without loss"
        advice = f"convert the argument to {declared.dtype}, or compile with `allow_input_downcast=True`"
        dtype = dtype_text(site, declared.dtype) if site else None
        if site is not None and dtype is not None and argument.fault == "dtype":
            fix = fix_of([*dtype.edits, *add_suffix(site, f".astype({dtype.text})")], safe=False)
    span = site if site is not None and call.site.contains(site) else call.site
    return Finding(span, message, notes=notes, effect=EFFECT, raises="TypeError", help=advice, fix=fix)


def _passed(calls: list[FunctionCalled], place: int | str) -> list[CallArgument]:
    return [argument for call in calls for argument in call.arguments if argument.place == place]


def _concrete(
    call: FunctionCalled, argument: CallArgument, site: Site | None, program: Program
) -> Fix | None:
    index = program.once(Index)
    symbolic = [
        each for each in _passed(index.called_at[call.site], argument.place) if each.fault == "symbolic"
    ]
    fills = together(_as_numpy(each, index) for each in symbolic)
    if fills is not None and all(_serves_only_calls(each.value, program) for each in symbolic):
        return fix_of(fills, safe=True)
    taken = _take_value(call, argument, site, program)
    return taken if fills is None or (taken and taken.safety is Safety.SAFE) else fix_of(fills, safe=False)


def _take_value(
    call: FunctionCalled, argument: CallArgument, site: Site | None, program: Program
) -> Fix | None:
    index = program.once(Index)
    calls = index.called_at[call.site]
    # The same expression may give arrays in other calls, such as those of another caller.
    if any(each.evaluable != argument.evaluable for each in _passed(calls, argument.place)):
        site = passed_for(site)
        calls = [each for each in calls if each.site.caller == call.site.caller]
    kinds = {each.evaluable for each in _passed(calls, argument.place)}
    if site is None or argument.evaluable is None or len(kinds) > 1:
        return None
    # A fill that is a function's input stands for a free variable, and has no value of its own.
    if not index.inputs.isdisjoint(reach([argument.value]).possibly):
        return None
    evaluations = (each.site if each.site.contains(site) else each.site.caller for each in calls)
    edits = add_suffix(site, ".get_value()" if argument.evaluable == "shared" else ".eval()")
    # A value in floatX may be too wide for the input.
    may_narrow = argument.value.dtype == "floatX" and argument.input.dtype == "float32"
    return fix_of(edits, safe=covers_all_callers(evaluations, program) and not may_narrow)


def _serves_only_calls(fill: Tensor, program: Program) -> bool:
    """Whether nothing treats a fill, or another that is made at its place, as a symbolic variable."""
    index = program.once(Index)
    twins = [argument.value for argument in index.made_at[fill.site]]
    if fill.site in index.escaped_sites or any(getattr(twin, "uses", None) for twin in twins):
        return False
    names = {name for twin in twins for name in (twin.binding, twin.last_binding) if name is not None}
    return not any(map(_has_attribute_read, names)) and covers_all_callers((t.site for t in twins), program)


def _has_attribute_read(name: Site) -> bool:
    """As in `start.broadcastable`, which an array may lack."""
    scope = name.function if isinstance(name.node, nodes.Name) else None
    found = nodes.walk(scope.node if scope else name.source.tree)
    owners = (name.at(node.value).text for node in found if isinstance(node, nodes.Attribute))
    return any(owner.rpartition(".")[2] == name.text.rpartition(".")[2] for owner in owners)


def _as_numpy(argument: CallArgument, index: Index) -> list[Edit] | None:
    """Make a fill with NumPy instead, if it only ever serves as an argument of one dtype."""
    made = argument.value.site
    alike = all(each.input.dtype == argument.input.dtype for each in index.made_at[made])
    return _numpy_fill(argument.value, argument.input) if alike and made not in index.symbolic_sites else None


def _numpy_fill(value: Tensor, declared: Tensor) -> list[Edit] | None:
    """`T.zeros(3)` to `np.zeros(3, dtype=...)`, in the input's dtype."""
    call = own_call(value)
    if call is None or not is_fill(value) or value.op.endswith("alloc") or value.inputs:
        return None
    if value.rank is not None and declared.rank is not None and value.rank != declared.rank:
        return None
    assert isinstance(call.node, nodes.Call)
    name = name_for(call, f"numpy.{value.op.rpartition('.')[2]}")
    dtype = dtype_text(call, declared.dtype)
    if name is None or dtype is None:
        return None
    written = call.argument(1, "dtype")
    edits = [*name.edits, *replace(call.at(call.node.function), name.text)]
    if written is None:
        return [*edits, *dtype.edits, *add_argument(call, "dtype", dtype.text)]
    kept = value.dtype == declared.dtype and written.text.strip("'\"") != "floatX"
    return edits if kept else [*edits, *dtype.edits, *replace(written, dtype.text)]
