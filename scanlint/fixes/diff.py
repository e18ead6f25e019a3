"""A change as a patch that `git apply` accepts."""

from __future__ import annotations

import difflib
import io
import os
import re

from scanlint.fixes.outcome import Change


def unified_diff(change: Change, root: str = ".") -> bytes:
    """The file is named relative to `root`, and by its real name, as git does not patch through a link."""
    path = os.path.relpath(os.path.realpath(change.path), os.path.realpath(root))
    name = os.fsencode(path.replace(os.sep, "/"))
    # Git ends a line at a line feed alone, as `readlines` does.
    old, new = (io.BytesIO(source.data).readlines() for source in (change.before, change.after))
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, _quoted(b"a/" + name), _quoted(b"b/" + name))
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )


def _quoted(name: bytes) -> bytes:
    escaped = re.sub(rb'[\x00-\x1f\x7f"\\]', lambda match: b"\\%03o" % ord(match[0]), name)
    if escaped != name:
        return b'"' + escaped + b'"'
    return name + b"\t" if b" " in name else name
