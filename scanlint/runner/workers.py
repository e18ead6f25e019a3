"""Doing tasks in forked processes, so that they use every core and a crash costs one task."""

from __future__ import annotations

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from typing import NamedTuple, NoReturn, TypeVar

Result = TypeVar("Result")


class Died(NamedTuple):
    cause: str


class _Worker(NamedTuple):
    process: int
    queue: deque[int]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def perform(
    work: Callable[[int], Result], count: int, jobs: int, meanwhile: Callable[[], None] = lambda: None
) -> Generator[tuple[int, Result | Died], None, None]:
    """`work(index)` for each index below `count`, as each is finished.

    Each worker has a run of neighbouring tasks, which tend to need the same modules.
    `meanwhile` is called in this process once the workers have begun.
    """
    queues = [deque(range(count * job // jobs, count * (job + 1) // jobs)) for job in range(jobs)]
    workers: dict[Connection, _Worker] = {}
    doing: dict[Connection, int] = {}

    def assign(pipe: Connection) -> None:
        own, longest = workers[pipe].queue, max(queues, key=len)
        if longest:
            doing[pipe] = own.popleft() if own else longest.pop()
            # A worker that has just died is noticed when its answer is awaited.
            with suppress(OSError):
                pipe.send(doing[pipe])

    def start(queue: deque[int]) -> None:
        # Where there is no `fork`, or no room for a process, the tasks are left to this one.
        with suppress(OSError, AttributeError):
            pipe, far_end = Pipe()
            process = os.fork()
            if process == 0:
                _serve(work, far_end, [pipe, *workers])
            workers[pipe] = _Worker(process, queue)
            far_end.close()
            assign(pipe)

    try:
        for queue in queues:
            start(queue)
        meanwhile()
        while doing:
            for pipe in wait(list(doing)):
                assert isinstance(pipe, Connection)
                index = doing.pop(pipe)
                try:
                    result = pipe.recv()
                except (EOFError, OSError):
                    worker = workers.pop(pipe)
                    result = Died(_cause(_stop(pipe, worker)))
                    start(worker.queue)
                else:
                    assign(pipe)
                yield index, result
    finally:
        for pipe, worker in workers.items():
            os.kill(worker.process, signal.SIGKILL)
            _stop(pipe, worker)
    yield from ((index, work(index)) for queue in queues for index in queue)


def _serve(work: Callable[[int], object], pipe: Connection, inherited: Sequence[Connection]) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for other in inherited:
            other.close()
        while True:
            gc.freeze()
            pipe.send(work(pipe.recv()))
            # A task's garbage is cheapest to find now. What is left, such as trees, is never searched again.
            gc.collect()
    finally:
        os._exit(1)


# CPython keeps frames in 16 kB blocks, and asks the system for one whenever a recursion crosses the edge
# of the last. A frame of just over 1 MB gets a block of 2 MB, and the analysis runs in the rest of that.
_serve.__code__ = _serve.__code__.replace(co_stacksize=2**17)


def _stop(pipe: Connection, worker: _Worker) -> int:
    pipe.close()
    return os.waitstatus_to_exitcode(os.waitpid(worker.process, 0)[1])


def _cause(code: int) -> str:
    return f"its worker died ({signal.strsignal(-code) if code < 0 else f'exit code {code}'})"
