"""Which column is the text, the title, the rating and the id."""

import math
import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from addml.corpus.table import SAMPLE_ROWS, Table, name_words
from addml.errors import InputError, some

# For each role: whole names in order of preference, then words that a longer name may hold.
_NAMES = {
    "text": ("text reviewtext reviewbody review body content comment comments reviews sentence",
             "text review reviews comment comments body content feedback opinion response"),
    "title": ("title reviewtitle reviewheadline headline summary subject", "title headline"),
    "rating": ("rating reviewrating starrating stars star overallrating overall score",
               "rating ratings star stars"),
    "id": ("reviewid id review docid commentid rowid", ""),
}  # fmt: skip
_ABOUT_OTHERS = frozenset(
    "id date time url link name count product item user author reviewer reply owner".split()
)
KNOWN = frozenset(
    [name for whole, _ in _NAMES.values() for name in whole.split()]
    + "phrase aspect term start end polarity date product feedback".split()
)
"""Names that mark a row as the header."""

_NUMBER = re.compile(
    r"(?:rated\s+)?([+-]?\d{1,6}(?:[.,]\d+)?(?:e[+-]?0?\d)?)\s*(?:$|/|out of|of |stars?|★)", re.I
)


@dataclass(frozen=True)
class Reading:
    """What a user says about the input. A column that is None is found; "" means there is none."""

    text_column: str | None = None
    title_column: str | None = None
    rating_column: str | None = None
    id_column: str | None = None
    by: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Columns:
    """Positions in a table's header. A table of mentions has a `phrase`."""

    text: int
    title: int | None = None
    rating: int | None = None
    id: int | None = None
    phrase: int | None = None
    start: int | None = None
    end: int | None = None
    polarity: int | None = None
    notes: list[str] = field(default_factory=list)


def parse_rating(cell: str) -> float:
    """4, "4,5", "4.0 out of 5 stars" or "★★★★☆" as a number; anything else as NaN."""
    if match := _NUMBER.match(cell.strip()):
        return float(match[1].replace(",", "."))
    return (cell.count("★") + cell.count("⭐") if len(cell) <= 20 else 0) or math.nan


def named_column(table: Table, name: str, flag: str) -> int:
    """The column that a flag names."""
    if (column := table.find(name)) is None:
        raise InputError(f"{table.name} has no column {name!r}. Give {flag} one of {_all(table)}.")
    return column


def choose_columns(table: Table, reading: Reading) -> Columns:
    """Find each role by a column's name and content, unless the user has named it."""
    rows = [cells for _, cells in islice(table.rows(), SAMPLE_ROWS)]
    if not rows:
        raise InputError(f"{table.name} has no rows. Put the reviews under its header.")
    values = [
        [cell.strip() for cell in column if cell.strip()] for column in zip(*rows, strict=True)
    ]
    taken: dict[str, int | None] = {}
    for role in _NAMES:
        if (name := getattr(reading, f"{role}_column")) is not None:
            needed = name or role == "text"
            taken[role] = named_column(table, name, f"--{role}-column") if needed else None
    phrase = _phrase_column(table, taken.get("text"))
    if phrase is not None:
        sentence = table.find("sentence", "text")
        taken = {"title": None, "phrase": phrase} | taken
        taken |= {"start": table.find("start", "from"), "end": table.find("end", "to")}
        taken.setdefault("text", sentence)
    taken["polarity"] = table.find("polarity")
    notes: list[str] = []

    def free(test: Callable[[list[str]], bool]) -> list[int]:
        return [i for i, cells in enumerate(values) if i not in taken.values() and test(cells)]

    if "text" not in taken:
        taken["text"] = _text_column(table, values, free(lambda cells: not _numeric(cells)))
    tests = {"title": lambda cells: not _numeric(cells), "rating": _numeric, "id": _short}
    for role, test in tests.items():
        if role not in taken:
            whole, partial = _named(table, role, free(test))
            found = whole[:1] or partial
            taken[role] = found[0] if len(found) == 1 else None
            if len(found) > 1:
                names = some(repr(table.header[i]) for i in found)
                notes.append(f"{table.name}: the {role} could be {names}. None was used; "
                             f"choose with --{role}-column.")  # fmt: skip
    said = [f"{r} = {table.header[i]!r}" for r, i in taken.items() if i is not None]
    text = taken.pop("text")
    assert text is not None
    return Columns(text, **taken, notes=[f"{table.name}: {', '.join(said)}.", *notes])


def _phrase_column(table: Table, text: int | None) -> int | None:
    """A table of mentions is told by its column of phrases."""
    phrase, sentence = table.find("phrase"), table.find("sentence")
    if phrase is None and sentence is not None:
        phrase = table.find("aspect term", "aspect phrase", "term")
    if text is not None:
        return None if phrase == text else phrase
    if phrase is not None and table.find("sentence", "text") is None:
        raise InputError(
            f"{table.name} has a 'phrase' column but no 'sentence' column among {_all(table)}. "
            "Rename that column, or name it with --text-column."
        )
    if phrase is None and None not in (sentence, table.find("start"), table.find("end")):
        raise InputError(
            f"{table.name} has offsets but no 'phrase' column among {_all(table)}. Add it, or "
            "give --text-column sentence to have phrases found."
        )
    return phrase


def _text_column(table: Table, values: list[list[str]], free: list[int]) -> int:
    if len(table.header) == 1:
        return 0
    length = {i: statistics.fmean(map(len, values[i] or [""])) for i in free}
    titles = {i for found in _named(table, "title", free) for i in found}
    worded = [i for i in free if any(" " in cell or not cell.isascii() for cell in values[i])]
    whole, partial = _named(table, "text", [i for i in worded if i not in titles])
    prose = [i for i in worded if length[i] >= 15 and not _about_others(table.header[i])]
    found = whole or partial or [i for i in prose if i not in titles] or prose
    found = found or _named(table, "text", free)[0]
    found = [i for i in found if 3 * length[i] >= max(length[j] for j in found)]
    if len(found) == 1:
        return found[0]
    if found:
        names = some(repr(table.header[i]) for i in found)
        raise InputError(f"{table.name}: the text could be {names}. Choose with --text-column.")
    raise InputError(
        f"{table.name} has no column of review text among {_all(table)}. Name it with "
        "--text-column; a table of mentions needs 'sentence' and 'phrase'."
    )


def _named(table: Table, role: str, columns: list[int]) -> tuple[list[int], list[int]]:
    """Columns with one of a role's whole names, best first; and those with one of its words."""
    names, words = (part.split() for part in _NAMES[role])
    spelled = {i: name_words(table.header[i]) for i in columns}
    whole = [i for name in names for i in columns if "".join(spelled[i]) == name]
    partial = [i for i in columns if set(words) & set(spelled[i])]
    return whole, [i for i in partial if not _about_others(table.header[i])]


def _about_others(name: str) -> bool:
    words = name_words(name)
    return len(words) <= 3 and bool(_ABOUT_OTHERS.intersection(words))


def _numeric(cells: list[str]) -> bool:
    return 2 * sum(not math.isnan(parse_rating(cell)) for cell in cells) > len(cells)


def _short(cells: list[str]) -> bool:
    return bool(cells) and all(len(cell.split()) <= 3 for cell in cells)


def _all(table: Table) -> str:
    return some(map(repr, table.header), 30)
