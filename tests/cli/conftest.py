"""The scratch project that these tests run in."""

from tests.support.command import scratch  # noqa: F401
