"""Masks the forms that only Python 2 has with Python 3 of the same length."""

from __future__ import annotations

import re
from collections.abc import Iterator

# Each pattern opens with a literal where it can, which lets the search skip ahead.
_OPERAND = r"""(?=[ \t\f]*(?:[-+~`"[{]|\.\d|(?!(?:if|else|for|in|is|and|or|as|not\s+in)\b)\w))"""
_PRINT = re.compile(rf"print\b(?:[ \t\f]*>>(?!=)|{_OPERAND})")
_EXEC = re.compile(rf"exec\b{_OPERAND}")
_ALSO_AN_EXPRESSION = re.compile(r"(?:print|exec)[ \t\f]*[-+>[(]")
_RAISE = re.compile(r"raise\b")
_EXCEPT = re.compile(r"except\b")
_NUMBER = re.compile(r"0(?<![\w.]0)(?<![\d.][eE][-+]0)0*[1-7][0-7]*(?![\d.eEjJ_])")
_LONG = re.compile(r"[0-9](?<![\w.]\d)(?:[xXoObB][\da-fA-F]+|\d*)[lL]\b")
_DEF = re.compile(r"def[ \t\f]+\w+[ \t\f]*\((?=[^\n(]*\()")
_LAMBDA = re.compile(r"lambda\b(?=[^\n:(]*\()")
_FOR = re.compile(r"for\b(?<!\wfor)")
_TOKEN = re.compile(r"[][(){},:;`\n]|\b(?:for|in|if|lambda)\b")
_STATEMENT_END = re.compile(r"[ \t\f]*(?![^\n;])")
_SPACE = re.compile(r"[ \t\f]*")
# Keywords of Python 3 where they can only be names.
_NAMES = (
    r"async\b(?![ \t\f]+(?:def|for|with)\b)",
    r"nonlocal\b(?![ \t\f]+(?!(?:if|else|for|in|is|and|or|as|not|import)\b)\w)",
)
_AWAIT_AS_NAME = r"await\b(?![ \t\f]+(?!(?:if|else|for|in|is|and|or|as|not|import)\b)\w)"


class Masked:
    """Code (strings blanked, lines joined) that is Python 3, and a record of what was masked, by offset."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.is_python2 = False
        # Where the first form stands that no Python 3 would parse as something else.
        self.proof: int | None = None
        # `print`, `print>>`, `exec` or `raise`: masked as the first item of a tuple.
        self.statements: dict[int, str] = {}
        # The end of an expression that is masked as one name, to be parsed by itself.
        self.fragments: dict[int, int] = {}
        # The fragments that are in backticks.
        self.backticks: set[int] = set()
        # For each `except E, target`, the range of the blanked target.
        self.targets: dict[int, tuple[int, int]] = {}
        self._has_print_function = re.search(r"__future__\s+import[^\n;]*\bprint_function\b", code)
        self._edits: list[tuple[int, str]] = []
        for step in (self._statements, self._backticks, self._parameters, self._comprehensions, self._tokens):
            step()
            self._apply()
        if self.is_python2 and not self._has_print_function:
            self._bracketed_prints()
            self._apply()

    def _apply(self) -> None:
        parts: list[str] = []
        done = 0
        for start, text in sorted(self._edits):
            # What lies within a fragment is masked when that is parsed.
            if start >= done:
                parts += self.code[done:start], text
                done = start + len(text)
        if parts:
            self.code = "".join(parts) + self.code[done:]
            self._edits.clear()

    def _mask(self, start: int, text: str, is_proof: bool = True) -> None:
        self.is_python2 = True
        if is_proof and (self.proof is None or start < self.proof):
            self.proof = start
        self._edits.append((start, text))

    def _fragment(self, start: int, end: int) -> None:
        written = self.code[start:end]
        start += len(written) - len(written.lstrip())
        size = len(written.strip())
        if size > 2:
            self.fragments[start] = start + size
            # The spaces keep the name apart from a keyword that touches it.
            self._mask(start, " _".ljust(size))

    def _words(self, pattern: re.Pattern[str] | str) -> Iterator[re.Match[str]]:
        for match in re.finditer(pattern, self.code):
            before = self.code[match.start() - 1] if match.start() else " "
            if not (before.isalnum() or before == "_"):
                yield match

    def _before(self, offset: int) -> str:
        """The last character before an offset that is not a space."""
        while offset and self.code[offset - 1] in " \t\f":
            offset -= 1
        return self.code[offset - 1] if offset else "\n"

    def _outermost(self, start: int) -> Iterator[tuple[str, int]]:
        """Tokens outside any brackets that open after `start`, up to the end of its own bracket or line."""
        depth = 0
        for match in _TOKEN.finditer(self.code, start):
            token = match[0]
            depth -= token in ")]}"
            if depth <= 0:
                yield token, match.start()
            if depth < 0 or token in "\n;":
                return
            depth += token in "([{"
        yield "\n", len(self.code)

    def _has_comma(self, start: int) -> bool:
        return next((token for token, _ in self._outermost(start) if token in ",:"), "") == ","

    def _statement(self, keyword: re.Match[str]) -> None:
        self.statements[keyword.start()] = "".join(keyword[0].split())
        is_proof = not _ALSO_AN_EXPRESSION.match(self.code, keyword.start())
        self._mask(keyword.start(), "_,".ljust(len(keyword[0])), is_proof)

    def _statements(self) -> None:
        for pattern in (_EXEC, _RAISE) if self._has_print_function else (_EXEC, _RAISE, _PRINT):
            for match in pattern.finditer(self.code):
                if self._before(match.start()) not in "\n;:":
                    continue
                if pattern is not _RAISE or self._has_comma(match.end()):
                    self._statement(match)
        for match in _EXCEPT.finditer(self.code):
            if self._before(match.start()) != "\n":
                continue
            commas: list[int] = []
            for token, offset in self._outermost(match.end()):
                if token == ",":
                    commas.append(offset)
                elif token == ":":
                    if len(commas) == 1:
                        self.targets[match.start()] = (commas[0] + 1, offset)
                        # Python 3.14 takes it for a tuple.
                        self._mask(commas[0], " " * (offset - commas[0]), is_proof=False)
                    break

    def _bracketed_prints(self) -> None:
        """`print (a + b) * c` parses as Python 3, but means something else."""
        for match in re.finditer(r"print(?=[ \t\f]*\()", self.code):
            if self._before(match.start()) in "\n;":
                closers = (offset for token, offset in self._outermost(match.end()) if token in ")]}\n;")
                if not _STATEMENT_END.match(self.code, next(closers) + 1):
                    self._statement(match)

    def _backticks(self) -> None:
        opened: list[int] = []
        closed = -1
        for match in re.finditer("[`\n]", self.code) if "`" in self.code else ():
            if match[0] == "\n":
                opened.clear()
                continue
            offset = match.start()
            before = self._before(offset)
            if before == "`":
                closes = self.code.rfind("`", 0, offset) == closed
            else:
                closes = before.isalnum() or before in '_)]}".'
            if not (opened and closes):
                opened.append(offset)
                continue
            closed, start = offset, opened.pop()
            if not opened:
                self.backticks.add(start)
                self._fragment(start, offset + 1)

    def _parameters(self) -> None:
        for match in (*self._words(_DEF), *self._words(_LAMBDA)):
            start = None
            for token, offset in self._outermost(match.end()):
                if token == "(" and (self._before(offset) == "," or self._is_next(match.end(), offset)):
                    start = offset
                elif token == ")" and start is not None:
                    self._fragment(start, offset + 1)
                    start = None
                elif token == "lambda" or (token == ":" and match.re is _LAMBDA):
                    break

    def _is_next(self, start: int, offset: int) -> bool:
        return _SPACE.fullmatch(self.code, start, offset) is not None

    def _comprehensions(self) -> None:
        """`[x for x in 1, 2]`, and a bare lambda as the iterable or the condition."""
        for match in _FOR.finditer(self.code):
            if self._before(match.start()) == "\n":
                continue
            start, bare, depth = None, False, 0
            for token, offset in self._outermost(match.end()):
                if token in "([{" or (depth and token in ")]}"):
                    depth = token in "([{"
                elif token in (",", "lambda"):
                    bare = start is not None
                elif token in ("for", "if", "]") or (token == "in" and start is None):
                    if bare and start is not None:
                        self._fragment(start, offset)
                    if token == "for":
                        break
                    start, bare = offset + 2, False

    def _tokens(self) -> None:
        code = self.code
        for match in re.finditer("<>", code):
            self._mask(match.start(), "!=")
        for match in _NUMBER.finditer(code):
            self._mask(match.start(), "1")
        for match in _LONG.finditer(code):
            self._mask(match.end() - 1, " ")
        # These are names in early Python 3 too, so they prove nothing.
        names: tuple[str, ...] = _NAMES
        if "await" in code and not re.search(r"async\s+def\b", code):
            names += (_AWAIT_AS_NAME,)
        self._edits += ((match.start(), "_") for name in names for match in self._words(name))
