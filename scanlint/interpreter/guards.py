"""`try` and `with` statements."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from scanlint.interpreter import (
    attributes,
    expressions,
    externals,
    flow,
    functions,
    statements,
    targets,
    variables,
)
from scanlint.interpreter.expectations import EXPECTED, exception_names, expects_error, only_raises_again
from scanlint.interpreter.objects import INERT, Arguments, Function, Manager
from scanlint.source import nodes
from scanlint.values import INSPECTED, NONE, UNKNOWN, External, Unknown, Value

if TYPE_CHECKING:
    from scanlint.interpreter.machine import Interpreter

# These stop work that was going well, so what follows may count on the body.
INTERRUPTIONS = frozenset({"KeyboardInterrupt", "SystemExit", "OutOfRangeError", "CancelledError"})


def execute_try(run: Interpreter, node: nodes.Try) -> bool:
    if not node.final:
        return _attempt(run, node)
    return flow.with_cleanup(run, partial(_attempt, run, node), partial(statements.execute, run, node.final))


def _attempt(run: Interpreter, node: nodes.Try) -> bool:
    handlers = [handler for handler in node.handlers if not only_raises_again(handler)]
    caught = frozenset(name for handler in handlers for name in exception_names(handler))
    imported: dict[str, Value] = {}

    def attempt() -> bool:
        outer = run.caught
        run.caught = outer | caught
        try:
            finished = statements.execute(run, node.body)
        except flow.Raised:
            if not handlers:
                raise
            run.caught = outer
            return flow.fork(
                run, [partial(_handle, run, handler) for handler in handlers], [True] * len(handlers)
            )
        finally:
            run.caught = outer
        imported.update(_imported_by(run, node.body))
        return finished and statements.execute(run, node.otherwise)

    alternatives = [partial(_handle, run, h) for h in handlers if not exception_names(h) <= INTERRUPTIONS]
    finished = (
        flow.fork(run, [attempt, *alternatives], [False] + [True] * len(alternatives))
        if alternatives
        else attempt()
    )
    # A fallback import stands for the same thing as the first choice.
    for name, value in imported.items():
        if isinstance(run.frame.slots.get(name), Unknown):
            variables.bind(run, name, value)
    return finished


def _imported_by(run: Interpreter, block: nodes.Block) -> dict[str, Value]:
    entries = (
        entry for statement in block if isinstance(statement, nodes.Import) for entry in statement.names
    )
    names = (entry.alias or entry.name.partition(".")[0] for entry in entries)
    return {name: run.frame.slots[name] for name in names if name in run.frame.slots}


def _handle(run: Interpreter, handler: nodes.Handler) -> bool:
    if handler.name is not None:
        variables.bind(run, handler.name, INSPECTED)
    return statements.execute(run, handler.body)


def execute_with(run: Interpreter, node: nodes.With) -> bool:
    manager = expressions.evaluate(run, node.manager)
    run.node = node.manager
    if isinstance(manager, Manager) and isinstance(manager.call.function, Function):
        finished = _run_inside_generator(run, node, manager)
        if finished is not None:
            return finished
    entered = attributes.special(run, manager, "__enter__")
    if entered is None and not isinstance(manager, (Unknown, External)):
        run.forget(manager)
    was_unseen = run.in_unseen_block
    if entered is None and manager is not INERT and not expects_error(node.manager):
        run.unseen_calls += 1
        run.in_unseen_block = True

    def leave() -> None:
        run.node = node.manager
        if entered is not None:
            attributes.special(run, manager, "__exit__", *(() if manager.type_names else (NONE, NONE, NONE)))

    target = entered or (manager if isinstance(manager, Unknown) else UNKNOWN)
    try:
        return flow.with_cleanup(run, partial(_run_block, run, node, target), leave)
    finally:
        run.in_unseen_block = was_unseen


def _run_block(run: Interpreter, node: nodes.With, entered: Value) -> bool:
    if node.target is not None:
        targets.assign(run, node.target, entered)
    if not expects_error(node.manager):
        return statements.execute(run, node.body)
    outer, run.caught = run.caught, EXPECTED
    try:
        return flow.fork(run, [partial(statements.execute, run, node.body), flow.skip], [False, False])
    finally:
        run.caught = outer


def _run_inside_generator(run: Interpreter, node: nodes.With, manager: Manager) -> bool | None:
    """The block runs where the generator yields, inside whatever that has entered. None if it was not run."""
    frame = run.frame
    outcomes: list[bool] = []

    def run_block(entered: Value) -> None:
        inner, run.frame = run.frame, frame
        try:
            outcomes.append(_run_block(run, node, entered))
        finally:
            run.frame = inner

    call = manager.call
    assert isinstance(call.function, Function)
    if any(
        isinstance(inner, (nodes.Return, nodes.Jump))
        for statement in node.body
        for inner in nodes.walk(statement)
    ):
        # Leaving the block early would have to unwind the generator, so here it is not followed.
        externals.unmodelled(run, "", [call])
    else:
        functions.call(run, call.function, Arguments(list(call.arguments), call.keywords), run_block)
    return any(outcomes) if outcomes else None
