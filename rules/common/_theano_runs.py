"""Whether a conflict that Theano notices only at run time is ever reached."""

from __future__ import annotations

from scanlint.api import FunctionCompiled, OpRefused, Program, Site, Tensor, reach

# Theano works these out from the sizes of an op's inputs, without running the op.
SIZE_READERS = ("shape", "size", "zeros_like", "ones_like", "identity_like")
RESHAPES = ("reshape", "flatten", "ravel")


def _reads_size(tensor: Tensor) -> bool:
    return tensor.op.rpartition(".")[2] in SIZE_READERS


def _computed(program: Program) -> set[Tensor] | None:
    """The tensors whose values some function may compute; None if that is not known."""
    functions = program.events_of(FunctionCompiled)
    if not functions or not all(function.complete for function in functions):
        return None
    roots = [root for function in functions for root in function.roots]
    readers = {tensor for tensor in reach(roots).possibly if _reads_size(tensor)}
    return set(reach(roots, cuts=readers).possibly)


def _eagerly_computed(program: Program) -> set[Tensor]:
    """The tensors that functions need outside the lazy branches of `ifelse`."""
    roots = [root for function in program.events_of(FunctionCompiled) for root in function.roots]
    choices = {tensor for tensor in reach(roots).possibly if tensor.op == "theano.ifelse.ifelse"}
    return set(reach(roots, cuts=choices).possibly)


def _replaced(program: Program) -> set[Tensor]:
    """The variables for which some function puts in another value, of any length."""
    functions = program.events_of(FunctionCompiled)
    inputs = {each.variable for function in functions for each in function.inputs if each.computed}
    return inputs | {pair.target for function in functions for pair in function.givens}


def _behind_refusals(program: Program) -> set[Site | None]:
    """Where the operands were made of ops that cannot even be built."""
    refused = [event.result for event in program.events_of(OpRefused) if not event.conflict.at_run]
    return {tensor.site for tensor in reach(refused).surely}


def may_never_fail(event: OpRefused, program: Program) -> bool:
    # An index that runs off a tensor with one axis too many is the same fault as what that then breaks.
    if event.conflict.raises == "IndexError" and event.at in program.once(_behind_refusals):
        return True
    if _is_never_run(event, program):
        return True
    if event.site != event.at:
        return event.result not in program.once(_eagerly_computed) or _sizes_may_change(event, set())
    return _sizes_may_change(event, program.once(_replaced))


def _is_never_run(event: OpRefused, program: Program) -> bool:
    uses: frozenset[str] = getattr(event.result, "uses", frozenset())
    # Of two reshapes in a row, the optimizer keeps only the second.
    if event.op.endswith(".reshape") and uses and uses <= {*SIZE_READERS, *RESHAPES}:
        return True
    computed = program.once(_computed)
    # Other code may compile what a function leaves behind when it is analysed without its callers.
    if computed is not None and event.entry is None:
        return event.result not in computed
    return bool(uses) and uses <= set(SIZE_READERS)


def _sizes_may_change(event: OpRefused, replaced: set[Tensor]) -> bool:
    """Whether a size at odds may stem from a variable that is replaced or resized at some time."""
    sources = reach([event.result], cuts=replaced).possibly
    changing = {tensor for tensor in sources if tensor in replaced or getattr(tensor, "resized", False)}
    if not any(tensor.op == "theano.shared" or _has_sizes(tensor) for tensor in changing):
        return False
    # Ops hand on the very `Dim` of an axis that they leave alone, so its source can be told.
    roots = [tensor for tensor in sources if not tensor.inputs and tensor not in changing]
    steady = [dim for tensor in roots for dim in tensor.shape or ()]
    return not all(any(dim is other for other in steady) for dim in event.conflict.dims)


def _has_sizes(tensor: Tensor) -> bool:
    return any(
        dim.size is not None and not dim.broadcast
        for dim in (*(tensor.shape or ()), *(tensor.contents or ()))
    )
