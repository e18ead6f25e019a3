"""Class statements, member lookup along the bases, and `isinstance`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from scanlint.interpreter import calls, expressions, forgetting, statements, variables
from scanlint.interpreter.objects import (
    Arguments,
    Class,
    Descriptor,
    Frame,
    Function,
    Instance,
    Module,
    Partial,
    Stream,
)
from scanlint.source import nodes
from scanlint.values import Const, External, Mapping, RecordType, Sequence, SliceValue, Unknown, Value
from scanlint.values.base import CONCRETE
from scanlint.values.models import LIBRARY

if TYPE_CHECKING:
    from scanlint.interpreter.machine import Interpreter

# The library classes that each kind of plain value is an instance of.
PLAIN_TYPES = {
    "bool": ("builtins.bool", "builtins.int", "numbers.Integral", "numbers.Real", "numbers.Number"),
    "int": ("builtins.int", "numbers.Integral", "numbers.Real", "numbers.Number"),
    "float": ("builtins.float", "numbers.Real", "numbers.Number"),
    "str": ("builtins.str", "collections.Sequence", "collections.Iterable"),
    "list": ("builtins.list", "collections.Sequence", "collections.Iterable"),
    "tuple": ("builtins.tuple", "collections.Sequence", "collections.Iterable"),
    "set": ("builtins.set", "collections.Iterable"),
    "dict": ("builtins.dict", "collections.Mapping", "collections.Iterable"),
    "slice": ("builtins.slice",),
}
BUILTIN_TYPES = frozenset(names[0] for names in PLAIN_TYPES.values())
DECIDED_TYPES = frozenset(name for names in PLAIN_TYPES.values() for name in names)


def execute_class(run: Interpreter, node: nodes.Class) -> bool:
    decorators = [expressions.evaluate(run, decorator) for decorator in node.decorators]
    bases = [expressions.evaluate(run, base) for base in node.bases]
    bases = [base for base in bases if not (isinstance(base, External) and base.name == "builtins.object")]
    outer = run.frame
    kind = Class(node, Frame(outer.module, outer.source, node.scope, outer, outer.caller), bases)
    run.frame = kind.frame
    run.classes.append(kind)
    try:
        statements.execute(run, node.body)
    finally:
        run.frame = outer
        run.classes.pop()
    if any(isinstance(base, External) and base.name.startswith("enum.") for base in bases):
        forgetting.forget_constants(run, kind.frame)
    value: Value = kind
    for decorator in reversed(decorators):
        run.node = node
        decorated = (
            value if isinstance(decorator, Unknown) else calls.call(run, decorator, Arguments([value], {}))
        )
        # Class decorators nearly all register the class and hand it back.
        value = value if isinstance(decorated, Unknown) else decorated
    variables.bind(run, node.name, value)
    return True


def lookup(lineage: Iterable[Value], name: str) -> Value | None:
    """A member that the project defines, unless a modelled base comes before it."""
    for base in lineage:
        if isinstance(base, Class):
            member: Value | None = base.frame.slots.get(name)
            if member is not None:
                return member
        elif isinstance(base, External) and f"{base.name}.{name}" in LIBRARY.models:
            return None
    return None


def lookup_kind(kind: Class | None, name: str) -> str:
    member = lookup(kind.mro, name) if kind else None
    return "callable" if isinstance(member, (Function, Descriptor)) else "data"


def library_bases(lineage: Iterable[Value]) -> tuple[str, ...]:
    """The foreign bases whose models take a project object. Those of builtin types do not."""
    return tuple(
        base.name for base in lineage if isinstance(base, External) and not base.name.startswith("builtins.")
    )


def is_closed(kind: Class | None) -> bool:
    """Whether all its members are the project's."""
    return kind is None or all(isinstance(base, Class) for base in kind.mro)


def is_a_dict(kind: Class | None) -> bool:
    """Such classes often make their entries their attributes."""
    return kind is not None and any(
        isinstance(b, External) and b.name.lower().endswith("dict") for b in kind.mro
    )


def defines(owner: Value, name: str) -> bool | None:
    if not isinstance(owner, Instance):
        return None
    if owner.kind is not None and lookup(owner.kind.mro, name) is not None:
        return True
    if owner.attributes.get(name) is None:
        return False
    return True if any(_is_name(key, name) for key, _ in owner.attributes.pairs) else None


def _is_name(key: Value, name: str) -> bool:
    return isinstance(key, Const) and key.value == name


def later_changes(run: Interpreter, kind: Class) -> frozenset[str]:
    """What the methods of a class and its bases change, apart from `__init__`."""
    if kind not in run.class_changes:
        blocks = [base.node.body for base in kind.mro if isinstance(base, Class)]
        run.class_changes[kind] = frozenset().union(*map(changes_in, blocks))
    return run.class_changes[kind]


def initial_changes(function: Function) -> frozenset[str]:
    """What an `__init__` sets, with those of its class's bases, which it may call."""
    if function.node.name != "__init__" or function.owner is None:
        return frozenset()
    members = [base.frame.slots.get("__init__") for base in function.owner.mro if isinstance(base, Class)]
    return function.node.scope.changes.union(
        *(m.node.scope.changes for m in members if isinstance(m, Function))
    )


def changes_in(block: Iterable[nodes.Node]) -> frozenset[str]:
    """What the functions and methods defined in a block change once their objects are made."""
    changes: frozenset[str] = frozenset()
    for node in block:
        if isinstance(node, nodes.Function):
            own = node.scope.changes
            changes |= {name for name in own if name[0] != "."} if node.name == "__init__" else own
        elif isinstance(node, (nodes.Class, nodes.If, nodes.Try, nodes.With, nodes.Handler)):
            changes |= changes_in(nodes.children(node))
    return changes


def plain_type(value: Value) -> str | None:
    if isinstance(value, Const):
        return type(value.value).__name__
    if isinstance(value, Sequence):
        return value.kind
    return "dict" if isinstance(value, Mapping) else "slice" if isinstance(value, SliceValue) else None


def is_instance(run: Interpreter, value: Value, kind: Value) -> bool | None:
    if isinstance(kind, Sequence) and kind.items is not None:
        answers = {is_instance(run, value, item) for item in kind.items}
        return True if True in answers else None if None in answers else False
    if isinstance(value, (Unknown, External, Stream)):
        return None
    if isinstance(kind, External):
        return is_library_instance(run, value, kind.name)
    if not isinstance(kind, (Class, RecordType)):
        return None
    own = value.kind if isinstance(value, Instance) else None
    if isinstance(value, Sequence) and value.record is not None:
        if value.record is kind:
            return True
        own = value.record.methods if isinstance(value.record.methods, Class) else None
    if own is None:
        return False
    return True if kind in own.mro else None if any(isinstance(base, Unknown) for base in own.mro) else False


def is_library_instance(run: Interpreter, value: Value, name: str) -> bool | None:
    if name == "builtins.object":
        return True
    plain = plain_type(value)
    if plain is not None:
        if name in PLAIN_TYPES.get(plain, ()):
            return True
        return False if name in DECIDED_TYPES or _is_modelled_class(name) else None
    if isinstance(value, Instance):
        if value.kind is not None and any(isinstance(b, External) and b.name == name for b in value.kind.mro):
            return True
        abstract = name.startswith("collections.")
        related = library_bases(value.kind.mro) if value.kind else ()
        unrelated = (
            name in BUILTIN_TYPES and related and not any(r.startswith("collections.") for r in related)
        )
        return False if (is_closed(value.kind) and not abstract) or unrelated else None
    if isinstance(value, (Function, Partial, Class, Module)):
        return False if name in DECIDED_TYPES or _is_modelled_class(name) else None
    if name in value.type_names:
        return True
    if not value.type_names or not value.exact_type:
        return (
            False
            if value.type_names and name in ("builtins.list", "builtins.tuple", "builtins.dict")
            else None
        )
    # An array library's scalars may derive from Python's numbers.
    numeric = name in ("builtins.float", "builtins.int") and value.priority == CONCRETE
    return False if (name in BUILTIN_TYPES and not numeric) or _is_modelled_class(name) else None


def _is_modelled_class(name: str) -> bool:
    return name in Value.modelled_classes
