"""Runs of `addml group` on one labelled set."""

import csv
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from addml.errors import InputError

Rows = list[dict[str, str]]
Scores = dict[str, float]


def read(path: Path) -> Rows:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def plain(cell: str) -> str:
    """In lower case, without the apostrophe that keeps a cell from being a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", cell).lower()


@dataclass
class Runs:
    """Measures that ask for the same run share it. $ADDML may name another command to score."""

    folder: Path  # the set
    scratch: Path
    flags: Sequence[str]  # for every run
    _done: dict[tuple[str, ...], Path] = field(default_factory=dict)

    def group(self, source: str | Path, *flags: str) -> Path:
        """The output folder of a run on one of the set's files, or on one that `write` made."""
        if (arguments := (str(self.folder / source), *flags, *self.flags)) not in self._done:
            out = self.scratch / f"run-{len(self._done)}"
            program = shlex.split(os.environ.get("ADDML", "")) or [sys.executable, "-m", "addml"]
            command = [*program, "group", *arguments, f"--out={out}"]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
            if done.returncode:
                raise InputError(f"addml failed on {self.folder.name}:\n{done.stderr[-2000:]}")
            self._done[arguments] = out
        return self._done[arguments]

    def mentions(self, *flags: str) -> Rows:
        """What a run on the set's whole reviews finds."""
        return read(self.group("reviews.csv", *flags) / "mentions.csv")

    def write(self, name: str, columns: Sequence[str], rows: Iterable[Mapping[str, str]]) -> Path:
        """An input for runs. Each content needs a name of its own."""
        with (path := self.scratch / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return path
