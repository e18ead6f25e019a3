"""An input of a compiled function that is the result of an op, where a free variable was meant."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scanlint.api import (
    Edit,
    Finding,
    Fix,
    FunctionCompiled,
    FunctionInput,
    Note,
    Program,
    ScanTraced,
    Severity,
    Site,
    Tensor,
    name_for,
    reach,
    rule,
)

from ._index import Index
from ._inputs import capturing_loop, folding_loop, input_span
from ._repairs import dtype_text, fix_of, is_fill, own_call, rewrite
from ._wording import named

KINDS = ("scalar", "vector", "matrix", "tensor3", "tensor4")
PREFIXES = {
    "floatX": "",
    "float32": "f",
    "float64": "d",
    "int8": "b",
    "int16": "w",
    "int32": "i",
    "int64": "l",
}
ARITHMETIC = re.compile(r"__r?(add|sub|mul|div|truediv|floordiv)__")
DECLARE = "declare it as a free variable"


@rule("computed-function-input", symptoms=("Non-unit value on shape on a broadcastable dimension",))
def computed_function_input(function: FunctionCompiled, program: Program) -> Iterator[Finding]:
    """An input of `theano.function` is made by `zeros`, `ones` or `alloc`, or by other ops that the call bypasses.

    A computed input is legal: Theano cuts the graph there. But what was decided while the graph was built
    stays decided. It is an error when a step of `scan` captures the input, because the loop then holds a copy
    of the zeros; when `ones` gives `n_steps`; and when a size of 1 made an axis broadcastable and a longer
    array is passed. Otherwise an input whose fill is never used gets a warning, as does `x = x / 255.0`
    followed by `function([x], ...)`, which skips the scaling.

    The fix declares a free variable of the same dtype and rank. It is safe if every function that needs the
    variable takes it as an input, and nothing relies on a broadcastable axis.

    Bad:
        prices = T.zeros([3])
        doubled, _ = theano.scan(lambda day: 2 * prices[day], sequences=T.arange(prices.shape[0]))
        run = theano.function([prices], doubled)

    Good:
        prices = T.vector("prices")
        doubled, _ = theano.scan(lambda day: 2 * prices[day], sequences=T.arange(prices.shape[0]))
        run = theano.function([prices], doubled)
    """
    for entry in function.inputs:
        if entry.computed and entry.fault is None:
            finding = _judge(function, entry, program)
            if finding is not None:
                yield finding


def _judge(function: FunctionCompiled, entry: FunctionInput, program: Program) -> Finding | None:
    variable, span = entry.variable, input_span(function, entry)
    name, maker = named(variable, "input"), variable.op.rpartition(".")[2]
    filled = is_fill(variable)
    made = Note(
        variable.site,
        f"`{maker}` makes a value here, not a free variable" if filled else "it is computed here",
    )
    if (loop := capturing_loop(function, variable)) is not None:
        return Finding(
            span,
            f"{name} is a computed value that a step of `scan` captures, so the loop ignores what is passed",
            notes=[
                made,
                Note(_first_reader(loop, variable), "the step reads it here, not through an argument"),
            ],
            effect=_capture_effect(function, variable),
            help=f"{DECLARE}, or pass it in `non_sequences`" if filled else "pass it in `non_sequences`",
            fix=_free_variable(variable, program) if filled else None,
        )
    if not filled:
        return _rebound(function, variable, span)
    if (loop := folding_loop(function, variable)) is not None:
        return Finding(
            span,
            f"{name} is made by `ones` and gives `n_steps`, which Theano folds to 1 as it builds the loop",
            notes=[made, Note(loop.site, "this builds a single step")],
            effect="one step runs, whatever is passed",
            help=DECLARE,
            fix=_free_variable(variable, program),
        )
    for call in program.once(Index).calls[function]:
        for argument in call.arguments if not call.doubtful else ():
            if argument.input is variable and argument.fault == "length" and not call.caught:
                axis = int(argument.detail)
                length = (argument.value.shape or ())[axis]
                return Finding(
                    span,
                    f"{name} is made by `{maker}` with size 1 on axis {axis}, so it accepts no other length there",
                    notes=[
                        made,
                        Note((variable.shape or ())[axis].origin, f"this 1 makes axis {axis} broadcastable"),
                        Note(call.site, f"this call passes length {length}"),
                    ],
                    effect="Theano raises TypeError at the call",
                    raises="TypeError",
                    help=DECLARE,
                    fix=_free_variable(variable, program, flags_unwanted=True),
                )
    if any(_may_use_fill(other, function, variable) for other in program.events_of(FunctionCompiled)):
        return None
    return Finding(
        span,
        f"{name} is made by `{maker}`, but its fill is never used",
        notes=[made],
        effect="this works until a step of `scan` captures the input, or one of its sizes is 1",
        help=DECLARE,
        fix=_free_variable(variable, program),
        severity=Severity.WARNING,
    )


def _first_reader(loop: ScanTraced, variable: Tensor) -> Site:
    return next((t.site for t in loop.copied if variable in t.inputs and t.site is not None), loop.site)


def _capture_effect(function: FunctionCompiled, variable: Tensor) -> str:
    if any(entry.variable is variable for entry in function.unused):
        return "Theano raises UnusedInputError, as nothing else reads the input"
    if function.missing:
        return "Theano raises MissingInputError for what the value is computed from"
    return "Theano raises nothing: it copies the defining expression into the loop, and results are wrong"


def _rebound(function: FunctionCompiled, variable: Tensor, span: Site) -> Finding | None:
    """`x = x / 255.0`, where `x` was free."""
    step, name = variable, variable.binding
    while name is not None and ARITHMETIC.fullmatch(step.op.rpartition(".")[2]):
        operands = [operand for operand in step.inputs if operand.op != "theano.tensor.constant"]
        if len(operands) != 1 or step.partial or step.site is None:
            break
        (raw,) = operands
        if raw.inputs:
            step = raw
            continue
        free = not raw.opaque and raw.op not in ("theano.shared", "theano.scan") and not is_fill(raw)
        same_name = re.search(rf"(?<![\w.]){re.escape(name.text)}(?![\w.])", step.site.text)
        if not free or not same_name or any(entry.variable is raw for entry in function.inputs):
            break
        return Finding(
            span,
            f"input `{name.text}` is no longer the free variable, so the function skips the arithmetic on it",
            notes=[Note(raw.site, "the free variable"), Note(variable.site, "the name is rebound to this")],
            effect="Theano raises nothing, and takes the argument as the computed value",
            help="give the computed value another name, and list the free variable as the input",
            severity=Severity.WARNING,
        )
    return None


def _supplied(function: FunctionCompiled) -> set[Tensor]:
    return {entry.variable for entry in function.inputs} | {given.target for given in function.givens}


def _uses_fill(function: FunctionCompiled, variable: Tensor, anywhere: bool) -> bool:
    """Whether it needs the variable's own value, or with `anywhere` that of another made by the same call."""
    needed = (*function.possibly, *(tensor for loop in function.loops for tensor in loop.copied))
    made = (
        t for t in needed if t is variable or (anywhere and t.site == variable.site and t.op == variable.op)
    )
    return not _supplied(function).issuperset(made)


def _may_use_fill(other: FunctionCompiled, function: FunctionCompiled, variable: Tensor) -> bool:
    if _uses_fill(other, variable, anywhere=other.entry != function.entry):
        return True
    # A graph that is not fully known may hold the variable, unless it is fed quite other inputs.
    supplied = _supplied(other)
    related = not supplied or not supplied.isdisjoint(_supplied(function))
    return not other.complete and other.entry == function.entry and variable not in supplied and related


def _relies_on_flag(function: FunctionCompiled, variable: Tensor) -> bool:
    """Whether some op may stretch, or drop, an axis that the variable's size of 1 flagged."""
    origins = {dim.origin for dim in variable.shape or () if dim.broadcast is not False}

    def flags(tensor: Tensor) -> int:
        return sum(dim.broadcast is not False and dim.origin in origins for dim in tensor.shape or ())

    needed = (*function.possibly, *(tensor for loop in function.loops for tensor in loop.copied))
    for user in needed if origins else ():
        name = user.op.rpartition(".")[2]
        combines = len(user.inputs) > 1 and name not in ("dot", "__getitem__", "concatenate")
        if (combines or name in ("dimshuffle", "squeeze")) and any(
            flags(t) > flags(user) for t in user.inputs
        ):
            return True
    return False


def _shape_needs_input(function: FunctionCompiled, variable: Tensor) -> bool:
    """Whether another input may be needed only for the sizes of the fill."""
    behind = reach([variable]).possibly
    read = {
        t for user in function.surely if user not in behind and user.op != "theano.scan" for t in user.inputs
    }
    read.update(tensor for loop in function.loops for tensor in loop.operands)
    return any(e.variable in behind and e.variable not in read for e in function.inputs if not e.computed)


def _free_variable(variable: Tensor, program: Program, flags_unwanted: bool = False) -> Fix | None:
    functions = program.events_of(FunctionCompiled)
    twins = [
        e.variable for function in functions for e in function.inputs if e.variable.site == variable.site
    ]
    if any(twin.rank != variable.rank for twin in twins):
        return None
    safe = not any(
        _uses_fill(function, variable, anywhere=True)
        or (not function.complete and _supplied(function).isdisjoint(twins))
        or _shape_needs_input(function, variable)
        or (not flags_unwanted and any(_relies_on_flag(function, twin) for twin in twins))
        for function in functions
    )
    alike = all(twin.dtype == variable.dtype for twin in twins)
    return fix_of(_declaration(variable, alike), safe)


def _declaration(variable: Tensor, one_dtype: bool) -> list[Edit] | None:
    call, rank = own_call(variable), variable.rank
    if call is None or rank is None:
        return None
    written = None if variable.op.endswith("alloc") else call.argument(1, "dtype")
    # A dtype that is worked out, or left to floatX, stays so.
    literal = written is None or written.text.strip("'\"") == variable.dtype
    default = not variable.op.endswith("alloc") and "dtype" not in variable.arguments
    prefix = "" if default else PREFIXES.get(variable.dtype or "") if literal and one_dtype else None
    dtype = dtype_text(call, variable.dtype) if written is None and one_dtype else None
    dtype_source = written.text if written else dtype and dtype.text
    if rank < len(KINDS) and prefix is not None:
        name, rest, imports = name_for(call, f"theano.tensor.{prefix}{KINDS[rank]}"), "()", []
    elif dtype_source is None:
        return None
    else:
        imports = dtype.edits if dtype else []
        general = rank >= len(KINDS)
        name = name_for(call, f"theano.tensor.{'TensorType' if general else KINDS[rank]}")
        rest = f"({dtype_source}, (False,) * {rank})()" if general else f"(dtype={dtype_source})"
    return name and [*imports, *name.edits, *rewrite(call, name.text + rest)]
