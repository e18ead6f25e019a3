"""The releases that a project's own requirements pin."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from scanlint.settings.errors import SettingsError
from scanlint.settings.files import read_text

_FILES = r"requirements.*\.txt|setup\.py|pyproject\.toml|environment\.ya?ml"
_BOUND = r"(===?|~=|[<>!]=?|[=^~]|) *(\d+)(?:\.(\d+))?(?:\.(\d+))?[\w.*+]*"
# As pip and conda write it, or as Poetry does: `tensorflow = "^1.12"`.
_REQUIREMENT = (
    r"(?im)(?:^[ \t-]*|[\"']|::)(theano|tensorflow)(?:[-_][cg]pu)?(?:\[[\w, -]*\])?"
    rf"""(?: *= *(?:{{ *version *= *)?["']| *\(?)((?:{_BOUND}[ ,]*)+)"""
)
# The first version that is not nearest to the older release, and the first that is nearest to the newer.
# Theano 0.9 has names of both of its neighbours, so neither can stand for it.
_ERAS = {
    "theano": ("0.8", (0, 9, 0), (0, 10, 0), "1.0"),
    "tensorflow": ("0.12", (1, 0, 0), (1, 0, 0), "1.15"),
}


def pins_in(folder: str) -> dict[str, str | None]:
    """For each framework required here with a version: its target, or None if that is left open."""
    found: dict[str, set[str | None]] = {}
    for text in _requirement_files(folder):
        for match in re.finditer(_REQUIREMENT, re.sub("#.*", "", text)):
            framework = match[1].lower()
            found.setdefault(framework, set()).add(_nearest(framework, match[2]))
    decided = {framework: targets - {None} for framework, targets in found.items()}
    return {framework: targets.pop() if len(targets) == 1 else None for framework, targets in decided.items()}


def _requirement_files(folder: str) -> list[str]:
    texts = []
    with suppress(OSError):
        for name in os.listdir(folder):
            if re.fullmatch(_FILES, name) and os.path.isfile(path := os.path.join(folder, name)):
                # These files belong to other tools, so a fault in one only leaves the target open.
                with suppress(SettingsError):
                    texts.append(read_text(path))
    return texts


def _nearest(framework: str, bounds: str) -> str | None:
    older, older_ends, newer_starts, newer = _ERAS[framework]
    for operator, *parts in re.findall(_BOUND, bounds):
        version = tuple(int(part[:9] or 0) for part in parts)
        if operator not in ("<", "<=", "!=") and version >= newer_starts:
            return f"{framework}=={newer}"
        is_older = version <= older_ends if operator == "<" else version < older_ends
        if operator not in (">", ">=", "!=") and is_older:
            return f"{framework}=={older}"
    return None
