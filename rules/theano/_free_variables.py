"""The fix that declares a free variable in place of a fill."""

from __future__ import annotations

from scanlint.api import (
    Edit,
    Fix,
    FunctionCompiled,
    Program,
    Tensor,
    name_for,
    reach,
)

from ._repairs import dtype_text, fix_of, own_call, rewrite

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


def supplied_to(function: FunctionCompiled) -> set[Tensor]:
    return {entry.variable for entry in function.inputs} | {given.target for given in function.givens}


def uses_fill(function: FunctionCompiled, variable: Tensor, anywhere: bool) -> bool:
    """Whether it needs the variable's own value, or with `anywhere` that of another made by the same call."""
    needed = (*function.possibly, *(tensor for loop in function.loops for tensor in loop.copied))
    made = (
        t for t in needed if t is variable or (anywhere and t.site == variable.site and t.op == variable.op)
    )
    return not supplied_to(function).issuperset(made)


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


def free_variable(variable: Tensor, program: Program, flags_unwanted: bool = False) -> Fix | None:
    functions = program.events_of(FunctionCompiled)
    twins = [
        e.variable for function in functions for e in function.inputs if e.variable.site == variable.site
    ]
    if any(twin.rank != variable.rank for twin in twins):
        return None
    safe = not any(
        uses_fill(function, variable, anywhere=True)
        or (not function.complete and supplied_to(function).isdisjoint(twins))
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
