"""An op whose result is thrown away."""

from __future__ import annotations

from collections.abc import Iterator

from scanlint.api import Discarded, Finding, Fix, Safety, Site, Tensor, insert_before, nodes, rule, wrap

from ._rebinding import can_rebind
from ._wording import quoted

ARRAY_WRITES = ("write", "unstack", "unpack", "scatter", "split")
SUBTENSOR_WRITES = ("set_subtensor", "inc_subtensor")
# Theano ops that give a changed form of their first operand, and so are easily taken to change it.
TRANSFORMS = """
    reshape dimshuffle flatten ravel transpose swapaxes squeeze shape_padleft shape_padright astype cast
    clip sort fill round unbroadcast addbroadcast patternbroadcast specify_shape maximum minimum
    relu sigmoid tanh softmax softplus exp log sqrt zero_grad disconnected_grad grad_clip
"""


@rule("discarded-result", symptoms=("Could not read from TensorArray index",))
def discarded_result(discarded: Discarded) -> Iterator[Finding]:
    """A statement builds an op and throws its result away, so nothing changes.

    `T.set_subtensor`, `x.reshape` and `TensorArray.write` return a new value and leave their operand as it
    was. `tf.assign` and its relatives only build an op, which a session must then run. An assignment that is
    given a `name=` is not reported, since it can be fetched by that.

    Bad:
        counts = T.zeros([3])
        T.inc_subtensor(counts[0], 1)

    Good:
        counts = T.zeros([3])
        counts = T.inc_subtensor(counts[0], 1)
    """
    site, result = discarded.site, discarded.value
    if not isinstance(result, Tensor) or result.site != site or _is_displayed(site):
        return
    name = result.op.rpartition(".")[2]
    if result.framework == "theano":
        if name in SUBTENSOR_WRITES or name in TRANSFORMS.split():
            yield from _unchanged_variable(site, result, name)
    elif "tensorflow.TensorArray" in result.type_names:
        # A write to an array from outside a loop is `tensorarray-escapes-loop`.
        if name in ARRAY_WRITES and not getattr(result, "closed_over", False):
            yield _unchanged(site, name, _receiver(site), Safety.SAFE, "the array stays unwritten")
    elif name.startswith(("assign", "scatter_")) and name != "scatter_nd" and not site.argument(None, "name"):
        yield _never_run(site, name)


def _is_displayed(site: Site) -> bool:
    """Whether a notebook shows it, as the last expression of a cell."""
    cell = site.source.cell_at(site.node.start)
    if cell is None:
        return False
    in_cell = [statement for statement in site.source.tree.body if cell.start <= statement.start < cell.end]
    return in_cell[-1] is site.statement.node


def _receiver(call: Site) -> Site | None:
    function = call.node.function if isinstance(call.node, nodes.Call) else None
    return call.at(function.value) if isinstance(function, nodes.Attribute) else None


def _is_read_later(operand: Site) -> bool:
    if not isinstance(operand.node, nodes.Name):
        return can_rebind(operand)
    loops = (site for site in operand.ancestors() if isinstance(site.node, (nodes.For, nodes.While)))
    scope = operand.function or operand.at(operand.source.tree)
    end = operand.statement.node.end
    return any(loops) or any(mention.node.start >= end for mention in scope.mentions(operand.node.id))


def _unchanged_variable(site: Site, result: Tensor, name: str) -> Iterator[Finding]:
    operand = _receiver(site) if ".TensorVariable." in result.op else site.argument(0, "x")
    if name in SUBTENSOR_WRITES:
        part = operand and operand.node
        whole = site.at(part.value) if isinstance(part, nodes.Subscript) else None
        # Assigning to `x[i]`, for `x[i][j]`, would be an item assignment.
        nested = whole is not None and isinstance(whole.node, nodes.Subscript)
        yield _unchanged(site, name, None if nested else whole, Safety.UNSAFE, "the variable stays as it was")
    elif operand is not None and _is_read_later(operand):
        target = None if isinstance(operand.node, nodes.Subscript) else operand
        yield _unchanged(site, name, target, Safety.UNSAFE, "the variable stays as it was")


def _unchanged(site: Site, name: str, operand: Site | None, safety: Safety, effect: str) -> Finding:
    subject = quoted(operand, "its operand") if operand else "its operand"
    fix = None
    if operand is not None and can_rebind(operand) and _is_read_later(operand):
        fix = Fix(safety, insert_before(site.statement, f"{operand.text} = "))
    return Finding(
        site,
        f"the result of `{name}` is thrown away, and {subject} is not changed",
        label="this only builds a new value",
        effect=f"nothing is raised here: {effect}",
        help="assign the result, and use that from here on",
        fix=fix,
    )


def _never_run(site: Site, name: str) -> Finding:
    session = _open_session(site)
    return Finding(
        site,
        f"the op that `{name}` builds is thrown away, so it never runs",
        label="this only builds an op",
        effect="nothing is raised: the variable keeps its value",
        help="keep the op, and run it in a session or make another op depend on it",
        fix=None if session is None else Fix(Safety.UNSAFE, wrap(site, f"{session}.run(", ")")),
    )


def _makes_session(site: Site) -> bool:
    return isinstance(site.node, nodes.Call) and site.at(site.node.function).text.endswith("Session")


def _open_session(site: Site) -> str | None:
    """The name of a session that the same function has opened."""
    scope = site.source.tree.body
    for around in site.ancestors():
        node = around.node
        if isinstance(node, nodes.With) and node.target and _makes_session(site.at(node.manager)):
            return site.at(node.target).text
        if isinstance(node, nodes.Function):
            scope = node.body
            break
    for statement in reversed(scope):
        opens = isinstance(statement, nodes.Assign) and _makes_session(site.at(statement.value))
        if isinstance(statement, nodes.Assign) and opens and statement.end < site.node.start:
            return site.at(statement.targets[0]).text
    return None
