"""Marking the defaults of command-line flags, so that a finding that rests on one can say so."""

from __future__ import annotations

from scanlint.source.site import Site
from scanlint.values.base import Const, Value
from scanlint.values.containers import Sequence


def flag_default(value: Value, flag: str, site: Site) -> Value:
    """The value, with each constant in it marked as the default of a flag."""
    if isinstance(value, Sequence) and value.items is not None:
        return value.rebuilt(
            flag_default(item, flag, site) if isinstance(item, Const) else item for item in value.items
        )
    if not isinstance(value, Const):
        return value
    written = value.origin or site
    return Const(value.value, Site(written.node, written.source, written.caller, flag))
