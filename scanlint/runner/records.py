"""Getting each file's record: from memory, from the cache, or by checking the file."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache
from sys import intern

from scanlint.runner.cache import Cache
from scanlint.runner.check import Task, check, failed, prepare
from scanlint.runner.reach import Reach
from scanlint.runner.record import Record, content_key, decode, encode
from scanlint.runner.trees import Trees
from scanlint.settings import Configuration
from scanlint.source.project import Project, kind_of

# Told how many files are done, and how many there are.
Progress = Callable[[int, int], None]

# The `Task.weight` for which one more worker pays.
WORKER_WEIGHT = 100_000


class Records:
    def __init__(self, configuration: Configuration, store: Cache, progress: Progress) -> None:
        self._configuration = configuration
        self._store = store
        self._progress = progress
        self._trees = Trees(store)
        self._remembered: dict[str, Record] = {}
        self._kind_of = cache(kind_of)

    def new_project(self) -> Project:
        return Project(read=self._trees.read)

    def of(self, paths: Sequence[str], project: Project) -> list[Record]:
        """Only files that depend on something changed are checked again, also between passes of fixing."""
        reach, configuration = Reach(project), self._configuration
        tasks = [
            Task(
                source,
                configuration.of(source.path),
                configuration.targets(source.path),
                reach.frameworks(source),
            )
            for source in map(project.source, paths)
        ]
        key_of = cache(lambda path: content_key(project.source(path)))
        stale = [task for task in tasks if not self._recall(task, key_of)]
        if stale:
            for done, (task, record) in enumerate(self._check(stale, project), 1):
                self._remember(task, record)
                self._progress(done, len(stale))
        return [self._remembered[task.slot] for task in tasks]

    def _recall(self, task: Task, key_of: Callable[[str], str]) -> bool:
        record = self._remembered.get(task.slot)
        if record is None:
            text = self._store.get(task.slot)
            if text is None:
                return False
            record = decode(text)
            if any(self._kind_of(path) != kind for path, kind in record.probed.items()):
                return False
            self._remember(task, record)
        return all(key_of(path) == key for path, key in record.read.items())

    def _remember(self, task: Task, record: Record) -> None:
        """Many records name the same files, and what was probed does not change within a run."""
        read = {intern(path): intern(key) for path, key in record.read.items()}
        self._remembered[task.slot] = record._replace(read=read, probed={})

    def _check(self, tasks: Sequence[Task], project: Project) -> Iterator[tuple[Task, Record]]:
        from scanlint.runner.workers import Died, available_cores, perform

        def work(index: int) -> Record:
            record = check(tasks[index], project)
            # A fault of scanlint's own may be one of the moment, such as a lack of memory.
            if all(found.rule != "internal-error" for found in record.result.diagnostics):
                self._store.put(tasks[index].slot, "", encode(record))
            self._trees.trim(set(record.read))
            return record

        paying = min(available_cores(), max(1, sum(task.weight for task in tasks) // WORKER_WEIGHT))
        jobs = min(self._configuration.run.values.get("jobs", paying), len(tasks))
        self._prepare(tasks)
        with ExitStack() as stack:
            if jobs > 1 and self._store.folder is None:
                self._share_trees(stack)
            for index, result in stack.enter_context(closing(perform(work, len(tasks), jobs))):
                task = tasks[index]
                yield task, failed(task.source, result.cause) if isinstance(result, Died) else result

    def _prepare(self, tasks: Sequence[Task]) -> None:
        """LibCST takes longer to import than the models. After a small edit, the two load side by side."""
        from scanlint.runner.workers import perform

        frameworks = {name for task in tasks for name in task.frameworks}
        analysed = [task for task in tasks if task.frameworks]
        # Files that were checked before have left the trees of their imports in the cache.
        if all(self._store.get(task.slot) for task in analysed):
            edited = [task for task in analysed if self._trees.lacks(task.source)]
            if sum(task.weight for task in edited) < WORKER_WEIGHT:
                parsing = perform(
                    lambda index: self._trees.keep(edited[index].source),
                    len(edited),
                    int(bool(edited)),
                    meanwhile=lambda: prepare(frameworks, parser=False),
                )
                deque(parsing, maxlen=0)
                return
        prepare(frameworks, parser=True)

    def _share_trees(self, stack: ExitStack) -> None:
        """Without a cache, workers pass trees to each other through a folder that lasts as long as they do."""
        from tempfile import TemporaryDirectory

        try:
            folder = stack.enter_context(TemporaryDirectory(prefix="scanlint-", ignore_cleanup_errors=True))
        except OSError:
            return
        self._trees.cache = Cache(folder)
        stack.callback(setattr, self._trees, "cache", self._store)
