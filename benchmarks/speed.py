"""Times scanlint beside other linters, in one run, and prints the ratios as Markdown."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

from benchmarks.packages import HERE, STORE, unpacked

# The other linters get an environment of their own, because their requirements clash with ours.
TOOLS = STORE / "linters/bin"
UPGRADER = Path(os.environ.get("SCANLINT_FRAMEWORKS", HERE.parent / ".frameworks")) / "py37/bin/tf_upgrade_v2"
LINTERS = ("flake8~=7.5.0", "pylint~=4.2.2", "fixit~=2.2.1")
HOOK_LINES = 300

SCANLINT = [Path(sys.executable).parent / "scanlint", "--jobs", "2", "--format", "concise"]
COLD = [*SCANLINT, "--no-cache"]
RIVALS = {
    "flake8": [TOOLS / "flake8", "--isolated", "--jobs", "2"],
    "pylint": [TOOLS / "pylint", "--jobs", "2", "--recursive", "y", "--persistent", "n"],
    "pylint -E": [TOOLS / "pylint", "-E", "--persistent", "n"],
    "Fixit": [TOOLS / "fixit", "lint"],
    "tf_upgrade_v2": [UPGRADER, "--outtree", "{scratch}/out", "--reportfile", "{scratch}/report", "--intree"],
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run_once(command: list[str | Path], path: Path) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        words = [str(word).format(scratch=scratch) for word in (*command, path)]
        started = time.perf_counter()
        process = subprocess.Popen(words, cwd=scratch, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if command[0] == SCANLINT[0] and process.returncode not in (0, 1):
        raise click.ClickException(f"{' '.join(words)} ended with status {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def measure(command: list[str | Path], path: Path, before: Callable[[], object] = lambda: None) -> Cost:
    """The median of five runs, or of as many as fit in twenty seconds."""
    costs: list[Cost] = []
    while len(costs) < 5 and sum(cost.seconds for cost in costs) < 20:
        before()
        costs.append(run_once(command, path))
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def lines_in(path: Path) -> int:
    return sum(file.read_bytes().count(b"\n") for file in ([path] if path.is_file() else path.rglob("*.py")))


def row(work: str, ours: Cost, rivals: dict[str, Cost]) -> str:
    ratios = (
        f"{cost.seconds / ours.seconds:.1f}x {name} ({cost.seconds:.2f} s)" for name, cost in rivals.items()
    )
    return f"| {work} | {ours.seconds:.2f} s | {ours.megabytes:.0f} MB | {', '.join(ratios)} |"


def rivals_on(path: Path, *names: str) -> dict[str, Cost]:
    return {name: measure(RIVALS[name], path) for name in names}


def typical_file(tree: Path) -> Path:
    users = [file for file in sorted(tree.rglob("*.py")) if b"import tensorflow as tf" in file.read_bytes()]
    return min(users, key=lambda file: abs(lines_in(file) - HOOK_LINES))


def time_tree(scratch: Path) -> Iterator[str]:
    tree = shutil.copytree(unpacked("unseen"), scratch / "tree")
    rivals = rivals_on(tree, "flake8", "pylint", "tf_upgrade_v2", "Fixit")
    flake8 = {"flake8": rivals["flake8"]}
    yield row(f"No cache, {lines_in(tree):,} lines", measure(COLD, tree), rivals)
    run_once(SCANLINT, tree)
    yield row("Nothing changed", measure(SCANLINT, tree), flake8)
    edited = typical_file(tree)

    def edit() -> None:
        edited.write_bytes(edited.read_bytes() + b"edited = True\n")

    yield row("One file edited, whole tree linted", measure(SCANLINT, tree, edit), flake8)


def time_hook(scratch: Path) -> Iterator[str]:
    file = typical_file(shutil.copytree(unpacked("unseen"), scratch / "tree"))
    rivals = rivals_on(file, "flake8", "pylint -E", "Fixit")
    yield row(f"One file of {lines_in(file)} lines, no cache", measure(COLD, file), rivals)


def time_growth(scratch: Path) -> Iterator[str]:
    package = unpacked("unseen") / "edward-1.3.5"
    for copy in range(10):
        shutil.copytree(package, scratch / "many" / str(copy))
    text = typical_file(package).read_text()
    (scratch / "short.py").write_text(text * 10)
    (scratch / "long.py").write_text(text * 100)
    for work, small, large in (("in more files", "many/0", "many"), ("in one file", "short.py", "long.py")):
        tenth = measure(COLD, scratch / small)
        cost = measure(COLD, scratch / large)
        times = cost.seconds / tenth.seconds
        title = f"Ten times the lines {work} ({lines_in(scratch / large):,})"
        yield f"| {title} | {cost.seconds:.2f} s | {cost.megabytes:.0f} MB | {times:.1f} times as long |"


def time_corpus(scratch: Path) -> Iterator[str]:
    corpus = shutil.copytree(unpacked("corpus"), scratch / "corpus")
    rivals = rivals_on(corpus, "flake8", "pylint")
    yield row(f"The corpus, no cache, {lines_in(corpus):,} lines", measure(COLD, corpus), rivals)


PARTS = {"tree": time_tree, "hook": time_hook, "growth": time_growth, "corpus": time_corpus}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    if not (TOOLS / "fixit").exists():
        subprocess.run([sys.executable, "-m", "venv", TOOLS.parent], check=True)
        subprocess.run([TOOLS / "pip", "install", "--quiet", *LINTERS], check=True)
    click.echo("| Work | Time | Largest process | Speed against |\n|---|---|---|---|")
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
            for line in PARTS[part](Path(scratch)):
                click.echo(line)


if __name__ == "__main__":
    main()
