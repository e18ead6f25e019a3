"""One cell object that serves several layers."""

from __future__ import annotations

from collections.abc import Iterator

from scanlint.api import (
    TF_1_15,
    CellRepeated,
    Edit,
    Finding,
    Fix,
    Note,
    Safety,
    Site,
    fresh_name,
    nodes,
    replace,
    rule,
)


@rule("shared-rnn-cell", symptoms=("Dimensions must be equal", "Attempt to reuse RNNCell"))
def shared_rnn_cell(event: CellRepeated) -> Iterator[Finding]:
    """One cell object appears twice in `MultiRNNCell`, so on TensorFlow 1.15 its layers share their weights.

    `[cell] * n` gave each layer its own variables on 0.12. On 1.15 a cell keeps the weights of its first
    call: building fails if the input is not as wide as the cell, and otherwise the layers are silently tied.

    The fix constructs a cell for each layer. It is unsafe: the variables change, and so do checkpoints.

    Bad:
        stack = tf.contrib.rnn.MultiRNNCell([tf.contrib.rnn.GRUCell(3)] * 2)
        outputs, _ = tf.nn.dynamic_rnn(stack, tf.ones([1, 2, 4]), dtype=tf.float32)

    Good:
        stack = tf.contrib.rnn.MultiRNNCell([tf.contrib.rnn.GRUCell(3) for _ in range(2)])
        outputs, _ = tf.nn.dynamic_rnn(stack, tf.ones([1, 2, 4]), dtype=tf.float32)
    """
    edits = _construct_each(event.site.argument(0, "cells"))
    yield Finding(
        event.site,
        f"one cell object serves {event.count} layers",
        "the layers are the same cell",
        [Note(event.cell, "it is constructed once, here")],
        "on TensorFlow 1.15 the layers silently share their weights, or building fails if their input widths differ",
        help="construct a cell for each layer, as in `[make_cell() for _ in range(layers)]`",
        fix=Fix(Safety.UNSAFE, edits) if edits else None,
        versions=TF_1_15,
    )


def _assignment(name: Site) -> Site | None:
    """The value of the latest assignment to a name, if that surely runs before this mention of it."""
    scope = name.function or name.at(name.source.tree)
    statement = name.statement
    for mention in reversed(scope.mentions(name.text)):
        earlier = mention.statement
        node = earlier.node
        if (
            node.end <= statement.node.start
            and isinstance(node, nodes.Assign)
            and mention.node in node.targets
        ):
            block = earlier.parent
            surely = isinstance(block and block.node, nodes.With) or (
                block is not None and block.contains(name)
            )
            in_other_arm = (
                block is not None
                and isinstance(block.node, nodes.If)
                and _arm(block, earlier) != _arm(block, name)
            )
            return earlier.at(node.value) if surely and not in_other_arm else None
    return None


def _arm(branch: Site, site: Site) -> bool:
    assert isinstance(branch.node, nodes.If)
    return site.node.start < branch.node.body[-1].end


def _constructor(cell: Site) -> str | None:
    """An expression that makes the cell afresh, with the cells that it wraps."""
    node = cell.node
    if isinstance(node, nodes.Name):
        value = _assignment(cell)
        return _constructor(value) if value else None
    if not isinstance(node, nodes.Call):
        return None
    wrapped = cell.argument(0, "cell") if cell.at(node.function).text.endswith("Wrapper") else None
    if wrapped is None:
        return cell.text
    inner, text = _constructor(wrapped), cell.source.text
    return inner and text[node.start : wrapped.node.start] + inner + text[wrapped.node.end : node.end]


def _construct_each(layers: Site | None) -> list[Edit] | None:
    if layers is not None and isinstance(layers.node, nodes.Name):
        layers = _assignment(layers)
    if layers is None:
        return None
    node = layers.node
    if isinstance(node, nodes.Binary) and node.operator == "*":
        single, count = sorted(map(layers.at, (node.left, node.right)), key=lambda side: side.items is None)
        text = _constructor(single.items[0]) if single.items and len(single.items) == 1 else None
        counter = "_" if not layers.mentions("_") else fresh_name(layers, "_")
        return replace(layers, f"[{text} for {counter} in range({count.text})]") if text else None
    cells = (layers.at(node.element),) if isinstance(node, nodes.Comprehension) else layers.items or ()
    texts = [_constructor(cell) for cell in cells]
    if None in texts or texts == [cell.text for cell in cells]:
        return None
    return [edit for cell, text in zip(cells, texts, strict=True) for edit in replace(cell, text or "")]
