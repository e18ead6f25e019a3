"""Logical lines and their depth of indentation, found in text whose strings and comments are blanked."""

from __future__ import annotations

import re

from scanlint.source import limits
from scanlint.source.errors import SourceError

# Its offset, its depth in blocks, and its end.
Line = tuple[int, int, int]

_PAIRS = {"(": ")", "[": "]", "{": "}"}


def join_lines(blanked: str) -> str:
    """The text at the same length, with a line feed only where a logical line ends."""
    code = blanked.replace("\r\n", " \n").replace("\r", "\n")
    brackets = code.replace("[", "(").replace("{", "(").replace("]", ")").replace("}", ")")
    parts: list[str] = []
    depth = 0
    for line, rounded in zip(code.split("\n"), brackets.split("\n"), strict=True):
        depth += rounded.count("(") - rounded.count(")")
        if depth < 0:
            break
        parts += line, " " if depth else "\n"
    if depth:
        raise _unbalanced(code)
    return "".join(parts[:-1])


def _unbalanced(code: str) -> SourceError:
    opened: list[re.Match[str]] = []
    for bracket in re.finditer(r"[][(){}]", code):
        if bracket[0] in _PAIRS:
            opened.append(bracket)
        elif not opened or _PAIRS[opened.pop()[0]] != bracket[0]:
            return SourceError(f"this `{bracket[0]}` has no partner", bracket.start())
    return SourceError(f"this `{opened[-1][0]}` is never closed", opened[-1].start())


def logical_lines(code: str) -> list[Line]:
    """Each line with code on it. A tab reaches the next multiple of eight columns, as in Python 2."""
    lines: list[Line] = []
    columns = [0]
    # For each open block, the length of the `elif` chain that it is in.
    branches = [0]
    end = -1
    for line in code.split("\n"):
        end += len(line) + 1
        content = line.lstrip(" \t\f")
        if not content:
            continue
        start = end - len(content)
        column = len(line) - len(content)
        if "\t" in line or "\f" in line:
            column = len(line[:column].rpartition("\f")[2].expandtabs(8))
        if column > columns[-1]:
            columns.append(column)
            branches.append(0)
            if len(columns) > limits.BLOCK_DEPTH + 1:
                raise limits.refuse("blocks nest deeper", limits.BLOCK_DEPTH, start)
        elif column < columns[-1]:
            while column < columns[-1]:
                del columns[-1], branches[-1]
            if column != columns[-1]:
                raise SourceError("this line's indentation matches no outer block", start)
        if content.startswith("el"):
            branches[-1] += content.startswith("elif")
            if sum(branches) >= limits.BRANCHES:
                raise limits.refuse("an `if` has more branches", limits.BRANCHES, start)
        else:
            branches[-1] = 0
        if len(content) > limits.SHORT_LINE and len(content) - content.count(" ") > limits.SHORT_LINE:
            limits.check_line(content, start)
        lines.append((start, len(columns) - 1, end))
    if len(lines) > limits.LINES:
        raise limits.refuse("the file has more lines of code", limits.LINES)
    return lines
