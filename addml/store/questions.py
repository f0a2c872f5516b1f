"""The question about a run that is on disk."""

import csv
from collections.abc import Iterator
from pathlib import Path

from addml.corpus import limits
from addml.corpus.table import unguard
from addml.edits.question import Question, write_question
from addml.store.models import load_taxonomy


def saved_question(run: Path, quotes: bool) -> Question:
    """About the run's model. It quotes `mentions.csv`, where that is still there."""
    taxonomy, counts, codebook = load_taxonomy(run)
    mentions = _mentions(run / "mentions.csv") if quotes else ()
    return write_question(taxonomy, counts, mentions, codebook)


def _mentions(path: Path) -> Iterator[tuple[str, int, int]]:
    if not path.is_file():
        return
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        for row in csv.DictReader(file, restval=""):
            sentence, start, end = (row.get(name, "") for name in ("sentence", "start", "end"))
            if start.isdecimal() and end.isdecimal():
                yield unguard(sentence), int(start), int(end)
