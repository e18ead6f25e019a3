"""Events of TensorFlow's loops, conditionals, arrays and cells."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from scanlint.events.base import Event, LoopTraced
from scanlint.events.tf_arrays import ArrayAccessed, ArrayHandle, ArrayStorage, MissedWrites, handle_of
from scanlint.tensors import DTypeConflict

if TYPE_CHECKING:
    from scanlint.events.tf_ops import Cut
    from scanlint.source.site import Site
    from scanlint.tensors import Dim, Shape, Tensor
    from scanlint.values import Callee, Value

__all__ = [
    "ArrayAccessed",
    "ArrayHandle",
    "ArrayStorage",
    "BranchesDiffer",
    "CapturedArray",
    "CellRepeated",
    "CondBranch",
    "CondBuilt",
    "CutAlongTime",
    "Frame",
    "GraphLoopBuilt",
    "Layout",
    "LayoutDifference",
    "LoopArityRefused",
    "LoopLayoutRefused",
    "LoopSequence",
    "LoopTensorUsed",
    "LoopTypeConflict",
    "LoopVariable",
    "MissedWrites",
    "NestPath",
    "StepOrderSwapped",
    "frame_of",
    "handle_of",
]

# The positions that lead to a part of a nested structure.
NestPath = tuple[int, ...]


class Frame:
    """A loop's body or a conditional's branch: the part of the graph that one traced function builds."""

    def __init__(self, outer: Frame | None, is_loop: bool) -> None:
        self.outer = outer
        # The innermost loop's frame, which may be this one.
        self.loop: Frame | None = self if is_loop else outer and outer.loop
        # Every tensor made while it was open, those of inner frames included.
        self.made: list[Tensor] = []
        # Whether some of those may really belong outside, as under `tf.init_scope`.
        self.porous = False
        self.built: GraphLoopBuilt | None = None
        # The loop's sequences, while its step runs.
        self.watched: list[LoopSequence] = []

    def holds(self, frame: Frame | None) -> bool:
        while frame is not None and frame is not self:
            frame = frame.outer
        return frame is self

    def captured(self) -> list[Tensor]:
        """What it uses from outside."""
        own = set(self.made)
        return list({used: None for tensor in self.made for used in tensor.inputs if used not in own})


def frame_of(value: Value) -> Frame | None:
    frame: Frame | None = getattr(value, "frame", None)
    return frame


class Layout(NamedTuple):
    """A nested structure without its contents."""

    kind: Literal["leaf", "none", "list", "tuple", "record", "dict", "unknown"]
    items: tuple[Layout, ...] = ()
    # A named tuple's class, or a dict's keys.
    name: str = ""

    def __str__(self) -> str:
        if self.kind in ("leaf", "none", "unknown"):
            return {"leaf": "a single value", "none": "None", "unknown": "a value"}[self.kind]
        if self.kind == "dict":
            return f"a dict of {self.name or 'nothing'}"
        return f"a named tuple `{self.name}`" if self.name else f"a {self.kind} of {len(self.items)}"


class LayoutDifference(NamedTuple):
    path: NestPath
    expected: Layout
    found: Layout

    @property
    def only_type(self) -> bool:
        """Whether both are sequences of the same length."""
        kinds = {self.expected.kind, self.found.kind}
        return kinds <= {"list", "tuple", "record"} and len(self.expected.items) == len(self.found.items)


class LoopVariable:
    """One tensor or array that a loop carries. Its values are unknown where they are not known to be one."""

    def __init__(self, name: str, path: NestPath, initial: Value, parameter: Value) -> None:
        self.name = name
        self.path = path
        self.initial = initial
        self.parameter = parameter
        # The static shape that it must keep.
        self.invariant: Shape | None = None
        self.returned: Value | None = None
        self.result: Value | None = None
        # The axes on which a step breaks the invariant, or all of them if it changes the rank; else None.
        self.changed_axes: tuple[int, ...] | None = None
        # Whether a step keeps the changed shape, once it is given it.
        self.settles = False
        # The placeholder or `py_func` whose unknown rank the returned value has.
        self.rankless: Tensor | None = None
        # The axes that must be `None` once the changing axes of all the loop's variables are.
        self.loose_axes: set[int] = set()

    @property
    def writes(self) -> list[ArrayAccessed]:
        """What the body writes to an array before handing it on."""
        returned, initial = handle_of(self.returned), handle_of(self.initial)
        shared = returned and initial and returned.storage is initial.storage
        return returned.writes(initial) if returned and shared else []


class LoopSequence:
    """One tensor that a loop steps through."""

    def __init__(self, path: NestPath, passed: Value, element: Value) -> None:
        self.path = path
        self.passed = passed
        self.element = element
        # Each op of the step that takes the whole sequence, and how that and the element can be written there.
        self.uses: list[tuple[Tensor, str | None, str | None]] = []
        # Whether the step is known to do nothing with the element.
        self.unused = False
        # Whether those ops would accept the element instead.
        self.replaceable = True


class CapturedArray(NamedTuple):
    """An array from outside that a body writes, and whose new handles it does not return."""

    array: ArrayHandle
    writes: tuple[ArrayAccessed, ...]
    # The expression that holds the array at the loop's call.
    spelling: str | None


class GraphLoopBuilt(LoopTraced):
    """`while_loop`, or one of the functions that are built on it."""

    def __init__(self, kind: str, frame: Frame, step: Callee | None) -> None:
        # The function's name, such as "scan".
        self.kind = kind
        self.frame = frame
        self.step = step
        self.condition: Callee | None = None
        self.predicate: Value | None = None
        # Whether it may stop before the predicate says so.
        self.capped = False
        # The options given that speak of the loop variables, however they were passed.
        self.options: set[str] = set()
        self.variables: list[LoopVariable] = []
        self.sequences: list[LoopSequence] = []
        self.captured_arrays: list[CapturedArray] = []
        # The layouts of the state as it was passed and as the step returned it.
        self.layout = Layout("unknown")
        self.returned_layout = Layout("unknown")
        self.returns: tuple[Site, ...] = ()

    def carried(self) -> Iterator[tuple[str, Value, Value]]:
        for variable in self.variables:
            if variable.returned is not None:
                yield variable.name, variable.parameter, variable.returned


@dataclass(eq=False)
class LoopArityRefused(Event):
    kind: str
    # "condition", "body" or "step".
    role: str
    function: Callee
    count: int


@dataclass(eq=False)
class LoopLayoutRefused(Event):
    """A step returned another structure than its loop expects."""

    loop: GraphLoopBuilt
    differences: tuple[LayoutDifference, ...]
    # What sets the expected structure, such as "the initializer".
    pattern: str
    # The dtypes of the returned values, in order.
    dtypes: tuple[str | None, ...]


@dataclass(eq=False)
class StepOrderSwapped(Event):
    """A step is refused, and fits once it is given the element first. Analysis goes on that way."""

    kind: str
    step: Callee
    # What each is, in words.
    state: str
    element: str


class LoopTypeConflict(DTypeConflict):
    """A step, or a conditional's second branch, returns another dtype than is expected."""

    advice = ""
    expected = ""
    found = ""
    # Set for a loop variable.
    loop: GraphLoopBuilt | None = None
    # The `return`s that hold the value at `path`.
    returns: tuple[Site, ...] = ()
    path: NestPath = ()
    # For a `map_fn` without `dtype=`: the layout and dtypes of what the step returns.
    undeclared: tuple[Layout, tuple[str | None, ...]] | None = None


@dataclass(eq=False)
class LoopTensorUsed(Event):
    """An op outside a loop took a tensor that was made inside it."""

    tensor: Tensor
    loop: Frame


@dataclass(eq=False)
class CutAlongTime(Event):
    """`split` or `unstack` cut the time axis of a scan's result into parts that are not runs of steps."""

    cut: Cut
    count: int
    steps: Dim
    loop: GraphLoopBuilt
    # The step's `concat` or `stack` of as many parts, if it has one.
    packing: Tensor | None
    # The axis of the result that can be cut instead, if there is one.
    axis: int | None
    # Whether the step itself takes the parts apart on that axis.
    unpacked_by_step: bool


class CondBranch(NamedTuple):
    # What was passed: a function, or by mistake its result.
    passed: Value
    is_callable: bool
    frame: Frame
    results: tuple[Tensor, ...]
    returns: tuple[Site, ...]


@dataclass(eq=False)
class CondBuilt(Event):
    kind: str
    predicates: tuple[Value, ...]
    branches: tuple[CondBranch, ...]


@dataclass(eq=False)
class BranchesDiffer(Event):
    kind: str
    first: CondBranch
    second: CondBranch
    # What the first returns is taken as expected.
    differences: tuple[LayoutDifference, ...]


@dataclass(eq=False)
class CellRepeated(Event):
    """One cell with weights serves several layers of a `MultiRNNCell`."""

    # Where it was constructed, and the list of layers.
    cell: Site | None
    layers: Site | None
    count: int
