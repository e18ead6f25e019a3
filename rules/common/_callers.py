"""How far an edit inside a function reaches: to which callers, and to which other values."""

from __future__ import annotations

from collections.abc import Iterable

from scanlint.api import Event, Fix, Program, Safety, Site, Tensor, called_name, nodes, parameter_of


def covers_all_callers(evaluations: Iterable[Site | None], program: Program) -> bool:
    """Whether the functions that led to these evaluations of one expression are called in no other way."""
    places = [place for site in evaluations if site is not None for place in (site, *site.callers())]
    seen = {place.caller for place in places}
    functions = {place.function for place in places}
    return all(program.entered_from.get(function.node, set()) <= seen for function in functions if function)


def passed_for(site: Site | None) -> Site | None:
    """The caller's expression for a parameter that is read here, and nowhere else in its function."""
    if site is None or site.caller is None or site.function is None or parameter_of(site) is None:
        return None
    function, call = site.function.node, site.caller.node
    assert isinstance(function, nodes.Function)
    if not isinstance(call, nodes.Call) or len(site.function.mentions(site.text)) != 1 or function.decorators:
        return None
    if called_name(site.caller) != function.name:
        return None
    owner = site.function.parent
    names = [parameter.name for parameter in function.parameters if parameter.kind == "positional"]
    if owner is not None and isinstance(owner.node, nodes.Class):
        # Only in `self.method(...)` is it plain that the first parameter is not passed.
        names = names[1:] if site.caller.text.startswith("self.") else []
    return site.caller.argument(names.index(site.text) if site.text in names else None, site.text)


def runs_once(site: Site, program: Program) -> bool:
    """Whether an edit here reaches no other operands than those that were seen."""
    repeats = (nodes.For, nodes.While, nodes.Comprehension)
    around = (outer for place in (site, *site.callers()) for outer in place.ancestors())
    return not program.has_other_callers(site) and not any(
        isinstance(outer.node, repeats) for outer in around
    )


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
