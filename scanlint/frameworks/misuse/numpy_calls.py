"""NumPy and `math` functions called on symbolic tensors. Each framework supplies its table."""

from __future__ import annotations

from collections import abc
from typing import Literal, NamedTuple

from scanlint.events.misuse import ValueDemanded
from scanlint.frameworks.misuse.results import follow, is_symbolic
from scanlint.tensors import Tensor
from scanlint.values import INSPECTED, Context, External, Value, as_items, as_number
from scanlint.values.models import Keywords, intercept


class Outcome(NamedTuple):
    """What a function does with a tensor."""

    # The exception on the newest release; empty if that gives a wrong result instead.
    raises: str
    # The framework's function with the same positional parameters, and its keywords for NumPy's.
    equivalent: str = ""
    keywords: abc.Mapping[str, str] = {}
    # Where it looks: at the first argument, at the first two, or at all of them and inside lists.
    operands: Literal["one", "two", "all"] = "one"
    # The releases on which it goes wrong, if not all; and the same when an operand is a scalar.
    versions: frozenset[str] | None = None
    scalar_versions: frozenset[str] | None = None


RANDOM = "random.rand random.randn random.normal random.uniform random.binomial random.randint"
# By framework, then by function. A plain name stands for a call that NumPy passes on to that op.
TABLES: dict[str, dict[str, Outcome | str]] = {}


def rows(module: str, names: str, outcome: Outcome) -> dict[str, Outcome | str]:
    """Rows that differ only in name. `name:other` renames the equivalent, and `name:` has none."""
    table: dict[str, Outcome | str] = {}
    for entry in names.split():
        name, renamed, own = entry.partition(":")
        own = own if renamed else name
        equivalent = outcome.equivalent.format(own) if own else ""
        table[f"{module}.{name}"] = outcome._replace(equivalent=equivalent)
    return table


def _symbolic(values: abc.Iterable[Value]) -> list[Tensor]:
    return [value for value in values if isinstance(value, Tensor) and is_symbolic(value)]


def _is_scalar(value: Value) -> bool:
    return value.rank == 0 if isinstance(value, Tensor) else as_number(value) is not None


def _judge(context: Context, name: str, outcome: Outcome, operands: abc.Sequence[Value]) -> Value:
    tensors = _symbolic(operands)
    versions = outcome.versions
    if outcome.scalar_versions is not None and any(map(_is_scalar, operands)):
        versions = outcome.scalar_versions
    if not tensors or versions == frozenset():
        return INSPECTED
    keywords = dict(outcome.keywords)
    return follow(
        context, ValueDemanded(tensors[0], name, outcome.raises, outcome.equivalent, keywords, versions)
    )


def _call(
    context: Context, function: External, arguments: abc.Sequence[Value], keywords: Keywords
) -> Value | None:
    everything = [item for given in (*arguments, *keywords.values()) for item in as_items(given) or (given,)]
    tensors = _symbolic(everything)
    if not tensors:
        return None
    outcome = TABLES[tensors[0].framework].get(function.name)
    if isinstance(outcome, Outcome):
        operands = {"one": arguments[:1], "two": arguments[:2], "all": everything}[outcome.operands]
        return _judge(context, function.name, outcome, operands)
    if outcome is not None and not keywords and _symbolic(arguments):
        return context.call(External(outcome), arguments)
    return INSPECTED


intercept(_call, "numpy", "math")
