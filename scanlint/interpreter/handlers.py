"""`try` statements."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from scanlint.interpreter import (
    flow,
    statements,
    variables,
)
from scanlint.interpreter.expectations import exception_names, only_raises_again
from scanlint.source import nodes
from scanlint.values import INSPECTED, Unknown, Value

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
