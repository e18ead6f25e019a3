"""File patterns as users write them in flags and settings."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from scanlint.source.discovery import Patterns


class Globs:
    """Patterns in the syntax of `.gitignore`, relative to the first of the folders that holds the path."""

    def __init__(self, folders: Iterable[str], patterns: Sequence[str]) -> None:
        prefixes = [os.path.join(folder, "") for folder in folders] if patterns else []
        self._patterns = {
            prefix: Patterns(prefix, [_anchored(pattern, prefix) for pattern in patterns])
            for prefix in prefixes
        }

    def __call__(self, path: str, is_folder: bool = False) -> bool:
        for prefix, patterns in self._patterns.items():
            if path.startswith(prefix):
                return patterns(path, is_folder)
        return False


def _anchored(pattern: str, prefix: str) -> str:
    """Shells complete names as `./old` or as absolute paths, which `.gitignore` has no notion of."""
    for start in ("./", prefix):
        if pattern.startswith(start):
            return "/" + pattern.removeprefix(start)
    return pattern
