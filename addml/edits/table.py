"""A person's corrections: a table of `phrase, group` rows, with an optional `parent`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from addml.corpus.lists import clean, listed_rows, open_lists
from addml.corpus.spelling import Fold, fold
from addml.corpus.table import Table
from addml.errors import InputError, some
from addml.topics.taxonomy import IGNORE, TOP, check_cycles

COLUMNS = ("phrase", "group", "parent")


@dataclass(frozen=True)
class Edits:
    """Lower-cased phrases with their groups, and groups with their parents."""

    groups: dict[str, str] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.groups or self.parents)

    def overruled_by(self, others: "Edits", key: Fold = fold) -> "Edits":
        """Both, without those of these that the others contradict."""
        taken = set(map(key, others.groups))
        spelled = {name.lower(): name for name in others.names()}

        def respelled(name: str) -> str:
            return spelled.get(name.lower(), name)

        groups = {p: respelled(name) for p, name in self.groups.items() if key(p) not in taken}
        parents = dict(others.parents)
        for name, parent in (map(respelled, link) for link in self.parents.items()):
            if name not in parents and not closes_cycle(parents, name, parent):
                parents[name] = parent
        return Edits(groups | others.groups, parents)

    def names(self) -> list[str]:
        """Of every group and heading."""
        return [*self.groups.values(), *self.parents, *self.parents.values()]

    def rows(self) -> list[tuple[str, str, str]]:
        """As an edits file has them, under `COLUMNS`."""
        rows = [(phrase, group, "") for phrase, group in self.groups.items()]
        return rows + [("", group, parent) for group, parent in self.parents.items()]

    def wanted(self) -> list[str]:
        """The phrases that were given a real group."""
        return [phrase for phrase, group in self.groups.items() if group != IGNORE]


def read_edits(source: Any) -> Edits:
    """Edits from a file, a data frame, a list of rows as dictionaries, or a {phrase: group}."""
    if source is None:
        return Edits()
    if isinstance(source, Mapping):
        source = [{"phrase": phrase, "group": group} for phrase, group in source.items()]
    groups: dict[str, tuple[str, int]] = {}
    parents: dict[str, tuple[str, int]] = {}
    spelled = {name.strip("()"): name for name in (IGNORE, TOP)}  # other names join as they come
    for table in open_lists(source, (*COLUMNS, "phrases", "groups"), "phrase"):
        for number, phrase, *names in _rows(table):
            group, parent = (spelled.setdefault(name.lower().strip("()[]"), name) for name in names)
            group = names[0] if group == TOP and "(" not in names[0] else group  # a garment, say
            if not group or group == TOP or parent == IGNORE or not (phrase or parent):
                raise InputError(
                    f"{table.name}, row {number}: give a phrase and its group, a phrase and "
                    f"{IGNORE}, or a group and its parent; or delete the row."
                )
            if phrase:
                _record(table, groups, phrase.lower(), group, number, "groups")
            if parent and group != IGNORE:
                _record(table, parents, group, parent, number, "parents")
        check_cycles(table.name, parents)
    return Edits(
        *({key: value for key, (value, _) in given.items()} for given in (groups, parents))
    )


def _rows(table: Table) -> list[tuple[int, str, str, str]]:
    """Each row's number, phrase, group and parent."""
    columns = [table.find(name, f"{name}s") for name in COLUMNS]
    if (rows := listed_rows(table)) and (columns[1] is None or columns[0] is columns[2] is None):
        raise InputError(
            f"{table.name} needs a header with 'phrase' and 'group', and perhaps 'parent'. Its "
            f"first row under any header is {some(map(repr, rows[0][1]))}."
        )
    phrases, groups, parents = (
        ["" if i is None else clean(c[i]) for _, c in rows] for i in columns
    )
    return list(zip((number for number, _ in rows), phrases, groups, parents, strict=True))


def _record(
    table: Table, given: dict[str, tuple[str, int]], key: str, value: str, row: int, what: str
) -> None:
    earlier, earlier_row = given.setdefault(key, (value, row))
    if earlier != value:
        raise InputError(
            f"{table.name}, rows {earlier_row} and {row}: {key!r} has two {what}, {earlier!r} "
            f"and {value!r}. Delete one of the rows."
        )


def closes_cycle(parents: Mapping[str, str], name: str, parent: str) -> bool:
    """Whether `parent` is `name` or lies below it."""
    while parent != name and parent in parents:
        parent = parents[parent]
    return parent == name
