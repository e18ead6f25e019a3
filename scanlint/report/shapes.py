"""`--shapes`: a script with what was inferred beside each tensor assignment and loop."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rich.cells import cell_len

from scanlint.analysis import Trace
from scanlint.events.base import LoopTraced
from scanlint.report.excerpt import Row, displayed
from scanlint.report.terminal import painted
from scanlint.report.text import inert, shown_path
from scanlint.source.site import Site
from scanlint.tensors import Tensor
from scanlint.values import Value

# Remarks line up after the longest annotated line, but no further right than this.
_COLUMN = 60
# A line that runs many times shows this many of its different results.
_VARIANTS = 4


def render_shapes(traced: Trace, color: bool) -> str:
    source = traced.source
    remarks = _remarks(traced)
    rows: list[Row] = [[(f"==> {inert(shown_path(source.path))} <==", "bold")]]
    parts: list[tuple[int | None, str]]
    parts = [(cell.number, source.text[cell.start : cell.end]) for cell in source.cells]
    for cell, text in parts or [(None, source.text)]:
        if cell is not None:
            rows.append([(f"cell {cell}", "bold")])
        lines = [displayed(line.rstrip()) for line in re.split(r"\r\n?|\n", text.rstrip())]
        widths = [cell_len(line) for number, line in enumerate(lines, 1) if (cell, number) in remarks]
        column = min(_COLUMN, max(widths, default=0))
        for number, line in enumerate(lines, 1):
            margin = f"{number:>4} | "
            for remark in remarks.get((cell, number), [""]):
                comment = remark and f"{' ' * (column - cell_len(line))}  # {inert(remark)}"
                rows.append([(margin, "blue"), (line, ""), (comment, "cyan")])
                margin, line = "     | ", ""
    return painted([*rows, []], color)


def _remarks(traced: Trace) -> dict[tuple[int | None, int], list[str]]:
    variants: dict[tuple[int | None, int], dict[str, dict[str, None]]] = {}
    for site, name, description in _facts(traced):
        if site.source is traced.source:
            span = site.source.span(site.node.start, site.node.end)
            variants.setdefault((span.cell, span.line), {}).setdefault(name, {})[description] = None
    return {
        line: [
            f"{name}: {' | '.join(list(seen)[:_VARIANTS])}{' | ...' * (len(seen) > _VARIANTS)}"
            for name, seen in names.items()
        ]
        for line, names in variants.items()
    }


def _facts(traced: Trace) -> Iterator[tuple[Site, str, str]]:
    for site, value in traced.assignments:
        if isinstance(value, Tensor):
            yield site, " ".join(site.text.split()), _describe(value)
    for loop in traced.program.events_of(LoopTraced):
        for name, entering, leaving in loop.carried():
            yield loop.site, f"state {name}", f"in {_describe(entering)}, out {_describe(leaving)}"


def _describe(value: Value) -> str:
    if not isinstance(value, Tensor):
        return "unknown"
    flags = [dim.broadcast for dim in value.shape or ()]
    if all(flag is None for flag in flags):
        return value.describe()
    return f"{value.describe()} broadcast {''.join('?' if flag is None else 'FT'[flag] for flag in flags)}"
