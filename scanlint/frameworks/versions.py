"""Which releases a script may run on: the targets, or else what the script itself gives away."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scanlint.values import Context

THEANO_0_8 = frozenset({"theano==0.8"})
THEANO_1_0 = frozenset({"theano==1.0"})
TF_0_12 = frozenset({"tensorflow==0.12"})
TF_1_15 = frozenset({"tensorflow==1.15"})
RELEASES = {"theano": THEANO_0_8 | THEANO_1_0, "tensorflow": TF_0_12 | TF_1_15}


def early(framework: str) -> str:
    """Beside a target: the project is pinned to an earlier release of that era, which may have what went late."""
    return f"early {framework}"


def _family(versions: frozenset[str]) -> frozenset[str]:
    return RELEASES[next(iter(versions)).partition("==")[0]]


class Releases:
    def __init__(self, targets: frozenset[str] = frozenset()) -> None:
        self.targets = targets
        self.ruled_out: frozenset[str] = frozenset()

    def possible(self, family: frozenset[str]) -> frozenset[str]:
        # A script that rules out every release is dated by none.
        return (self.targets & family) or (family - self.ruled_out) or family

    def has_target(self, versions: frozenset[str]) -> bool:
        """Whether a target was named for the framework of these releases."""
        return bool(self.targets & _family(versions))

    def must_heed(self, versions: frozenset[str]) -> bool:
        """Whether a fault on these releases counts: on any target, or else on all that are possible."""
        family = _family(versions)
        return bool(self.targets & versions) if self.targets & family else self.possible(family) <= versions


def runs_on(context: Context, versions: frozenset[str]) -> bool | None:
    """Whether the script runs on these releases and no other; None while both are possible."""
    possible = context.state(Releases).possible(_family(versions))
    return True if possible <= versions else None if possible & versions else False


def date(context: Context, versions: frozenset[str]) -> None:
    """The code being evaluated works only on these releases."""
    if not context.doubtful and not context.caught:
        context.state(Releases).ruled_out |= _family(versions) - versions
