"""`--statistics`: what was found, and how much of the code scanlint could see into."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from scanlint.report.text import shown_path
from scanlint.runner import Linted

_ROWS = 15


def statistics(linted: Linted) -> Iterator[str]:
    yield from _table("Findings by rule:", Counter(finding.rule for finding in linted.findings), None)
    total = 0
    unmodelled: Counter[str] = Counter()
    for result in linted.results:
        for name, sites, modelled in result.calls:
            total += sites
            unmodelled[name] += sites - modelled
    known = total - unmodelled.total()
    # Rounded down, so that 100% means all.
    share = f"{known:,} of {total:,} ({1000 * known // total / 10}%)" if total else "none were seen"
    yield f"Framework calls modelled: {share}"
    yield from _table("Commonest calls that are not modelled, and so not checked:", +unmodelled, _ROWS)
    cut_short = Counter({shown_path(result.path): result.cut_short for result in linted.results})
    yield from _table("Entry points cut short:", +cut_short, _ROWS)


def _table(title: str, counts: Counter[str], limit: int | None) -> Iterator[str]:
    if counts:
        yield title
        for name, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit]:
            yield f"{count:>7,}  {name}"
