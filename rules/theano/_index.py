"""Look-ups over all of a program's loops, functions and calls, each built once."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from scanlint.api import FunctionCalled, FunctionCompiled, Program, ScanState, ScanTraced, Site

from ._places import state_site


class Index:
    """Get it with `program.once(Index)`."""

    def __init__(self, program: Program) -> None:
        self.loops = program.events_of(ScanTraced)
        # The functions that hold each loop, and the calls of each function.
        self.users: dict[ScanTraced, list[FunctionCompiled]] = defaultdict(list)
        self.calls: dict[FunctionCompiled, list[FunctionCalled]] = defaultdict(list)
        # The loops built at each call, and those whose steps return by the same expressions.
        self.built_at: dict[Site, list[ScanTraced]] = defaultdict(list)
        self.returning_by: dict[tuple[Site, ...], list[ScanTraced]] = defaultdict(list)
        for function in program.events_of(FunctionCompiled):
            for loop in function.loops:
                self.users[loop].append(function)
        for call in program.events_of(FunctionCalled):
            self.calls[call.function].append(call)
        for loop in self.loops:
            self.built_at[loop.site].append(loop)
            self.returning_by[loop.returns].append(loop)

    @cached_property
    def passed_by(self) -> dict[Site | None, list[ScanState]]:
        """The states by the expression that puts them in `outputs_info`."""
        found = defaultdict(list)
        for loop in self.loops:
            for state in loop.states:
                found[state_site(loop, state)].append(state)
        return found

    def always_one_state(self, loop: ScanTraced, passed: Site) -> bool:
        """Whether no other call of the loop passes a list, or nothing, by the same expression."""
        sharing = set(self.passed_by[passed])
        repeats = self.built_at[loop.site] if loop.site.contains(passed) else ()
        return all(not sharing.isdisjoint(each.states) for each in repeats)
