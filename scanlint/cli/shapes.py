"""`--shapes`."""

from __future__ import annotations

from collections.abc import Sequence

from scanlint.analysis import trace
from scanlint.cli.streams import tell
from scanlint.report.shapes import render_shapes
from scanlint.report.text import place
from scanlint.settings import Configuration
from scanlint.source.file import SourceError
from scanlint.source.project import Project


def shapes(paths: Sequence[str], project: Project, configuration: Configuration, color: bool) -> list[str]:
    """The listing of each file that can be analysed. The others are named on standard error."""
    listings = []
    for source in map(project.source, paths):
        try:
            traced = trace(source, project, frozenset(configuration.targets(source.path)))
            listings.append(render_shapes(traced, color))
        except SourceError as error:
            tell([f"{place(source.error_span(error))}: error[syntax-error]: {error.message}"])
        except Exception as error:
            tell([f"{place(source.span(0, 0))}: error[internal-error]: {type(error).__name__}: {error}"])
    return listings
