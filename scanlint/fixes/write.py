"""Replaces files so that each holds its old or its new content, whole, whatever happens."""

from __future__ import annotations

import os
import shutil
import stat
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from scanlint.fixes.outcome import Change
from scanlint.source.errors import reason


def write_together(changes: Sequence[Change]) -> dict[str, str]:
    """Write files that share a repair. If one cannot be, none is, and the reasons are given by path."""
    targets = {change.path: os.path.realpath(change.path) for change in changes}
    staged: dict[str, str] = {}
    with ExitStack() as cleanup:
        try:
            for change in changes:
                staged[change.path] = _stage(targets[change.path], change.after.data, cleanup)
            for change in changes:
                if Path(change.path).read_bytes() != change.before.data:
                    raise OSError("it has changed since it was read")
            for change in changes:
                os.replace(staged[change.path], targets[change.path])
                del targets[change.path]
        except OSError as error:
            problems = dict.fromkeys(targets, "it shares a fix with a file that could not be written")
            return {**problems, change.path: reason(error)}
    return {}


def _stage(target: str, data: bytes, cleanup: ExitStack) -> str:
    """Put the content on disk beside the target, with the target's owner and permissions."""
    status = os.stat(target)
    if not stat.S_ISREG(status.st_mode):
        raise OSError("it is not a regular file")
    # The superuser may write to anything, and a rename would get past the file's mode too.
    if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError("it is read-only")
    if not os.access(os.path.dirname(target), os.W_OK):
        raise OSError("its folder is read-only")
    descriptor, staged = tempfile.mkstemp(prefix=".scanlint-", suffix=".tmp", dir=os.path.dirname(target))
    cleanup.callback(Path(staged).unlink, missing_ok=True)
    with open(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)
    if hasattr(os, "chown"):
        # Only the superuser may give a file away, but any member may keep its group.
        for owner in (-1, status.st_uid):
            with suppress(OSError):
                os.chown(staged, owner, status.st_gid)
    shutil.copystat(target, staged)
    os.utime(staged)
    return staged
