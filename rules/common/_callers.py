"""Keeps a fix from being called safe in a function that also works on plain values."""

from __future__ import annotations

from scanlint.api import Event, Fix, Program, Safety


def weighed_for_callers(fix: Fix | None, event: Event, program: Program) -> Fix | None:
    """The fix, made unsafe if some call of its function did not meet the same fault."""
    function = event.site.function
    if fix is None or function is None:
        return fix
    failing = {other.site.caller for other in program.events_of(type(event)) if other.site == event.site}
    all_fail = program.entered_from.get(function.node, set()) <= failing
    return fix if all_fail else fix._replace(safety=Safety.UNSAFE)
