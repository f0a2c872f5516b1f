"""Labelled sentences, from `opinions.tsv` files and from tables of offsets into `reviews.csv`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from addml.corpus.formats import open_table
from addml.corpus.ratings import SENTIMENTS
from addml.errors import InputError
from addml.tagger.labels import OVERALL, Domain, Label, Sentence
from addml.tagger.outputs import URGENT_KINDS
from addml.tagger.words import Place, repair, repair_around

_NEEDED = ("target_start", "target_end", "cue_start", "cue_end", "polarity")
_OPTIONAL = ("topic", "wish", "issue", "urgent")
_UNLABELLED = "?"

_Row = tuple[str, dict[str, str]]
"""Where a row stands, and its cells."""


def read_domains(data: Path, offsets: Path | None = None) -> list[Domain]:
    """One `opinions.tsv`, or every one below a folder. Each is named after its folder.

    `offsets` is a folder that may have more labels for each, as `NAME.tsv`. In place of a sentence,
    those have its `review`, `start` and `end` in the domain's `reviews.csv`.
    """
    paths = [data] if data.is_file() else sorted(data.rglob("opinions.tsv"))
    if not paths:
        raise InputError(f"There is no opinions.tsv in {data}. Give --data a folder that has one.")
    domains = []
    for path in paths:
        name, reviews = path.resolve().parent.name, path.with_name("reviews.csv")
        rows = list(_rows(path, ("sentence", *_NEEDED)))
        exact = _is_exact([row for _, row in rows if row["polarity"].strip()], path)
        sentences = _sentences(rows, exact)
        if offsets and (more := offsets / f"{name}.tsv").is_file() and reviews.is_file():
            sentences += _sentences(list(_rows_by_offsets(more, reviews)), exact)
        domains.append(Domain(name, sentences, exact))
    return domains


def _rows(path: Path, needed: Iterable[str]) -> Iterator[_Row]:
    table = open_table(path, tuple(needed))
    columns = {name: table.find(name) for name in (*needed, *_OPTIONAL)}
    if missing := [name for name in needed if columns[name] is None]:
        raise InputError(f"{path} lacks the columns {', '.join(missing)}. Add them.")
    for number, cells in table.rows():
        row = {name: "" if i is None else cells[i] for name, i in columns.items()}
        yield f"{path}, row {number}", row


def _rows_by_offsets(path: Path, reviews: Path) -> Iterator[_Row]:
    texts = {row["review"]: row["text"] for _, row in _rows(reviews, ("review", "text"))}
    for where, row in _rows(path, ("review", "start", "end", *_NEEDED)):
        if len(text := texts.get(row["review"], "")) < int(row["end"]):
            raise InputError(f"{where} is not in {reviews}. Restore it, or give --offsets ''.")
        yield where, row | {"sentence": text[int(row["start"]) : int(row["end"])]}


def _is_exact(opinions: list[dict[str, str]], path: Path) -> bool:
    """Other sets mark a target and a cue, or targets alone, and are learned from more loosely."""
    if not opinions:
        raise InputError(f"{path} labels no opinion. Give each one a row with its polarity.")
    spans = [(row["target_start"].strip(), row["cue_start"].strip()) for row in opinions]
    single = sum(bool(target) != bool(cue) for target, cue in spans)
    return all(cue != _UNLABELLED for _, cue in spans) and single >= 0.9 * len(spans)


def _sentences(rows: list[_Row], exact: bool) -> list[Sentence]:
    """Where no row has a wish, or an urgent kind, nobody is taken to have looked for one."""
    has_wishes = any(row["wish"].strip() == "1" for _, row in rows)
    has_urgent = any(row["urgent"].strip() for _, row in rows)
    labels: dict[str, dict[Label, None]] = defaultdict(dict)
    incomplete, urgent = set(), {}
    for where, row in rows:
        text = repair(row["sentence"])
        if not text.strip() and not row["polarity"].strip():
            continue
        found = labels[text]
        if row["polarity"].strip():
            found[_label(row, where, exact, has_wishes)] = None
        if row["cue_start"].strip() == _UNLABELLED:
            incomplete.add(text)
        if has_urgent:
            urgent[text] = _choice(row, "urgent", ("", *URGENT_KINDS), where)
    return [
        Sentence(text, tuple(found), text not in incomplete, urgent.get(text))
        for text, found in labels.items()
    ]


def _label(row: dict[str, str], where: str, exact: bool, has_wishes: bool) -> Label:
    row = row | {"polarity": row["polarity"].lower().replace("conflict", "neutral")}
    polarity = SENTIMENTS.index(_choice(row, "polarity", SENTIMENTS, where))
    target, cue = (_place(row, name, where) for name in ("target", "cue"))
    topic, issue = row["topic"].strip().lower(), row["issue"].strip().lower()
    # In a loose set, a target that is only the thing reviewed tells less than the cue.
    is_cue_first = cue and (not target or (topic == OVERALL and not exact))
    phrase, also = (cue, target) if is_cue_first else (target, cue)
    wish = row["wish"].strip() == "1" if has_wishes else None
    return Label(phrase, also, topic, polarity, wish, issue)


def _choice(row: dict[str, str], name: str, choices: tuple[str, ...], where: str) -> str:
    if (value := row[name].strip().lower()) not in choices:
        listed = ", ".join(filter(None, choices))
        raise InputError(f"{where}: the {name} is {value!r}. Write one of {listed}.")
    return value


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
