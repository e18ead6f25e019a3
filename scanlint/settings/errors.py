"""Mistakes in flags, settings and baselines."""

from __future__ import annotations

from collections.abc import Iterable

SEE_ALL_RULES = "--list-rules shows them all"


class SettingsError(Exception):
    """Ends the run with exit code 2. The message names the file or flag."""


def unknown(what: str, name: str, known: Iterable[str], otherwise: str = "") -> str:
    """Says that a name is unknown, and which was probably meant."""
    from difflib import get_close_matches

    choices = sorted(known)
    typed = name.lower().replace("_", "-")
    close = [choice for choice in choices if choice.startswith(typed)] or get_close_matches(typed, choices)
    advice = f"did you mean `{close[0]}`?" if close else otherwise or f"choose from {', '.join(choices)}"
    return f"unknown {what} `{name}`; {advice}"
