"""What is given as edits: a person's tables, and answers saved from a chat."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from addml.corpus.formats import text_lines
from addml.corpus.lists import clean, listed_rows, open_lists
from addml.corpus.masking import mask
from addml.corpus.ratings import SENTIMENTS, read_sentiments
from addml.corpus.spelling import find_variant
from addml.corpus.table import Table, one_line_end, unguard
from addml.edits.answer import Answer, is_answer, parse_answer
from addml.edits.codes import Code, text_key
from addml.edits.table import AUTO, COLUMNS, Edits, Row
from addml.errors import InputError, some
from addml.topics.taxonomy import IGNORE, TOP, check_cycles

_OTHER_HEADERS = {
    "phrase": ("phrases",),
    "group": ("groups", "topic", "theme", "category", "code"),
    "parent": ("parents",),
    "sentence": ("sentences",),
    "sentiment": ("polarity",),
}

_Given = dict[str, tuple[str, int]]  # each key's value, and the row that gave it


def read_corrections(given: Any) -> tuple[Edits, list[Answer]]:
    """The person's edits, of which later ones overrule earlier ones, and the answers."""
    is_list = isinstance(given, list | tuple) and all(
        isinstance(x, str | os.PathLike) for x in given
    )
    edits, answers = Edits(), []
    for source in given if is_list else [given]:
        if isinstance(source, str) and "\n" in source:
            answers.append(parse_answer(source))
        elif isinstance(source, str | os.PathLike) and is_answer(lines := text_lines(Path(source))):
            answers.append(parse_answer("".join(lines)))
        else:
            edits = edits.overruled_by(read_edits(source))
    return edits, answers


def read_edits(source: Any) -> Edits:
    """Edits from a file, a data frame, a list of rows as dictionaries, or a {phrase: group}."""
    if source is None:
        return Edits()
    if isinstance(source, Mapping):
        source = [{"phrase": phrase, "group": group} for phrase, group in source.items()]
    groups: _Given = {}
    parents: _Given = {}
    renames: _Given = {}
    codes: dict[Code, None] = {}
    spelled: dict[str, str] = {}
    for table in open_lists(source, (*COLUMNS, "phrases", "groups", "sentences"), "phrase"):
        for number, written in _rows(table):
            row = _with_names(written, spelled)
            if fault := _fault(row):
                raise InputError(f"{table.name}, row {number}: {fault}; or delete the row.")
            if row.sentence:
                codes[_code(row)] = None
            elif row.phrase:
                _record(table, groups, row.phrase.lower(), row.group, number, "groups")
            if row.parent and row.group not in ("", IGNORE, AUTO):
                _record(table, parents, row.group, row.parent, number, "parents")
            if row.rename:
                _record(table, renames, row.group, row.rename, number, "new names")
        check_cycles(table.name, parents)
        merges = {
            a.lower(): (b.lower(), n) for a, (b, n) in renames.items() if a.lower() != b.lower()
        }
        check_cycles(table.name, merges, "new names")
    telling = [code for code in codes if code.group or code.sentiment or code.issue]
    return Edits(_values(groups), _values(parents), _values(renames), telling)


def _values(given: _Given) -> dict[str, str]:
    return {key: value for key, (value, _) in given.items()}


def _rows(table: Table) -> Iterator[tuple[int, Row]]:
    """Each row's number and cells. A sentiment that can be read is one of SENTIMENTS."""
    columns = {name: table.find(name, *_OTHER_HEADERS.get(name, ())) for name in COLUMNS}
    found = {name: column for name, column in columns.items() if column is not None}
    if "sentence" not in found:  # these then belong to some other table
        found = {
            name: x for name, x in found.items() if name not in ("sentiment", "issue", "start")
        }
    says, of = {"group", "sentiment", "issue"}, {"phrase", "parent", "sentence", "rename"}
    if (rows := listed_rows(table)) and not (says & found.keys() and of & found.keys()):
        raise InputError(
            f"{table.name} needs a header with 'phrase' and 'group', or 'sentence' and 'group'. "
            f"Its first row under any header is {some(map(repr, rows[0][1]))}."
        )
    written = {clean(cells[found["sentiment"]]) for _, cells in rows if "sentiment" in found}
    sentiments = read_sentiments(written)
    for number, cells in rows:
        row = Row(**{name: clean(cells[column]) for name, column in found.items()})
        sentence = one_line_end(unguard(cells[found["sentence"]].strip())) if row.sentence else ""
        if (masked := mask(sentence)) != sentence:  # as the reviews are
            sentence, row = masked, row._replace(phrase=mask(row.phrase), start="")
        yield (
            number,
            row._replace(sentence=sentence, sentiment=sentiments.get(row.sentiment, row.sentiment)),
        )


def _with_names(row: Row, spelled: dict[str, str]) -> Row:
    """Each name in its first spelling. "ignore", and "top" as a parent, need no brackets."""

    def name(text: str, *special: str) -> str:
        bare = f"({text.lower().strip('()[]')})"
        if text.lower() in (TOP, AUTO) or bare in (IGNORE, *special):
            return bare
        return spelled.setdefault(text.lower(), text)

    is_respelling = row.rename.lower() == row.group.lower()
    rename = row.rename if is_respelling else name(row.rename)
    return row._replace(group=name(row.group), parent=name(row.parent, TOP), rename=rename)


def _fault(row: Row) -> str:
    """What the row's writer should do, if it cannot be used."""
    if row.group == TOP or row.parent == IGNORE or row.rename in (TOP, IGNORE):
        return f"{IGNORE} is only a group, and {TOP} only a parent"
    if row.rename and row.group in ("", IGNORE, AUTO):
        return "give the group that is renamed"
    if not row.sentence:
        is_whole = row.group and (row.phrase or row.parent or row.rename)
        if is_whole and (row.sentiment or row.issue):
            return "give the sentence that has this sentiment or issue"
        return (
            ""
            if is_whole
            else "give a phrase and its group, a sentence and its group, or a group and its parent"
        )
    if row.sentiment not in ("", *SENTIMENTS):
        return f"the sentiment is {row.sentiment!r}. Give {', '.join(SENTIMENTS)} or none"
    is_there = text_key(row.phrase) in text_key(row.sentence) or find_variant(
        row.phrase, row.sentence
    )
    return "" if is_there else f"{row.phrase!r} is not in the sentence. Copy it from there"


def _code(row: Row) -> Code:
    start = int(row.start[:9]) if row.start.isdecimal() and row.phrase else None
    return Code(row.sentence, row.phrase, row.group, row.sentiment, row.issue, start)


def _record(table: Table, given: _Given, key: str, value: str, row: int, what: str) -> None:
    earlier, earlier_row = given.setdefault(key, (value, row))
    if earlier != value:
        raise InputError(
            f"{table.name}, rows {earlier_row} and {row}: {key!r} has two {what}, {earlier!r} "
            f"and {value!r}. Delete one of the rows."
        )
