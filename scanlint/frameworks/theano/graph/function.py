"""Compiling a graph: `theano.function` and `.eval`."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from scanlint.events.theano import Assignment, FunctionCompiled, FunctionInput
from scanlint.frameworks.numpy.array import Array
from scanlint.frameworks.theano.config import setting
from scanlint.frameworks.theano.graph.assignments import (
    operand,
    read_pairs,
    read_replacements,
    read_updates,
)
from scanlint.frameworks.theano.graph.calling import CompiledFunction, In, Out, call
from scanlint.frameworks.theano.graph.dependencies import (
    flow,
    has_default_updates,
    identities,
    loops_in,
    sources,
    substituted,
)
from scanlint.frameworks.theano.graph.nodes import LoopOutput, StepArgument
from scanlint.frameworks.theano.graph.scan_pairs import holds_pair
from scanlint.frameworks.theano.variable import ConstantVariable, FreeVariable, SharedVariable, Variable
from scanlint.tensors import Tensor
from scanlint.tensors.graph import Reach, reach
from scanlint.values import (
    FALSE,
    NONE,
    TRUE,
    UNKNOWN,
    Context,
    Mapping,
    Sequence,
    Value,
    as_bool,
    as_items,
    as_str,
    is_none,
)
from scanlint.values.models import alias, model

if TYPE_CHECKING:
    from scanlint.source.site import Site


class Options(NamedTuple):
    updates: Value = NONE
    givens: Value = NONE
    no_default_updates: Value = FALSE
    rebuild_strict: Value = TRUE
    allow_input_downcast: Value = NONE
    on_unused_input: Value = NONE


class Inputs(NamedTuple):
    # None if their number is not known.
    declared: tuple[In, ...] | None
    judged: tuple[FunctionInput, ...] = ()


def _read_inputs(context: Context, items: tuple[Value, ...] | None, options: Options) -> Inputs:
    if items is None or any(isinstance(item, Sequence) for item in items):
        return Inputs(None)
    given = {key for key, _ in read_pairs(options.givens).pairs}
    declared, judged = [], list[FunctionInput]()
    for position, item in enumerate(items):
        if isinstance(item, In):
            entry = item
        else:
            entry = In(operand(context, item), downcast=options.allow_input_downcast)
            # Something unknown may be an `In` with a default.
            entry.optional = not isinstance(item, Tensor)
        declared.append(entry)
        variable = entry.variable
        if variable.opaque:
            continue
        computed = not isinstance(variable, (FreeVariable, SharedVariable, ConstantVariable, StepArgument))
        found = FunctionInput(variable, position, computed)
        if isinstance(variable, (SharedVariable, ConstantVariable)):
            shared = isinstance(variable, SharedVariable)
            found = found._replace(
                fault="shared" if shared else "array" if isinstance(item, Array) else "constant"
            )
        elif any(earlier.variable is variable for earlier in judged):
            found = found._replace(fault="repeated")
        elif variable in given:
            found = found._replace(fault="given")
        judged.append(found)
    return Inputs(tuple(declared), tuple(judged))


def _read_outputs(context: Context, outputs: Value) -> list[Variable] | None:
    if holds_pair(context, [outputs, *(as_items(outputs) or ())]):
        return None
    if isinstance(outputs, Mapping):
        items = tuple(value for _, value in outputs.pairs) if outputs.complete else None
    else:
        items = (
            ()
            if is_none(outputs)
            else (outputs,)
            if isinstance(outputs, (Variable, Out))
            else as_items(outputs)
        )
    if items is None:
        return None
    values = (item.variable if isinstance(item, Out) else item for item in items)
    return [value if isinstance(value, Variable) else Variable.unknown() for value in values]


def _unused_givens(
    givens: tuple[Assignment, ...], needed: Reach, keys: dict[Tensor, None]
) -> tuple[tuple[Tensor, Tensor], ...]:
    """Every shared variable in `givens` becomes an input of the function, needed or not."""
    found = []
    for key, value, *_ in givens:
        if key not in needed.possibly and not key.opaque:
            brought = (t for t in reach([value], keys).surely if type(t) is SharedVariable and t not in keys)
            idle = next((tensor for tensor in brought if tensor not in needed.possibly), None)
            if idle is not None:
                found.append((key, idle))
    return tuple(found)


def _compile(
    context: Context,
    inputs: Inputs,
    outputs: Value,
    options: Options,
    holder: Site | None,
    bare_input: bool = False,
    is_eval: bool = False,
) -> CompiledFunction:
    update_pairs, given_pairs = read_pairs(options.updates), read_pairs(options.givens)
    results = _read_outputs(context, outputs)
    givens = read_replacements(context, given_pairs)
    updates = read_updates(context, update_pairs)
    declared = inputs.declared or ()
    roots: list[Tensor] = [*(results or ()), *(update.value for update in updates)]
    roots += [entry.update for entry in declared if entry.update is not None]
    cuts = dict.fromkeys(entry.variable for entry in declared)
    replacements = {given.target: given.value for given in givens}
    # An updated variable is an input that needs no use, and no more than that.
    targets = [update.target for update in updates if isinstance(update.target, SharedVariable)]
    needed = substituted([*roots, *(t for t in targets if t not in replacements)], cuts, replacements)

    keys = identities(replacements) if given_pairs.complete else None
    supplied = None if inputs.declared is None or keys is None else identities([*cuts, *keys])
    exact = keys is not None and len(keys) == len(replacements)
    complete = needed.complete and results is not None and update_pairs.complete and exact
    complete = complete and not has_default_updates(needed)
    missing: tuple[Tensor, ...] = ()
    if supplied is not None and not any(entry.fault for entry in inputs.judged):
        same_cuts = len(supplied) == len(cuts) + len(replacements)
        surely = needed.surely if same_cuts else substituted(roots, supplied, replacements).surely
        missing = tuple(t for t in surely if isinstance(t, FreeVariable) and t not in supplied)

    policy = options.on_unused_input
    strict = (setting(context, "on_unused_input", "raise") if is_none(policy) else as_str(policy)) == "raise"
    checked = [
        entry for entry in inputs.judged if strict and complete and declared[entry.position].update is None
    ]
    unused = tuple(
        entry
        for entry in checked
        if entry.fault is None and needed.possibly.keys().isdisjoint(identities([entry.variable]) or ())
    )
    read = (
        {tensor for user in needed.surely if user not in cuts for tensor in user.inputs} if givens else set()
    )
    loops = loops_in(needed.surely, cuts)
    flowing, traceable = flow([*roots, *replacements.values()], cuts) if loops else ({}, complete)
    states = (t.state for t in flowing if isinstance(t, (LoopOutput, StepArgument)) and t not in cuts)
    steps = [tensor for t in flowing if isinstance(t, (LoopOutput, StepArgument)) for tensor in sources(t)]
    event = FunctionCompiled(
        is_eval=is_eval,
        inputs=inputs.judged,
        holder=holder,
        bare_input=bare_input,
        updates=updates,
        updates_known=update_pairs.complete
        and as_bool(options.no_default_updates) is False
        and not any(update.target.opaque for update in updates),
        givens=tuple(given for given in givens if given.target in read and as_bool(options.rebuild_strict)),
        roots=(*roots, *replacements.values(), *steps),
        surely=needed.surely,
        possibly=needed.possibly,
        complete=complete,
        loops=loops,
        states=frozenset(filter(None, states)) if traceable and complete else None,
        missing=missing,
        unused=unused,
        unused_givens=_unused_givens(givens, needed, keys or {}) if strict and complete else (),
    )
    context.emit(event)
    fitting = keys is not None and not any(given.gap.exists for given in event.givens)
    return CompiledFunction(event, inputs.declared, outputs, results, replacements if fitting else None)


@model("theano.function")
def function(
    context: Context,
    inputs: Value,
    outputs: Value = NONE,
    mode: Value = NONE,
    updates: Value = NONE,
    givens: Value = NONE,
    no_default_updates: Value = FALSE,
    accept_inplace: Value = NONE,
    name: Value = NONE,
    rebuild_strict: Value = TRUE,
    allow_input_downcast: Value = NONE,
    profile: Value = NONE,
    on_unused_input: Value = NONE,
) -> Value:
    options = Options(
        updates, givens, no_default_updates, rebuild_strict, allow_input_downcast, on_unused_input
    )
    bare = isinstance(inputs, (Variable, In))
    read = _read_inputs(context, (inputs,) if bare else as_items(inputs), options)
    holder = inputs.origin if isinstance(inputs, Sequence) else None
    return _compile(context, read, outputs, options, holder, bare_input=bare)


@model("theano.Variable.eval")
def evaluate(context: Context, self: Variable, inputs_to_values: Value = NONE) -> Value:
    fed = read_pairs(inputs_to_values)
    readable = fed.complete and not isinstance(inputs_to_values, Sequence)
    inputs = _read_inputs(context, tuple(key for key, _ in fed.pairs) if readable else None, Options())
    compiled = _compile(context, inputs, self, Options(), fed.origin, is_eval=True)
    result = call(context, compiled, *(value for _, value in fed.pairs))
    # A shared variable may hold anything.
    return UNKNOWN if isinstance(self, SharedVariable) and self.shape is None else result


alias("theano.function", "theano.compile.function")
