"""The questions about a run that is on disk."""

import csv
from collections.abc import Iterator
from pathlib import Path

from addml.corpus import limits
from addml.corpus.table import unguard
from addml.edits.coding_question import CodingQuestion, choose_sentences
from addml.edits.question import PhraseQuestion
from addml.errors import InputError
from addml.store.models import load_steering, load_taxonomy


def phrase_question(run: Path, quotes: bool) -> str:
    """About the run's model. It quotes `mentions.csv`, where that is still there."""
    taxonomy, counts, codebook = load_taxonomy(run)
    rows = _rows(run / "mentions.csv") if quotes and (run / "mentions.csv").is_file() else ()
    placed = (
        row for row in rows if row.get("start", "").isdecimal() and row.get("end", "").isdecimal()
    )
    spans = ((row.get("sentence", ""), int(row["start"]), int(row["end"])) for row in placed)
    return PhraseQuestion.of(taxonomy, counts, spans, codebook).text()


def coding_question(run: Path, most: int) -> str:
    """About at most so many sentences of the run's tables, which no edit speaks of yet."""
    taxonomy, counts, codebook = load_taxonomy(run)
    try:
        texts = [row["text"] for row in _rows(run / "by-review.csv") if not row.get("counted")]
        rows = (row for row in _rows(run / "mentions.csv") if row["group"])
        opinions = [(x["sentence"], x["group"], float(x.get("confidence") or 1)) for x in rows]
    except (OSError, KeyError, ValueError) as error:
        raise InputError(
            f"--read needs by-review.csv and mentions.csv in {run}, as addml wrote them. "
            "Rerun `addml group`."
        ) from error
    coded = (code.sentence for code in load_steering(run).edits.codes)
    question = CodingQuestion(taxonomy, counts, list({group for _, group, _ in opinions}), codebook)
    return question.for_pasting(choose_sentences(texts, opinions, coded, most))


def _rows(path: Path) -> Iterator[dict[str, str]]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        for row in csv.DictReader(file, restval=""):
            yield {name: unguard(cell) for name, cell in row.items() if name}
