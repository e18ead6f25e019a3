"""Entry points: a file's top level, and then each function that was not reached from there."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from scanlint.events.base import Event
from scanlint.interpreter import calls, classes, forgetting, functions, imports, statements
from scanlint.interpreter.flow import Exits, OutOfBudget, Raised
from scanlint.interpreter.machine import Interpreter
from scanlint.interpreter.objects import Arguments, Class, Frame, Function, Instance, LazyImport, Module
from scanlint.source import nodes
from scanlint.source.site import Site
from scanlint.values import UNKNOWN, Const, External, RecordType, Value, is_none
from scanlint.values.containers import PERHAPS

# Budgets, in statements run.
SCRIPT_STEPS = 150_000
FUNCTION_STEPS = 10_000

DEFINITIONS = (nodes.Function, nodes.Class, nodes.Import)


def interpret(run: Interpreter) -> dict[str, Value]:
    """Analyse the file, and give its top-level variables."""
    tree = run.source.tree
    frame = run.frame = imports.open_frame(run.main, tree)
    run.node = tree
    run.steps_left = SCRIPT_STEPS + len(tree.body)
    ended = False
    for statement in tree.body:
        # Once the script has ended, what it would have defined is still worth a look.
        if not ended or isinstance(statement, DEFINITIONS):
            run.steps_left = max(run.steps_left, FUNCTION_STEPS) if ended else run.steps_left
            ended |= not _attempt(run, partial(statements.execute, run, (statement,)))
    variables = dict(frame.slots)
    _enter_unreached(run, 0, classes.changes_in(tree.body))
    return variables


def interpret_skipped(run: Interpreter) -> list[Event]:
    """The events of the branches that were never taken. They show what the code says, not what it does."""
    run.events = []
    for block, frame in run.coverage.skipped():
        run.frame, run.entry = frame, Site(block[0], run.source)
        run.steps_left, run.doubtful, run.caught = FUNCTION_STEPS, False, frozenset()
        frame.returns = Exits(run)
        with _undone(run):
            _attempt(run, partial(statements.execute, run, block))
    return run.events


def _attempt(run: Interpreter, work: Callable[[], object]) -> bool:
    saved = run.frame, run.conditions, run.doubtful, run.caught, run.assumed, run.exits_taken
    try:
        work()
    except Raised:
        return False
    except (OutOfBudget, RecursionError):
        run.cut_short += 1
        return False
    finally:
        run.frame, run.conditions, run.doubtful, run.caught, run.assumed, run.exits_taken = saved
    return True


@contextmanager
def _undone(run: Interpreter) -> Iterator[None]:
    mark = run.heap.mark()
    yield
    run.heap.undo(mark)


def _enter_unreached(run: Interpreter, start: int, changes: frozenset[str]) -> None:
    """Enter each function defined since `start` that has not run. Likely callers go before their helpers."""
    defined = run.defined[start:]
    del run.defined[start:]
    mentioned = run.source.tree.scope.read
    groups: dict[Value, list[Function]] = {}
    for function in defined:
        groups.setdefault(function.owner or function, []).append(function)
    for owner, group in sorted(groups.items(), key=lambda item: _name_of(item[0]) in mentioned):
        waiting = [function for function in group if function.node not in run.judged]
        if not waiting:
            continue
        with _undone(run):
            _forget_variables(run, group[0].closure, changes)
            receiver = (
                _make_receiver(run, owner, waiting[0], changes) if isinstance(owner, Class) else UNKNOWN
            )
            for function in sorted(waiting, key=lambda function: function.node.name.startswith("_")):
                if function.node not in run.judged:
                    run.judged.add(function.node)
                    with _undone(run):
                        arguments = Arguments(_receivers(function, receiver), {}, True, True)
                        _enter(run, function, partial(functions.call, run, function, arguments), changes)
            _enter_unreached(run, start, changes)


def _name_of(owner: Value) -> str:
    return owner.node.name if isinstance(owner, (Class, Function)) else ""


def _receivers(function: Function, receiver: Value) -> list[Value]:
    names = {decorator.id for decorator in function.node.decorators if isinstance(decorator, nodes.Name)}
    takes_self = function.owner is not None and not names & {"staticmethod", "classmethod"}
    return [receiver] if takes_self and function.node.parameters and function.node.name != "__new__" else []


def _enter(
    run: Interpreter, function: Function, work: Callable[[], object], changes: frozenset[str] | None
) -> bool:
    """Run something as an entry point and, unless `changes` is None, then the functions that it defined."""
    start = len(run.defined)
    run.entry, run.frame, run.node = function.site, function.closure, function.node
    run.steps_left = FUNCTION_STEPS
    run.doubtful, run.caught = function.doubtful, function.caught
    finished = _attempt(run, work)
    if changes is not None:
        _enter_unreached(run, start, changes)
    return finished


def _forget_variables(run: Interpreter, closure: Frame, changes: frozenset[str]) -> None:
    """When a function is called is unknown, so it cannot count on variables that change."""
    frame: Frame | None = closure
    while frame is not None:
        for name in (
            frame.scope.rebound | changes | frame.scope.changes
            if frame.parent
            else frame.scope.rebound | changes
        ):
            if (
                not isinstance(frame.slots.get(name, UNKNOWN), (External, Module, LazyImport))
                and name in frame.slots
            ):
                run.heap.write(frame, name, UNKNOWN)
        frame = frame.parent


def _make_receiver(run: Interpreter, kind: Class, method: Function, changes: frozenset[str]) -> Value:
    """`self` as `__init__` leaves it, less what later code changes or a subclass is meant to fill in."""
    if any(isinstance(base, RecordType) for base in kind.mro):
        return UNKNOWN
    instance = Instance(kind)
    for base in kind.mro:
        for name, value in base.frame.slots.items() if isinstance(base, Class) else ():
            if is_none(value):
                instance.attributes.slots["const", name] = (Const(name), PERHAPS)
    initialiser = classes.lookup(kind.mro, "__init__")
    entry = initialiser if isinstance(initialiser, Function) and initialiser.owner is kind else method
    seen = entry is initialiser and entry.node in run.judged

    def initialise() -> None:
        # What it does with real arguments has been judged already.
        run.doubtful |= seen
        calls.initialise(run, instance, Arguments([], {}, True, True))

    finished = _enter(run, entry, initialise, None)
    if entry is initialiser:
        run.judged.add(entry.node)
    if not finished:
        forgetting.blur(run, instance.attributes)
    unset = {
        f".{key.value}"
        for key, value in instance.attributes.pairs
        if is_none(value) and isinstance(key, Const)
    }
    forgetting.forget_attributes(run, instance, classes.later_changes(run, kind) | changes | unset)
    return instance
