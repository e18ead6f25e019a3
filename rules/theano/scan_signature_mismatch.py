"""A step, a return value or a use of the result that does not fit `scan`."""

from __future__ import annotations

from collections.abc import Iterator

from scanlint.api import (
    Edit,
    Finding,
    Note,
    Program,
    ScanPairMisused,
    ScanRefused,
    ScanTraced,
    Site,
    append_item,
    fresh_name,
    nodes,
    replace,
    rule,
    wrap,
)

from ._places import inside, item, loop_argument
from ._repairs import call_around, fix_of, rewrite, together
from ._wording import counted

RULE_OF_RETURNS = "return the outputs, then any updates, then any `until`; group several outputs in one list"


@rule(
    "scan-signature-mismatch",
    symptoms=(
        "Please provide None as outputs_info for any output that does not feed back into scan",
        "Scan cannot parse the return value of your lambda expression",
        "The return value of the lambda function has been restricted",
        "The return value of your scan lambda expression may only be made of",
        "No information about the number of steps provided",
        "Outputs must be theano Variable or Out instances",
    ),
)
def scan_signature_mismatch(
    event: ScanRefused | ScanTraced | ScanPairMisused, program: Program
) -> Iterator[Finding]:
    """The step of `scan` takes or returns the wrong things, or the result of `scan` is not unpacked.

    The step gets one argument for each tap of each sequence, then for each tap of each entry of
    `outputs_info` that is not `None`, then for each non-sequence. It returns one output for each entry of
    `outputs_info`, then any updates, then any `until`. A loop needs sequences or `n_steps`, and always
    returns the pair `(outputs, updates)`.

    Grouping or reordering the return value and unpacking the pair are safe fixes. Adding `None` entries to
    `outputs_info` is unsafe.

    Bad:
        values = T.dvector("values")
        steps, _ = theano.scan(lambda now: now, sequences=dict(input=values, taps=[-1, 0]))

    Good:
        values = T.dvector("values")
        steps, _ = theano.scan(lambda before, now: now - before, sequences=dict(input=values, taps=[-1, 0]))
    """
    if isinstance(event, ScanRefused):
        yield REFUSALS[event.fault](event)
    elif isinstance(event, ScanPairMisused):
        yield _not_unpacked(event.loop, event.site)
    elif not any(misuse.loop is event for misuse in program.events_of(ScanPairMisused)):
        use = next((use for use in _uses(event.site) if _is_tensor_use(use)), None)
        if use is not None:
            yield _not_unpacked(event, use.parent or use)


def _no_steps(event: ScanRefused) -> Finding:
    return Finding(
        event.site,
        "the loop has neither sequences nor `n_steps`",
        effect="Theano raises ValueError at this call",
        raises="ValueError",
        help="pass `n_steps`; with `until`, it is the most steps that may run",
    )


def _arity(event: ScanRefused) -> Finding:
    step = event.step
    assert step is not None
    given, most = sum(event.arguments), len(step.parameters)
    bound = "" if step.required == most and not step.variadic else "at most " if given > most else "at least "
    takes = bound + counted(most if given > most else step.required, "argument")
    sources = zip(event.arguments, ("sequences", "outputs_info", "non_sequences"), strict=True)
    return Finding(
        event.site,
        f"the step takes {takes}, but the loop passes {given}",
        label=", ".join(f"{count} from `{name}`" for count, name in sources),
        notes=[Note(step.parameters[0] if step.parameters else None, f"the step takes {takes}")],
        effect="Python raises TypeError when the step is called",
        raises="TypeError",
        help="take one argument for each tap of a sequence, then of a fed-back output, then for each non-sequence",
    )


def _layout(event: ScanRefused) -> Finding:
    edits, raises = None, "ValueError"
    if event.parts == ("outputs", "updates"):
        what, advice = (
            "two outputs and two updates, which scan misreads as two updates",
            "return the updates as a dict",
        )
        edits = together(call_around(item(site, 1, 2), "theano.OrderedUpdates") for site in event.returns)
        raises = "TypeError"
    elif "other" in event.parts or set(event.parts) <= {"output", "outputs"}:
        what = "something that is not a Theano variable, or outputs that nest"
        advice = "return a flat list of Theano variables"
    else:
        what, advice, edits = "its parts out of place", RULE_OF_RETURNS, _regroup(event)
    return Finding(
        event.site,
        f"the step returns {what}",
        notes=[Note(site, "scan cannot read this") for site in event.returns],
        effect=f"Theano raises {raises} at this call",
        raises=raises,
        help=advice,
        fix=fix_of(edits, safe=True),
    )


def _regroup(event: ScanRefused) -> list[Edit] | None:
    items = event.returns[0].items if len(event.returns) == 1 else None
    if items is None or len(items) != len(event.parts):
        return None
    texts = {
        kind: [i.text for i, part in zip(items, event.parts, strict=True) if part == kind]
        for kind in event.parts
    }
    singles, lists = texts.pop("output", []), texts.pop("outputs", [])
    rest = texts.pop("updates", []), texts.pop("until", [])
    if texts or any(len(part) > 1 for part in (lists, *rest)) or (singles and lists) or not any(rest):
        return None
    if singles and event.entries not in (0, len(singles)):
        return None
    outputs = [f"[{', '.join(singles)}]"] if len(singles) > 1 else singles or lists
    text, written = ", ".join([*outputs, *rest[0], *rest[1]]), event.returns[0]
    bare = "\n" not in written.text and written.node.start == items[0].node.start
    return replace(written, text) if bare else rewrite(written, f"({text})")


def _count(event: ScanRefused) -> Finding:
    written = loop_argument(event.site, 2, "outputs_info")
    nones = ", ".join(["None"] * (event.outputs - event.entries))
    edits = None
    if nones and written is not None:
        if written.items is not None:
            edits = append_item(written, nones)
        elif not event.listed:
            edits = wrap(written, "[", f", {nones}]")
    entries = f"{event.entries} {'entry' if event.entries == 1 else 'entries'}"
    return Finding(
        inside(event.site, written),
        f"the step returns {counted(event.outputs, 'output')}, but `outputs_info` has {entries}",
        notes=[Note(site, f"the step returns {counted(event.outputs, 'output')}") for site in event.returns],
        effect="Theano raises ValueError at this call",
        raises="ValueError",
        help="give `outputs_info` one entry for each output, with `None` for those that are not fed back",
        fix=fix_of(edits, safe=False),
    )


REFUSALS = {"no steps": _no_steps, "arity": _arity, "layout": _layout, "count": _count}


def _target(call: Site) -> Site | None:
    """The one name or attribute that the call's result is assigned to."""
    parent = call.parent
    if parent is None or not isinstance(parent.node, nodes.Assign) or len(parent.node.targets) != 1:
        return None
    target = parent.node.targets[0]
    return call.at(target) if isinstance(target, (nodes.Name, nodes.Attribute)) else None


def _uses(call: Site) -> list[Site]:
    """The readings of a variable that holds the call's result and nothing else."""
    target, function = _target(call), call.function
    if target is None or not isinstance(target.node, nodes.Name):
        return []
    owner = call.source.tree if function is None else function.node
    assert isinstance(owner, (nodes.Module, nodes.Function))
    if target.text in owner.scope.rebound or target.text not in owner.scope.bound:
        return []
    mentions = call.at(owner).mentions(target.text)
    return [site for site in mentions if site.node.start > call.node.end and site.function == function]


def _is_tensor_use(use: Site) -> bool:
    """Whether a tuple would fail here."""
    parent = use.parent
    node = parent and parent.node
    if isinstance(node, nodes.Attribute):
        return not hasattr((), node.name)
    if isinstance(node, nodes.Subscript):
        return node.value is use.node and isinstance(node.index, nodes.Display)
    if isinstance(node, nodes.Binary):
        numbers = [side.value for side in (node.left, node.right) if isinstance(side, nodes.Constant)]
        if node.operator == "*":
            return any(isinstance(number, float) for number in numbers)
        return node.operator in ("-", "/", "**") or (node.operator == "+" and bool(numbers))
    return isinstance(node, nodes.Unary) and node.operator == "-"


def _is_pair_use(use: Site) -> bool:
    """Whether the code may rely on a pair here."""
    parent = use.parent
    node = parent and parent.node
    if isinstance(node, nodes.Subscript):
        return isinstance(node.index, nodes.Constant) and node.index.value in (0, 1)
    return isinstance(node, (nodes.Assign, nodes.Starred, nodes.Return, nodes.For))


def _not_unpacked(loop: ScanTraced, use: Site) -> Finding:
    target, uses = _target(loop.site), _uses(loop.site)
    edits = wrap(target, "", f", {fresh_name(target, '_')}")[1:] if target else None
    return Finding(
        loop.site,
        "the loop returns the pair `(outputs, updates)`, which is used as if it were the outputs",
        notes=[Note(use, "a tensor is expected here")],
        effect="this fails, as the pair is a Python tuple",
        raises="TypeError",
        help="unpack it: `outputs, updates = ...`",
        fix=fix_of(edits, safe=bool(uses) and not any(map(_is_pair_use, uses))),
    )
