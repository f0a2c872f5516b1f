"""A person's own topics: a list, or a table of `topic`, `parent`, `description` and `examples`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from addml.corpus.lists import listed_rows, open_lists
from addml.corpus.table import Row, Table, unguard
from addml.errors import InputError, some
from addml.topics.taxonomy import IGNORE, OTHER, OVERALL, TOP, check_cycles, unused

_TOPIC = ("topic", "topics", "theme", "themes", "category", "categories", "code", "name", "group")
_OTHERS = ("parent", "description", "examples")
_GENERAL_NAMES = (OVERALL, "general", "overall satisfaction", "overall experience")
_BETWEEN_EXAMPLES = re.compile(r"[,;|\n]")


@dataclass(frozen=True)
class Codebook:
    """Topics in the order of their file."""

    topics: list[str]
    parents: dict[str, str] = field(default_factory=dict)  # a parent may be a topic, or a heading
    descriptions: dict[str, str] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)

    @property
    def texts(self) -> list[str]:
        return [*self.topics, *self.descriptions.values(), *chain(*self.examples.values())]

    @property
    def root_and_other(self) -> tuple[str, str]:
        """The names for verdicts and for what fits nowhere: the person's own, if they have such."""
        free = (name for name in self.topics if name not in self.parents)
        taken = {name.lower() for name in [*self.topics, *self.parents.values()]}
        root = next((name for name in free if name.lower() in _GENERAL_NAMES), None)
        other = next((name for name in self.topics if name.lower() == OTHER), None)
        return root or unused([OVERALL], taken), other or unused([OTHER], taken)

    def renamed(self, names: Sequence[str | None], heading: Callable[[str], str]) -> "Codebook":
        """With a name for each topic and `heading`, after edits have renamed or merged some."""
        now = {topic: name or topic for topic, name in zip(self.topics, names, strict=True)}
        parents = {
            topic: now.get(above) or heading(above)
            for topic, above in self.parents.items()
            if now[topic] == topic
        }
        parents = {topic: above for topic, above in parents.items() if topic != above}
        return replace(self, topics=list(now.values()), parents=parents)

    def rows(self) -> list[tuple[str, str, str, str]]:
        """As its file has them."""
        return [
            (
                x,
                self.parents.get(x, ""),
                self.descriptions.get(x, ""),
                "; ".join(self.examples.get(x, [])),
            )
            for x in self.topics
        ]


def read_codebook(source: Any) -> Codebook:
    """From a file, a frame, a list of names or of rows, or a {topic: description}."""
    if isinstance(source, Mapping):
        source = [{"topic": topic, "description": text} for topic, text in source.items()]
    if isinstance(source, list | tuple):
        source = [_as_row(item) for item in source]
    table, *others = open_lists(source, (*_TOPIC, *_OTHERS), "topic")
    if not (rows := [row for sheet in (table, *others) for row in _rows(sheet)]):
        raise InputError(f"{table.name} lists no topics. Put one on each line.")

    first_row: dict[str, tuple[str, int]] = {}
    for number, (topic, *_) in rows:
        if not topic or topic.lower() in (IGNORE, TOP):
            raise InputError(
                f"{table.name}, row {number}: give the topic a name, or delete the row."
            )
        if earlier := first_row.get(topic.lower()):
            raise InputError(
                f"{table.name}, rows {earlier[1]} and {number}: the topic {topic!r} is repeated. "
                "Delete or rename one of them."
            )
        first_row[topic.lower()] = topic, number
    spelled = {key: topic for key, (topic, _) in first_row.items()}
    parents = {
        topic: (spelled.setdefault(parent.lower(), parent), number)
        for number, (topic, parent, _, _) in rows
        if parent and parent.lower() != TOP
    }
    check_cycles(table.name, parents)
    return Codebook(
        topics=[topic for _, (topic, *_) in rows],
        parents={topic: parent for topic, (parent, _) in parents.items()},
        descriptions={topic: text for _, (topic, _, text, _) in rows if text},
        examples={topic: _split(text) for _, (topic, _, _, text) in rows if _split(text)},
    )


def _as_row(item: Any) -> Any:
    if not isinstance(item, Mapping):
        return {"topic": item}
    return {k: "; ".join(v) if isinstance(v, list | tuple) else v for k, v in item.items()}


def _rows(table: Table) -> list[Row]:
    """Each row's topic, parent, description and examples."""
    columns = [table.find(*_TOPIC), *(table.find(name) for name in _OTHERS)]
    if columns[0] is None:
        raise InputError(
            f"{table.name} has the columns {some(map(repr, table.header))}. A codebook needs "
            "a header with 'topic', and may have 'parent', 'description' and 'examples'."
        )
    return [(number, [_cell(cells, i) for i in columns]) for number, cells in listed_rows(table)]


def _cell(cells: list[str], column: int | None) -> str:
    return "" if column is None else unguard(cells[column].replace("\xa0", " ").strip())


def _split(examples: str) -> list[str]:
    return [part for item in _BETWEEN_EXAMPLES.split(examples) if (part := item.strip(' "“”'))]
