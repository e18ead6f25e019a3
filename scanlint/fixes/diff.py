"""A change as a patch that `git apply` accepts."""

from __future__ import annotations

import io
import os
import re
from difflib import SequenceMatcher
from typing import Any

from scanlint.fixes.outcome import Change

# The lines in which the two texts are first looked at for where they agree again.
_WINDOW = 100


def unified_diff(change: Change, root: str = ".") -> bytes:
    """The file is named relative to `root`, and by its real name, as git does not patch through a link."""
    path = os.path.relpath(os.path.realpath(change.path), os.path.realpath(root))
    name = os.fsencode(path.replace(os.sep, "/"))
    # Git ends a line at a line feed alone, as `readlines` does.
    old, new = (io.BytesIO(source.data).readlines() for source in (change.before, change.after))
    lines = [b"--- %s\n" % _quoted(b"a/" + name), b"+++ %s\n" % _quoted(b"b/" + name)]
    for hunk in _NearbyMatcher(old, new).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        lines.append(b"@@ -%s +%s @@\n" % (_range(old_start, old_end), _range(new_start, new_end)))
        for tag, i, next_i, j, next_j in hunk:
            if tag == "equal":
                lines += (b" " + line for line in old[i:next_i])
            else:
                lines += (b"-" + line for line in old[i:next_i])
                lines += (b"+" + line for line in new[j:next_j])
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )


class _NearbyMatcher(SequenceMatcher[bytes]):
    """Compares only the lines near each difference. A notebook's outputs would take difflib many seconds."""

    def __init__(self, old: list[bytes], new: list[bytes]) -> None:
        super().__init__(None, (), ())
        self._old, self._new = old, new

    def get_opcodes(self) -> list[Any]:
        old, new = self._old, self._new
        found = []
        i = j = 0
        while i < len(old) or j < len(new):
            same = 0
            while i + same < len(old) and j + same < len(new) and old[i + same] == new[j + same]:
                same += 1
            removed, added = (same, same) if same else self._distance_to_match(i, j)
            found.append(("equal" if same else "replace", i, i + removed, j, j + added))
            i, j = i + removed, j + added
        return found

    def _distance_to_match(self, i: int, j: int) -> tuple[int, int]:
        window = _WINDOW
        while True:
            old, new = self._old[i : i + window], self._new[j : j + window]
            first = SequenceMatcher(None, old, new).get_matching_blocks()[0]
            if first.size or max(len(old), len(new)) < window:
                return first.a, first.b
            window *= 2


def _range(start: int, end: int) -> bytes:
    """An empty range is named by the line before it."""
    return b"%d,%d" % (start + (end > start), end - start)


def _quoted(name: bytes) -> bytes:
    escaped = re.sub(rb'[\x00-\x1f\x7f"\\]', lambda match: b"\\%03o" % ord(match[0]), name)
    if escaped != name:
        return b'"' + escaped + b'"'
    return name + b"\t" if b" " in name else name
