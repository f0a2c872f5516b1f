"""Labelled sentences, from `opinions.tsv` files."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from addml.corpus.formats import open_table
from addml.corpus.ratings import SENTIMENTS
from addml.errors import InputError
from addml.opinions.tagger.words import Place, repair, repair_around

OVERALL = "overall"
"""The topic of a verdict on the thing as a whole."""

_COLUMNS = ("sentence", "target_start", "target_end", "cue_start", "cue_end", "topic", "polarity")
_UNLABELLED = "?"


@dataclass(frozen=True)
class Label:
    """One opinion. Its target is the noun, and its cue the words that judge; it may lack either."""

    target: Place | None
    cue: Place | None
    topic: str  # empty where the source has no topics
    polarity: int  # a position in SENTIMENTS

    @property
    def phrase(self) -> Place | None:
        """The words that tell the topic."""
        return self.target or self.cue


@dataclass(frozen=True)
class Sentence:
    text: str
    labels: tuple[Label, ...]
    complete: bool = True  # whether opinions with no noun were labelled too


@dataclass(frozen=True)
class Domain:
    """The labelled sentences of one kind of product or service."""

    name: str
    sentences: list[Sentence]

    @property
    def is_exact(self) -> bool:
        """Whether its opinions are labelled as the tagger should find them: by one short span each.

        Other sets mark a target and a cue, or targets alone, and are learned from more loosely.
        """
        labels = [label for sentence in self.sentences for label in sentence.labels]
        single = sum((label.target is None) != (label.cue is None) for label in labels)
        return all(s.complete for s in self.sentences) and single >= 0.9 * len(labels)


def read_domains(data: Path) -> list[Domain]:
    """One `opinions.tsv`, or every one below a folder. Each is named after its folder."""
    paths = [data] if data.is_file() else sorted(data.rglob("opinions.tsv"))
    if not paths:
        raise InputError(f"There is no opinions.tsv in {data}. Give --data a folder that has one.")
    return [_read_domain(path) for path in paths]


def _read_domain(path: Path) -> Domain:
    table = open_table(path, _COLUMNS)
    columns = {name: table.find(name) for name in _COLUMNS}
    if missing := [name for name, i in columns.items() if i is None and name != "topic"]:
        raise InputError(f"{path} lacks the columns {', '.join(missing)}. Add them.")
    labels: dict[str, dict[Label, None]] = defaultdict(dict)
    incomplete = set()
    for number, cells in table.rows():
        row = {name: "" if i is None else cells[i] for name, i in columns.items()}
        text = repair(row["sentence"])
        if not text.strip() and not row["polarity"].strip():
            continue
        found = labels[text]
        if row["polarity"].strip():
            found[_label(row, f"{path}, row {number}")] = None
        if row["cue_start"].strip() == _UNLABELLED:
            incomplete.add(text)
    if not any(labels.values()):
        raise InputError(f"{path} labels no opinion. Give each one a row with its polarity.")
    sentences = [
        Sentence(text, tuple(found), text not in incomplete) for text, found in labels.items()
    ]
    return Domain(path.resolve().parent.name, sentences)


def _label(row: dict[str, str], where: str) -> Label:
    polarity = row["polarity"].strip().lower().replace("conflict", "neutral")
    if polarity not in SENTIMENTS:
        raise InputError(
            f"{where}: the polarity is {polarity!r}. Write one of {', '.join(SENTIMENTS)}."
        )
    target, cue = (_place(row, name, where) for name in ("target", "cue"))
    return Label(target, cue, row["topic"].strip().lower(), SENTIMENTS.index(polarity))


def _place(row: dict[str, str], name: str, where: str) -> Place | None:
    """A span's place in the repaired sentence."""
    start, end = (row[f"{name}_{side}"].strip().removesuffix(".0") for side in ("start", "end"))
    if start == end and start in ("", _UNLABELLED):
        return None
    if not (
        start.isdecimal() and end.isdecimal() and int(start) < int(end) <= len(row["sentence"])
    ):
        raise InputError(
            f"{where}: the {name} from {start!r} to {end!r} is not within the sentence. "
            "Count code points from 0 with the end left out, or leave both empty."
        )
    return repair_around(row["sentence"], int(start), int(end))[1:]
