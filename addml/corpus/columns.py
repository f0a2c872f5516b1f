"""Which column is the text, the title, the rating and the id."""

import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from addml.corpus.content import Column
from addml.corpus.dates import DATE_ORDERS
from addml.corpus.names import WHOLE, run_together
from addml.corpus.rating_column import choose_rating
from addml.corpus.ratings import read_polarities
from addml.corpus.scales import HIGH, LOW
from addml.corpus.table import Table
from addml.corpus.text_columns import (
    Part,
    choose_question,
    choose_text,
    choose_title,
    part_of,
)
from addml.errors import InputError, some

Name = str | int
"""A column's name, or its position from 0."""


@dataclass(frozen=True)
class Reading:
    """What a user says about the input. A column that is None is found; "" means there is none."""

    text_column: Name | tuple[Name, ...] | None = None
    title_column: Name | None = None
    rating_column: Name | None = None
    id_column: Name | None = None
    by: Name | tuple[Name, ...] | None = None
    encoding: str | None = None
    date_order: str | None = None  # one of DATE_ORDERS
    best_rating: str | None = None  # LOW or HIGH

    def __post_init__(self) -> None:
        for option, value in vars(self).items():
            if option in ("text_column", "by") and isinstance(value, list | tuple):
                names = tuple(dict.fromkeys(_checked(option, name) for name in value))
                object.__setattr__(self, option, names[0] if len(names) == 1 else names or None)
            elif value is not None:
                object.__setattr__(self, option, _checked(option, value))
        for option, choices in (("date_order", DATE_ORDERS), ("best_rating", (LOW, HIGH))):
            if getattr(self, option) not in (None, *choices):
                raise InputError(
                    f"{option} is {getattr(self, option)!r}. Give {' or '.join(choices)}."
                )

    @property
    def text_columns(self) -> tuple[Name, ...]:
        given = self.text_column
        return given if isinstance(given, tuple) else () if given is None else (given,)

    @property
    def by_columns(self) -> tuple[Name, ...]:
        given = self.by if isinstance(self.by, tuple) else (self.by,)
        return tuple(name for name in given if name not in (None, ""))


def _checked(option: str, value: Any) -> Name:
    if isinstance(value, str | os.PathLike):
        return str(value)
    if hasattr(value, "__index__") and not isinstance(value, bool):
        return operator.index(value)
    raise InputError(f"{option} is {value!r}. Give a name, or a column's position from 0.")


@dataclass(frozen=True)
class Columns:
    """Positions in a table's header. A table of mentions has a `phrase`."""

    parts: list[Part]  # of the text
    title: int | None = None
    rating: int | None = None
    id: int | None = None
    question: int | None = None  # that a row's text answers
    phrase: int | None = None
    start: int | None = None
    end: int | None = None
    ordinal: int | None = None  # which occurrence of the phrase is meant, from 0
    polarity: int | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def text(self) -> int:
        """The first column of the text. A table of mentions has no other."""
        return self.parts[0].column


def find_column(table: Table, name: Name) -> int | None:
    column = table.find(str(name))
    is_position = column is None and isinstance(name, int) and 0 <= name < len(table.header)
    return int(name) if is_position else column


def named_column(table: Table, name: Name, flag: str) -> int:
    """The column that a flag names."""
    if (column := find_column(table, name)) is None:
        raise InputError(f"{table.name} has no column {name!r}. Give {flag} one of {_all(table)}.")
    return column


def choose_columns(table: Table, columns: list[Column], reading: Reading) -> Columns:
    """Find each role by the columns' names, content and variety, unless the user has named it."""
    named = [named_column(table, name, "--text-column") for name in reading.text_columns]
    roles: dict[str, int | None] = {
        role: None if name == "" else named_column(table, name, f"--{role}-column")
        for role in ("title", "rating", "id")
        if (name := getattr(reading, f"{role}_column")) is not None
    }
    sentence, marks = _mention_columns(table, columns, named)
    roles = marks | roles
    parts = [part_of(columns[i]) for i in (named if sentence is None else [sentence])]

    def free() -> list[Column]:
        taken = {*roles.values(), *(i for part in parts for i in (part.column, part.otherwise))}
        return [column for column in columns if column.position not in taken]

    def take(role: str, found: Sequence[Column]) -> None:
        roles[role] = found[0].position if len(found) == 1 else None
        if len(found) > 1:
            notes.append(
                f"{table.name}: the {role} could be {some(repr(c.name) for c in found)}. None was "
                f"used; choose with --{role}-column."
            )

    notes: list[str] = []
    parts = parts or (
        [part_of(columns[0])] if len(columns) == 1 else choose_text(table.name, free())
    )
    if not parts:
        raise InputError(
            f"{table.name} has no column of review text among {_all(table)}. Name it with "
            "--text-column; a table of mentions needs 'sentence' and 'phrase'."
        )
    if sentence is None:
        roles["question"] = choose_question(free())
    if "rating" not in roles:
        take("rating", choose_rating(free()))
    if "title" not in roles:
        rating = None if roles["rating"] is None else columns[roles["rating"]]
        take("title", choose_title(free(), columns[parts[0].column], rating))
    if "id" not in roles:
        take("id", _choose_id(free()))
    if "polarity" not in roles:
        take(
            "polarity",
            [c for c in free() if run_together(c.name) == "polarity" and _are_classes(c)],
        )
    if not named and sentence is None:
        notes += _note_unread(table, free(), [columns[part.column] for part in parts])
    said = [f"text = {' + '.join(_describe(table, part) for part in parts)}"]
    said += [f"{role} = {table.header[i]!r}" for role, i in roles.items() if i is not None]
    return Columns(parts, **roles, notes=[f"{table.name}: {', '.join(said)}.", *notes])


def _mention_columns(
    table: Table, columns: list[Column], named: list[int]
) -> tuple[int | None, dict[str, int | None]]:
    """A table of mentions is told by its column of phrases. Its sentences, and its other roles."""
    sentence = named[0] if named else table.find("sentence", "text")
    phrase, polarity = table.find("phrase"), table.find("polarity")
    if phrase is None and table.find("sentence") is not None:
        phrase = table.find("aspect term", "aspect phrase", "term")
    if phrase is None and sentence is not None:
        span = table.find("span", *(("aspect term", "aspect") if polarity is not None else ()))
        if span is not None and _stands_in(columns[span], columns[sentence]):  # as SetFit has it
            phrase, label = span, table.find("label")
            polarity = (
                label
                if polarity is None and label is not None and _are_classes(columns[label])
                else polarity
            )
    if phrase is None or phrase in named or len(named) > 1:
        if not named and None not in map(table.find, ("sentence", "start", "end")):
            raise InputError(
                f"{table.name} has offsets but no 'phrase' column among {_all(table)}. Add it, or "
                "give --text-column sentence to have phrases found."
            )
        return None, {}
    if sentence is None:
        raise InputError(
            f"{table.name} has a 'phrase' column but no 'sentence' column among {_all(table)}. "
            "Rename that column, or name it with --text-column."
        )
    start, end = table.find("start", "from"), table.find("end", "to")
    places = {"start": start, "end": end, "ordinal": table.find("ordinal")}
    return sentence, {"title": None, "phrase": phrase, **places, "polarity": polarity}


def _stands_in(phrases: Column, sentences: Column) -> bool:
    pairs = zip(phrases.cells, sentences.cells, strict=True)
    return sum(bool(a) and a.lower() in b.lower() for a, b in pairs) > 0.8 * len(phrases.filled)


def _are_classes(column: Column) -> bool:
    """Whether it holds sentiments, and not a program's scores."""
    distinct = set(column.filled)
    is_score = any("." in cell.rstrip("0.") or "," in cell for cell in distinct)
    return not is_score and len(read_polarities(distinct)) == len(distinct)


def _choose_id(columns: Sequence[Column]) -> list[Column]:
    short = [c for c in columns if c.filled and all(len(cell.split()) <= 3 for cell in c.filled)]
    return [c for name in WHOLE["id"] for c in short if run_together(c.name) == name][:1]


def _note_unread(table: Table, free: Sequence[Column], read: Sequence[Column]) -> list[str]:
    prose = [column for column in free if column.is_worded and column.variety > 0.5]
    unread = [
        repr(column.name)
        for column in prose
        if column.length >= 5 and not any(map(column.copies, read))
    ]
    note = (
        f"{table.name}: the text in {some(unread)} was not read. To add it, repeat --text-column."
    )
    return [note] if unread else []


def _describe(table: Table, part: Part) -> str:
    name = repr(table.header[part.column])
    return name if part.otherwise is None else f"{name} (or else {table.header[part.otherwise]!r})"


def _all(table: Table) -> str:
    return some(map(repr, table.header), 30)
