"""`with` statements."""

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
)
from scanlint.interpreter.expectations import EXPECTED, expects_error
from scanlint.interpreter.objects import INERT, Arguments, Function, Manager
from scanlint.source import nodes
from scanlint.values import NONE, UNKNOWN, External, Unknown, Value

if TYPE_CHECKING:
    from scanlint.interpreter.machine import Interpreter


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
