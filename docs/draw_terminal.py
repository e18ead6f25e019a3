"""Draws docs/terminal.svg: what scanlint prints for the example. Run `python docs/draw_terminal.py`."""

import io
import os
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from scanlint.report import Report, render
from scanlint.report.summary import summary
from scanlint.runner import Runner
from scanlint.settings import Configuration

EXAMPLE = "examples/forecast.py"
COLUMNS = 108

# rich's own frame fetches a font, which an image on a web page may not do.
FRAME = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font: {char_height}px "DejaVu Sans Mono", Menlo, Consolas, monospace; }}
.{unique_id}-title {{ font: bold 18px sans-serif; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})" class="{unique_id}-matrix">{matrix}</g>
</svg>
"""


def draw() -> str:
    runner = Runner(Configuration({"no-cache": True}, [EXAMPLE]))
    project = runner.new_project()
    linted = runner.lint([os.path.abspath(EXAMPLE)], project)
    for finding in linted.findings:
        if finding.rule == "internal-error":
            raise SystemExit(finding.message)
    findings = render("terminal", Report(linted.findings, project, dict, COLUMNS, color=True))
    console = Console(file=io.StringIO(), record=True, width=COLUMNS)
    console.print(Text.from_ansi(f"$ scanlint {EXAMPLE}\n{findings}" + "\n".join(summary(linted))))
    return console.export_svg(
        title="", theme=MONOKAI, code_format=FRAME, unique_id="t", font_aspect_ratio=0.602
    )


if __name__ == "__main__":
    os.chdir(Path(__file__).parents[1])
    Path("docs/terminal.svg").write_text(draw(), encoding="utf-8")
