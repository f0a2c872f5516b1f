"""Tables that are not one review a row: a row for each answer, or reviews as JSON in a cell."""

import contextlib
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from addml.corpus.content import Column
from addml.corpus.names import Kind, kind_of, names_respondent
from addml.corpus.questions import leaning_of
from addml.corpus.ratings import NOT_GIVEN, is_rating_label
from addml.corpus.records import from_records
from addml.corpus.table import Row, Table, distinct_names
from addml.errors import InputError

_CLOSED_SHARE = 0.2
_JSON = re.compile(r"""(?:\[\s*)?\{\s*["']|\[\s*"[^\n]*"\s*\]$""")


def holds_json(column: Column) -> bool:
    """Whether its cells are objects or lists, as JSON or as Python prints them."""
    cells = [cell for cell in column.answers if cell not in ("[]", "{}")]
    return 2 * sum(bool(_JSON.match(cell)) for cell in cells) > len(cells)


def unpacked(table: Table, column: int, known: Collection[str]) -> Table:
    """The reviews that a column holds as JSON, each with its row's other cells."""

    def records() -> Iterator[tuple[int, Any]]:
        for number, cells in table.rows():
            value = None
            with contextlib.suppress(ValueError, RecursionError):
                value = json.loads(cells[column].strip() or "[]")
            if not isinstance(value, dict | list):
                raise InputError(
                    f"{table.name}, row {number}: {table.header[column]!r} holds JSON that cannot "
                    "be read. Export a row for each review, or choose another --text-column."
                )
            around = {
                name: x
                for i, (name, x) in enumerate(zip(table.header, cells, strict=True))
                if i != column
            }
            if value:
                yield number, around | {"reviews": value if isinstance(value, list) else [value]}

    reviews = from_records(table.name, records, known)
    note = f"{table.name}: the reviews were read from the JSON in {table.header[column]!r}."
    return replace(reviews, notes=(*table.notes, note, *reviews.notes))


def by_respondent(
    table: Table, columns: list[Column], question: int, answer: int, person: int | None
) -> Table | None:
    """From a row for each answer, a row for each person; None if each row is its own review."""
    if person is None:
        person = next((c.position for c in columns if _is_respondent(c, columns[question])), None)
    if person is None:
        answers = columns[answer].answers
        if (
            sum(map(is_rating_label, answers)) > _CLOSED_SHARE * len(answers)
            and len(set(columns[question].filled)) > 1
        ):
            raise InputError(
                f"{table.name} has a row for each question's answer, and no column that says whose "
                "it is. Name that one with --id-column, or export a row for each person."
            )
        return None
    return _pivoted(table, person, question, answer)


def _pivoted(table: Table, person: int, question: int, answer: int) -> Table:
    """A column for each question, beside the columns that a person's rows agree in."""
    first: dict[str, Row] = {}
    answers: dict[str, dict[str, list[str]]] = {}
    shared = set(range(len(table.header))) - {question, answer}
    for number, cells in table.rows():
        who = cells[person].strip() or f"row {number}"
        earlier = first.setdefault(who, (number, cells))[1]
        shared = {i for i in shared if cells[i] == earlier[i]}
        answers.setdefault(cells[question].strip(), {}).setdefault(who, []).append(cells[answer])
    # Answers may be given seconds apart, so a person's time is that of the first.
    kept = sorted(
        shared
        | {
            i
            for i, name in enumerate(table.header)
            if "date" in name.lower() or "time" in name.lower()
        }
        - {question, answer}
    )
    rows = [
        (
            number,
            [*(cells[i] for i in kept), *("\n".join(x.get(who, ())) for x in answers.values())],
        )
        for who, (number, cells) in first.items()
    ]
    header = distinct_names([*(table.header[i] for i in kept), *answers])
    note = f"{table.name} has a row for each answer; those of a {table.header[person]!r} are one."
    return Table(table.name, header, lambda: rows, (*table.notes, note))


def open_answers(columns: list[Column], others: Collection[str]) -> tuple[int, ...]:
    """Of the columns besides the `others`, those that people wrote freely, if only one word."""

    def is_open(column: Column) -> bool:
        is_closed = 2 * sum(map(is_rating_label, column.answers)) > len(column.answers)
        is_free = column.variety > 0.5 or column.length > 4 or leaning_of(column.name) != NOT_GIVEN
        return (
            is_free
            and not is_closed
            and not column.is_ticked
            and kind_of(column.name) is not Kind.OTHERS
        )

    return tuple(x.position for x in columns if x.name not in others and is_open(x))


def _is_respondent(column: Column, question: Column) -> bool:
    """Whether its values recur, and hardly ever with the same question."""
    pairs = [pair for pair in zip(column.cells, question.cells, strict=True) if pair[0]]
    recurs = len(set(column.filled)) < 0.95 * len(pairs)
    return names_respondent(column.name) and recurs and len(set(pairs)) > 0.8 * len(pairs)
