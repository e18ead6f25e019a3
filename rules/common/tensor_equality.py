"""`==` or `!=` on a symbolic tensor."""

from __future__ import annotations

from collections.abc import Iterator

from scanlint.api import Finding, Fix, IdentityCompared, Program, Safety, Site, Tensor, as_number, nodes, rule

from ._callers import weighed_for_callers
from ._operators import replace_operator
from ._polymorphism import is_a_switch, is_always_symbolic
from ._wording import call_around, customary, origin_notes

# The elementwise forms of `==` and `!=`.
FUNCTIONS = {
    "theano": ("theano.tensor.eq", "theano.tensor.neq"),
    "tensorflow": ("tensorflow.equal", "tensorflow.not_equal"),
}
EFFECTS = {
    "theano": "Theano raises AsTensorError, or takes the bool for the index 0 or 1",
    "tensorflow": "TensorFlow builds the graph with that constant, or refuses it as a predicate",
}


@rule(
    "tensor-equality",
    symptoms=("Cannot cast True or False as a tensor variable", "must not be a Python bool"),
)
def tensor_equality(compared: IdentityCompared, program: Program) -> Iterator[Finding]:
    """`==` or `!=` on a symbolic tensor compares objects, not their contents.

    Unlike `<` and `>`, these two give one Python bool while the graph is built. Telling variables apart, as
    in `param != bias`, is fine. So is a shortcut such as `if rate == 0:` where the name may hold a number.

    Bad:
        guesses, labels = T.ivector("guesses"), T.ivector("labels")
        accuracy = T.mean(guesses == labels)

    Good:
        guesses, labels = T.ivector("guesses"), T.ivector("labels")
        accuracy = T.mean(T.eq(guesses, labels))
    """
    site, tensor, node = compared.site, compared.tensor, compared.site.node
    if not isinstance(node, nodes.Compare) or len(node.operators) != 1:
        return
    in_graph = "graph" in compared.uses or _is_index(compared) or _is_loop_condition(site)
    sides = [site.at(operand) for operand in node.operands]
    if not (in_graph or _asks_for_contents(compared, sides)):
        return
    function = FUNCTIONS[tensor.framework][compared.negated]
    decides = "condition" in compared.uses
    advice = f"compare in the graph with `{customary(function)}`"
    yield Finding(
        site,
        f"`{node.operators[0]}` on a symbolic tensor compares objects, so this is one Python "
        f"`{compared.negated}` whatever the contents",
        label=f"always {compared.negated}",
        notes=origin_notes(tensor, site),
        effect=EFFECTS[tensor.framework] if in_graph else "nothing is raised: the result never changes",
        help=f"{advice}, and choose there too, not with `if`" if decides else advice,
        fix=weighed_for_callers(
            None if decides else _fix(compared, node, function, in_graph), compared, program
        ),
    )


def _is_index(compared: IdentityCompared) -> bool:
    """As in `x[x == 1]`."""
    parent = compared.site.parent
    if parent is None or not isinstance(parent.node, nodes.Subscript):
        return False
    return compared.with_numbers and bool(compared.tensor.rank)


def _is_loop_condition(site: Site) -> bool:
    caller, parent = site.caller, site.parent
    if caller is None or parent is None or not isinstance(caller.node, nodes.Call):
        return False
    return isinstance(parent.node, nodes.Return) and caller.at(caller.node.function).text.endswith(
        "while_loop"
    )


def _asks_for_contents(compared: IdentityCompared, sides: list[Site]) -> bool:
    tensor, other = compared.tensor, compared.other
    if not compared.with_numbers:
        # Sizes and class indices worked out on the spot are new objects, which nobody would compare for identity.
        measured = [each for each in (tensor, other) if isinstance(each, Tensor) and each.site in sides]
        return any(_is_size_or_index(each) for each in measured)
    if any(is_always_symbolic(side, tensor) for side in sides):
        return True
    written = next((side for side in sides if not isinstance(side.node, nodes.Constant)), sides[0])
    # A shortcut is taken for a neutral number, and the general case then uses the value.
    neutral = any(
        side.text.rstrip("0").rstrip(".") in ("", "1", "-1") and side.text != "10" for side in sides
    )
    return as_number(other) is not None and (not neutral or is_a_switch(written))


def _is_size_or_index(tensor: Tensor) -> bool:
    return tensor.op.endswith((".argmax", ".argmin")) or any(
        each.op.endswith(".shape") for each in (tensor, *tensor.inputs[:1])
    )


def _fix(compared: IdentityCompared, node: nodes.Compare, function: str, in_graph: bool) -> Fix | None:
    tensor, other = compared.tensor, compared.other
    dtypes = {
        each.dtype for each in (tensor, other) if isinstance(each, Tensor) and each.framework != "numpy"
    }
    if tensor.framework == "tensorflow" and (len(dtypes - {None}) > 1 or _is_index(compared)):
        return None
    # In a subscript, Theano 0.8 would read the mask as the indices 0 and 1.
    after = ").nonzero(" if _is_index(compared) else ""
    safety = Safety.SAFE if in_graph and "python" not in compared.uses else Safety.UNSAFE
    comma = replace_operator(compared.site, node.operands[0], ", ")
    return call_around(compared.site, function, safety, comma, after)
