"""The benchmark's programs, its edits, and the file that stores their labels."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

PROGRAMS = Path(__file__).with_name("programs")
LABELS = Path(__file__).with_name("labels.json")
HALVES = ("tuning", "held_out")

Label = Literal["raises", "result-changes", "works"]


@dataclass(frozen=True, order=True)
class Program:
    name: str  # With its half, as in `tuning/chain_crf`.

    @property
    def folder(self) -> Path:
        return PROGRAMS / self.name

    @property
    def framework(self) -> str:
        header = (self.folder / "main.py").read_text("utf-8").partition("\n")[0]
        return header.removeprefix("# frameworks: ")

    def copy_to(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder)


@dataclass(frozen=True, order=True)
class Edit:
    """Replaces `old`, which starts at byte `offset` of one file. No edit changes the number of lines."""

    program: str
    file: str
    offset: int
    kind: str
    old: str
    new: str

    def original(self) -> bytes:
        return (Program(self.program).folder / self.file).read_bytes()

    def edited(self) -> bytes:
        source, old = self.original(), self.old.encode()
        if not source.startswith(old, self.offset):
            raise ValueError(
                f"{self.program}/{self.file} changed since it was labelled: "
                "run `python -m benchmarks.planted.label`"
            )
        return source[: self.offset] + self.new.encode() + source[self.offset + len(old) :]

    def copy_to(self, folder: Path) -> None:
        """Write the whole program, with this edit made."""
        Program(self.program).copy_to(folder)
        (folder / self.file).write_bytes(self.edited())


@dataclass(frozen=True, order=True)
class Mutant:
    """An edit and what the real framework made of it."""

    edit: Edit
    label: Label
    error: str

    @property
    def breaks(self) -> bool:
        return self.label != "works"


def programs(halves: Iterable[str] = HALVES) -> list[Program]:
    return sorted(
        Program(f"{half}/{main.parent.name}")
        for half in halves
        for main in PROGRAMS.glob(f"{half}/*/main.py")
    )


def load_mutants() -> list[Mutant]:
    rows = json.loads(LABELS.read_text("utf-8"))
    return [Mutant(Edit(**row["edit"]), row["label"], row["error"]) for row in rows]


def save_mutants(mutants: Iterable[Mutant]) -> None:
    rows = ",\n".join(json.dumps(asdict(mutant)) for mutant in sorted(mutants))
    LABELS.write_text(f"[\n{rows}\n]\n", "utf-8")
