"""Finding an expression that names a value."""

from __future__ import annotations

from collections import deque

from scanlint.interpreter.objects import Frame, Instance
from scanlint.values import Const, Mapping, Sequence, Value

MAX_STEPS = 3


def spell(frame: Frame, wanted: Value) -> str | None:
    pending: deque[tuple[str, Value, int]] = deque()
    hidden: set[str] = set()
    current: Frame | None = frame
    while current is not None:
        pending.extend((name, value, 0) for name, value in current.slots.items() if name not in hidden)
        hidden.update(current.slots, current.scope.bound)
        current = current.parent
    seen: set[Value] = set()
    while pending:
        text, value, steps = pending.popleft()
        if value is wanted:
            return text
        if steps < MAX_STEPS and value not in seen:
            seen.add(value)
            pending.extend((text + suffix, part, steps + 1) for suffix, part in _parts(value))
    return None


def _parts(value: Value) -> list[tuple[str, Value]]:
    if isinstance(value, Instance):
        return [(f".{key.value}", part) for key, part in value.attributes.pairs if isinstance(key, Const)]
    if isinstance(value, Mapping):
        return [(f"[{key.value!r}]", part) for key, part in value.pairs if isinstance(key, Const)]
    if isinstance(value, Sequence) and value.items is not None and value.kind != "set":
        if value.record is not None:
            return [
                (f".{field}", part) for field, part in zip(value.record.fields, value.items, strict=False)
            ]
        return [(f"[{index}]", part) for index, part in enumerate(value.items)]
    return []
