"""Keeps a fix from being called safe in a function that also works on plain values."""

from __future__ import annotations

from scanlint.api import Event, Fix, Program, Safety, Site, Tensor

from ..theano._callers import covers_all_callers


def weighed_for_callers(fix: Fix | None, event: Event, tensor: Tensor, program: Program) -> Fix | None:
    """The fix, made unsafe if some call of its function may pass something else than a tensor."""
    if fix is None:
        return None
    faults = [other.site for other in program.events_of(type(event)) if other.site == event.site]
    safe = covers_all_callers(faults, program) and not _may_serve_others(event.site, tensor)
    return fix if safe else fix._replace(safety=Safety.UNSAFE)


def _may_serve_others(site: Site, tensor: Tensor) -> bool:
    """A free function of another module may be given arrays by scripts that are not in sight."""
    function = site.function
    if function is None or function.node not in site.source.tree.body:
        return False
    imported = any(caller.source is not site.source for caller in site.callers())
    return imported and not _is_made_in(function, tensor)


def _is_made_in(function: Site, tensor: Tensor) -> bool:
    """By a call of the framework, since an operator or a method would work on an array too."""
    while tensor.site is not None and function.contains(tensor.site):
        if not tensor.inputs or not tensor.op.startswith(tensor.plain().type_names):
            return True
        tensor = tensor.inputs[0]
    return False
