"""Whether a file can reach a framework, from its text and imports alone. It errs on the side of yes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import zip_longest

from scanlint.frameworks.versions import RELEASES
from scanlint.source.file import Source
from scanlint.source.project import Location, Project

_IMPORT = r"import\b[ \t]*(\((?:#[^\r\n]*|[^#)])*|(?:[^\\\r\n#;]|\\\r?\n)*)"
_FROM = r"\bfrom\b([\w. \t\\\r\n]*)\Z"
# How far before `import` its `from` may stand.
_LOOK_BACK = 300
# How many times the word may recur in the comments of one statement. It keeps the search linear.
_LOOK_AHEAD = 20


class Reach:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._known: dict[str, frozenset[str]] = {}
        self._imports: dict[str, list[Source]] = {}

    def frameworks(self, start: Source) -> frozenset[str]:
        """Those named by the nearest file that names any."""
        queue, seen = [start], {start.path}
        for source in queue:
            if source.path not in self._known:
                if named := frozenset(name for name in RELEASES if name in source.text):
                    self._known[source.path] = named
                else:
                    fresh = [each for each in self._imported(source) if each.path not in seen]
                    seen.update(each.path for each in fresh)
                    queue += fresh
            if found := self._known.get(source.path):
                self._known[start.path] = found
                return found
        self._known.update(dict.fromkeys(seen, frozenset()))
        return frozenset()

    def _imported(self, source: Source) -> list[Source]:
        if source.path not in self._imports:
            places = (
                place for name in set(imported_names(source.text)) for place in self._along(source, name)
            )
            found = {place.source.path: place.source for place in places if place.source is not None}
            self._imports[source.path] = [found[path] for path in sorted(found)]
        return self._imports[source.path]

    def _along(self, importer: Source, dotted: str) -> Iterator[Location]:
        name = dotted.lstrip(".")
        level = len(dotted) - len(name)
        first, *rest = ["", *name.split(".")] if level else name.split(".")
        places = self._project.candidates(importer, first, level)
        yield from places
        for part in rest:
            places = [child for place in places if (child := self._project.child(place, part))]
            yield from places


def imported_names(text: str) -> Iterator[str]:
    """Dotted names, with a dot before them for each level. Those in strings and comments come along."""
    # Each from its keyword, so that prose cannot swallow the statement after it.
    starts = [keyword.start() for keyword in re.finditer(r"import\b", text)]
    for start, limit in zip_longest(starts, starts[_LOOK_AHEAD:], fillvalue=len(text)):
        statement = re.compile(_IMPORT).match(text, start, limit)
        assert statement is not None
        names = re.findall(r"\w[\w.]*|\*", re.sub(r"#[^\r\n]*|\bas\s+\w+", "", statement[1]))
        before = text[max(0, start - _LOOK_BACK) : start]
        before = re.split(r"[\r\n]", re.sub(r"\\\r?\n", " ", before))[-1]
        origin = re.search(_FROM, before)
        owner = "".join(origin[1].split()) if origin else ""
        joint = "" if not owner or owner.endswith(".") else "."
        yield from (owner + joint + name for name in names)
