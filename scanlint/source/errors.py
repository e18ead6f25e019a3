"""How reading or writing a file fails."""

from __future__ import annotations


class SourceError(Exception):
    """A file cannot be read or parsed. `offset` counts characters of `Source.text`."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset


def reason(error: OSError) -> str:
    """Why the system refused, fit to end a sentence."""
    return (error.strerror or str(error)).lower()
