"""A progress bar, for runs that turn out long."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1


class ProgressBar:
    def __init__(self) -> None:
        self._due = time.monotonic() + QUIET_SECONDS
        self._bar: Progress | None = None

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() < self._due or not sys.stderr.isatty():
            return
        self._bar = self._bar or _started()
        self._bar.update(self._bar.task_ids[0], completed=done, total=total, refresh=True)
        self._due = time.monotonic() + _REDRAW_SECONDS

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()


def _started() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # It refreshes without a thread, since workers are forked while it is shown.
    bar = Progress(
        "Checking",
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("")
    bar.start()
    return bar
