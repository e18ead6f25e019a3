"""Python's comparison, assignment and conversion protocols, which both frameworks leave out alike."""

from __future__ import annotations

from functools import partial

from scanlint.events.misuse import IdentityCompared, ItemAssigned, ValueDemanded
from scanlint.frameworks.misuse.results import Result, follow, is_symbolic
from scanlint.tensors import Tensor
from scanlint.values import UNKNOWN, Const, Context, Unknown, Value, as_items, as_number
from scanlint.values.models import model


def demand_value(demand: str, context: Context, self: Tensor, raises: str = "TypeError") -> Value:
    result = follow(context, ValueDemanded(self, demand, raises))
    return UNKNOWN if demand in ("index", "iteration") else result


def _holds_numbers(value: Value) -> bool:
    if isinstance(value, Tensor):
        return not is_symbolic(value)
    return all(as_number(item) is not None for item in as_items(value) or (value,))


def _compare(negated: bool, context: Context, self: Tensor, other: Value) -> Value:
    with_numbers = _holds_numbers(other)
    if isinstance(other, (Unknown, Result)):
        same = None
    elif isinstance(other, Tensor) and not with_numbers:
        same = True if other is self else None if self.opaque or other.opaque else False
    elif with_numbers:
        same = None  # The author expects either outcome, so both are analysed.
    else:
        return Const(negated)
    truth = None if same is None else same != negated
    return follow(context, IdentityCompared(self, other, with_numbers, negated), truth)


def _assign_item(context: Context, self: Tensor, index: Value, value: Value) -> Value:
    context.emit(ItemAssigned(self))
    # It was meant to depend on the value, which must not be taken for unused.
    self.partial = True
    return UNKNOWN


def register_protocols(*type_names: str) -> None:
    members = {
        "__eq__": partial(_compare, False),
        "__ne__": partial(_compare, True),
        "__len__": partial(demand_value, "len"),
        "__int__": partial(demand_value, "number"),
        "__float__": partial(demand_value, "number"),
        "__index__": partial(demand_value, "index"),
    }
    for member, implementation in members.items():
        model(*(f"{owner}.{member}" for owner in type_names))(implementation)
    model(*(f"{owner}.__setitem__" for owner in type_names))(_assign_item)
