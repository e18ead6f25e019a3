"""Describes a text's nodes twice, from our tree and from the standard `ast`, so that they can be compared."""

import ast
import re
import warnings
from collections import Counter

from scanlint.source import nodes

KINDS = {
    **dict.fromkeys(("List", "Tuple", "Set"), "Display"),
    **dict.fromkeys(("ListComp", "SetComp", "DictComp", "GeneratorExp"), "Comprehension"),
    **dict.fromkeys(("FunctionDef", "AsyncFunctionDef", "Lambda"), "Function"),
    **dict.fromkeys(("Pass", "Break", "Continue"), "Jump"),
    "Dict": "DictDisplay",
    "BinOp": "Binary",
    "UnaryOp": "Unary",
    "IfExp": "Conditional",
    "NamedExpr": "Walrus",
    "YieldFrom": "Yield",
    "keyword": "Keyword",
    "ClassDef": "Class",
    "Expr": "Evaluate",
    "AugAssign": "AugmentedAssign",
    "Global": "Declare",
    "Nonlocal": "Declare",
    "ImportFrom": "Import",
    "alias": "Imported",
    "AsyncFor": "For",
    "ExceptHandler": "Handler",
    "TryStar": "Try",
    "JoinedStr": "Formatted",
    "AnnAssign": "Assign",
    "arg": "Parameter",
    "Await": "Opaque",
    "AsyncWith": "With",
}
DETAILS = {"Name": "id", "Constant": "value", "Parameter": "name", "Attribute": "name", "Keyword": "name"}
# Shapes in which the two trees differ by design.
UNCOMPARED = ("Module", "Clause", "Boolean", "BoolOp", "With", "Opaque")


def ours(source):
    found = Counter()
    pending = [source.tree]
    while pending:
        node = pending.pop()
        kind = type(node).__name__
        if kind not in UNCOMPARED:
            detail = repr(getattr(node, DETAILS[kind])) if kind in DETAILS else ""
            # `ast` counts a call's parentheses as those of a lone generator.
            is_generator = getattr(node, "kind", "") == "generator"
            found[(kind, 0, 0, "") if is_generator else (kind, node.start, node.end, detail)] += 1
        if kind == "Function" and node.name == "<lambda>":
            pending += (*node.parameters, node.body[0].value)
        elif kind not in ("Formatted", "Declare"):
            pending += nodes.children(node)
    return found


def theirs(text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pending = [ast.parse(text)]
    lines = list(re.finditer(r"[^\r\n]*(?:\r\n?|\n|\Z)", text))

    def offset(line, column):
        return lines[line - 1].start() + len(lines[line - 1][0].encode()[:column].decode())

    found = Counter()
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", 0), (str, bytes)):
            continue
        kind, detail, parts = _describe(node)
        pending += parts
        if isinstance(node, ast.GeneratorExp):
            found[kind, 0, 0, ""] += 1
        elif hasattr(node, "end_lineno") and kind not in UNCOMPARED:
            start, end = offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)
            if decorators := getattr(node, "decorator_list", None):
                start = text.rindex("@", 0, offset(decorators[0].lineno, decorators[0].col_offset))
            if kind == "Parameter":
                end = start + len(node.arg)
            found[kind, start, end, repr(detail) if kind in DETAILS else ""] += 1
    return found


def _describe(node):
    kind = KINDS.get(type(node).__name__, type(node).__name__)
    dropped = [getattr(node, field, None) for field in ("annotation", "returns", "msg")]
    if kind == "Class":
        dropped += node.keywords
    parts = [part for part in ast.iter_child_nodes(node) if part not in dropped]
    if kind == "Unary" and isinstance(node.op, ast.USub):
        inner, value, _ = _describe(node.operand)
        if inner == "Constant" and type(value) in (int, float):
            return "Constant", -value, []
    if kind == "Constant":
        value = node.value.decode("latin-1") if isinstance(node.value, bytes) else node.value
        return "Ellipsis" if value is ... else "Opaque" if isinstance(value, complex) else kind, value, []
    if kind == "Formatted" or (kind == "Assign" and node.value is None):
        return "Jump" if kind == "Assign" else kind, None, []
    if kind == "Delete" and len(parts) == 1 and isinstance(parts[0], (ast.Tuple, ast.List)):
        parts = parts[0].elts
    return kind, next((getattr(node, f) for f in ("id", "arg", "attr") if hasattr(node, f)), None), parts
