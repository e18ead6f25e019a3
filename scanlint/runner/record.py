"""What checking one file gave and what that depended on, to and from JSON."""

from __future__ import annotations

import json
from functools import cache
from typing import Any, NamedTuple

from scanlint.diagnostics import (
    Annotation,
    Diagnostic,
    FileResult,
    Repair,
    Replacement,
    Safety,
    Severity,
    Span,
)
from scanlint.runner.cache import digest
from scanlint.runner.suppressions import Suppression
from scanlint.source.file import Source


class Record(NamedTuple):
    result: FileResult
    suppressions: list[Suppression]
    # The `content_key` of each file that was read.
    read: dict[str, str]
    # What was found at each path that was looked for.
    probed: dict[str, str]


_digest_once = cache(digest)


def content_key(source: Source) -> str:
    return source.error.message if source.error and not source.data else _digest_once(source.data)


def encode(record: Record) -> str:
    return json.dumps(record, separators=(",", ":"))


def decode(text: str) -> Record:
    result, suppressions, read, probed = json.loads(text)
    path, diagnostics, called, cut_short, calls, breaks_on, ran, eager = result
    return Record(
        FileResult(
            path,
            tuple(map(_diagnostic, diagnostics)),
            tuple(map(tuple, called)),
            cut_short,
            tuple(map(tuple, calls)),
            tuple(breaks_on),
            tuple(map(tuple, ran)),
            tuple(eager),
        ),
        [Suppression(Span(*span), *rest) for span, *rest in suppressions],
        read,
        probed,
    )


def _diagnostic(fields: list[Any]) -> Diagnostic:
    raw: Any = Diagnostic(*fields)
    return Diagnostic(*fields)._replace(
        severity=Severity(raw.severity),
        span=Span(*raw.span),
        notes=tuple(Annotation(Span(*span), text) for span, text in raw.notes),
        fix=raw.fix and _repair(*raw.fix),
        callers=tuple(Span(*span) for span in raw.callers),
        unless_called=raw.unless_called and tuple(raw.unless_called),
    )


def _repair(safety: str, edits: list[Any]) -> Repair:
    return Repair(Safety(safety), tuple(Replacement(Span(*span), text) for span, text in edits))
