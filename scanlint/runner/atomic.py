"""Writing a data file so that a reader sees its old or its new content, whole."""

from __future__ import annotations

import os
from contextlib import suppress


def write_whole(path: str, data: bytes) -> None:
    staged = f"{path}.{os.urandom(6).hex()}.tmp"
    try:
        with open(staged, "xb") as file:
            file.write(data)
        with suppress(FileNotFoundError):
            os.chmod(staged, os.stat(path).st_mode)
        os.replace(staged, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(staged)
        raise
