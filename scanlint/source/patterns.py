"""Path patterns in the syntax of `.gitignore`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate


class Patterns:
    """Patterns relative to a folder. Called with a path, it says if that or a folder above it is matched."""

    def __init__(self, folder: str, lines: Iterable[str]) -> None:
        self._prefix = os.path.join(os.path.abspath(folder), "")
        written = [line.rstrip() for line in lines if line.strip("!/ \t") and not line.startswith("#")]
        # The last that matches decides. Few are ever compiled, as few have their plain text in any path.
        self._patterns = [(_plain_text(line), line) for line in reversed(written)]

    def __call__(self, path: str, is_folder: bool) -> bool:
        *folders, _ = accumulate(self._relative(path).split("/"), lambda above, name: f"{above}/{name}")
        return any(self.verdict(folder, True) for folder in folders if folder) or bool(
            self.verdict(path, is_folder)
        )

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Of the path itself: True if matched, False if taken back by `!`, and None if no pattern speaks."""
        path = self._relative(path)
        for text, line in self._patterns:
            if text in path and (is_folder or not line.endswith("/")):
                regex = _compiled(line.removesuffix("/"))
                match = regex.search(path) if regex else None
                # pathspec marks a match of a folder above the path with a named group.
                if match and match.lastgroup is None:
                    return not line.startswith("!")
        return None

    def _relative(self, path: str) -> str:
        return path.removeprefix(self._prefix).replace(os.sep, "/")


def _plain_text(line: str) -> str:
    """The longest text that every path which the pattern matches must contain."""
    return max(re.split(r"^!|\[.*\]|[*?\\/\s]", line), key=len)


@cache
def _compiled(line: str) -> re.Pattern[str] | None:
    from pathspec import GitIgnoreSpec

    try:
        (pattern,) = GitIgnoreSpec.from_lines([line]).patterns
    except (ValueError, re.error):
        # Git passes over a malformed pattern too.
        return None
    regex: re.Pattern[str] | None = getattr(pattern, "regex", None)
    return regex
