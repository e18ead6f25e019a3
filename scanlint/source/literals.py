"""Strings, numbers and comments: where each ends, and what it stands for."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from scanlint.source import limits
from scanlint.source.errors import SourceError

OPENING = re.compile(r"""#[^\r\n]*|\\(?:\r\n?|\n)|'(?:'')?|"(?:"")?""")
_PREFIXES = frozenset(("r", "u", "b", "f", "t", "ur", "br", "rb", "fr", "rf", "tr", "rt"))
_BODIES = {
    quote: re.compile(pattern.replace("Q", quote[0]), re.DOTALL)
    for quotes, pattern in (
        (("'", '"'), r"[^Q\\\r\n]*(?:\\(?:\r\n|.)[^Q\\\r\n]*)*Q"),
        (("'''", '"""'), r"[^Q\\]*(?:(?:\\.|Q(?!QQ))[^Q\\]*)*QQQ"),
    )
    for quote in quotes
}
_ESCAPE = r"(?s)\\(?:([0-7]{1,3})|(xH{2}|uH{4}|U00(?:0H|10)H{4})|N\{([^}]*)\}|.)".replace("H", "[0-9a-fA-F]")
_ESCAPED = {"\n": "", **dict(zip("\\'\"abfnrtv", "\\'\"\a\b\f\n\r\t\v", strict=True))}
_TEMPLATE_MARK = r"""\\N\{[-\w ]*\}|\\\r\n|\\[^{}]|[{}'"\r\n]"""
_FIELD_MARK = r"""#[^\r\n]*|[=!<>]=|[][(){}:!=]|'(?:'')?|"(?:"")?"""


class Field(NamedTuple):
    """An expression in an f-string. It is `plain` if no conversion or format bears on it."""

    start: int
    end: int
    plain: bool


class Piece(NamedTuple):
    """Text in an f-string, as written."""

    start: int
    end: int


def blank(text: str) -> str:
    """The text at the same length, with comments and line continuations as spaces and strings as `"   "`."""
    parts: list[str] = []
    done = 0
    search = OPENING.search
    while match := search(text, done):
        start, end = extent(text, match)
        if match[0][0] in "#\\":
            parts += text[done:start], " " * (end - start)
        else:
            parts += text[done:start], '"', " " * (end - start - 2), '"'
        done = end
    parts.append(text[done:])
    return "".join(parts)


def extent(text: str, opening: re.Match[str]) -> tuple[int, int]:
    """The range of the comment, line continuation or string that `OPENING` found."""
    start, token = opening.start(), opening[0]
    if token[0] in "#\\":
        return opening.span()
    prefix = _prefix(text, start)
    return start - len(prefix), _string_end(text, start, prefix, token, 0)


def _prefix(text: str, quote: int) -> str:
    start = quote
    while start and quote - start < 3 and text[start - 1].isalpha():
        start -= 1
    prefix = text[start:quote].lower()
    return prefix if prefix in _PREFIXES else ""


def _string_end(text: str, start: int, prefix: str, quote: str, depth: int) -> int:
    if "f" in prefix or "t" in prefix:
        return template(text, start + len(quote), quote, [], depth)
    body = _BODIES[quote].match(text, start + len(quote))
    if body is None:
        raise SourceError("this string is never closed", start)
    return body.end()


def template(text: str, start: int, closer: str, parts: list[Field | Piece], depth: int = 0) -> int:
    """Gather the parts of an f-string's body, or of a format if `closer` is a brace. Gives its end."""
    if depth > limits.LITERAL_DEPTH:
        raise limits.refuse("f-strings nest deeper", limits.LITERAL_DEPTH, start)
    marks = re.compile(_TEMPLATE_MARK)
    offset = piece = start
    while mark := marks.search(text, offset):
        here, offset = mark.span()
        if text.startswith(closer, here):
            parts.append(Piece(piece, here))
            return here + len(closer)
        if mark[0] in "\r\n" and closer in "'\"":
            break
        if mark[0] in "{}" and closer != "}" and text.startswith(mark[0], offset):
            offset += 1
        elif mark[0] == "{":
            parts.append(Piece(piece, here))
            offset = piece = _field(text, offset, parts, depth + 1)
        elif mark[0] == "}":
            raise SourceError("a single `}` is not allowed in an f-string", here)
    raise SourceError("this f-string is never closed", start - 1)


def _field(text: str, start: int, parts: list[Field | Piece], depth: int) -> int:
    marks = re.compile(_FIELD_MARK)
    offset, brackets = start, 0
    while mark := marks.search(text, offset):
        here, offset = mark.span()
        token = mark[0]
        if token[0] in "'\"":
            offset = _string_end(text, here, _prefix(text, here), token, depth)
        elif token in "([{":
            brackets += 1
        elif brackets:
            brackets -= token in ")]}"
        elif token in ("}", ":", "!", "="):
            parts.append(Field(start, here, token == "}"))
            if token == "}":
                return offset
            formatting: list[Field | Piece] = []
            end = template(text, offset, "}", formatting, depth)
            parts += (part._replace(plain=False) for part in formatting if isinstance(part, Field))
            return end
    raise SourceError("this `{` is never closed", start - 1)


def opening(literal: str) -> tuple[str, str]:
    """The prefix, in lower case, and the quote of a string as written."""
    quoted = literal.lstrip("rRuUbBfFtT")
    quote = quoted[:3] if quoted[:3] in _BODIES else quoted[0]
    return literal[: len(literal) - len(quoted)].lower(), quote


def string_value(body: str, prefix: str) -> str:
    if "\r" in body:
        body = body.replace("\r\n", "\n").replace("\r", "\n")
    if "\\" not in body or "r" in prefix:
        return body
    return re.sub(_ESCAPE, lambda match: _unescape(match, "b" in prefix), body)


def _unescape(match: re.Match[str], is_bytes: bool) -> str:
    octal, hexadecimal, name = match.groups()
    if octal:
        return chr(int(octal, 8))
    if hexadecimal and (hexadecimal[0] == "x" or not is_bytes):
        return chr(int(hexadecimal[1:], 16))
    if name and not is_bytes:
        try:
            return unicodedata.lookup(name)
        except (KeyError, UnicodeError):
            return match[0]
    return _ESCAPED.get(match[0][1:], match[0])


def number_value(literal: str) -> int | float | None:
    """None for an imaginary number, or one too long to be worth converting."""
    if literal[-1] in "jJ" or len(literal) > 600:
        return None
    if literal.isdigit():
        return int(literal, 8 if literal[0] == "0" else 10)
    return int(literal, 0) if literal[1] in "xXoObB" or literal.replace("_", "").isdigit() else float(literal)
