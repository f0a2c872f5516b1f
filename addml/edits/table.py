"""Corrections as one table: of phrases, of sentences, and of the groups' names and parents."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from addml.corpus.spelling import Fold, fold
from addml.edits.codes import Code, by_sentence, overruled
from addml.topics.taxonomy import IGNORE

AUTO = "(auto)"
"""In place of a group, a parent or a new name: take back the earlier correction."""


class Row(NamedTuple):
    """A row of an edits file."""

    phrase: str = ""
    group: str = ""
    parent: str = ""
    sentence: str = ""
    sentiment: str = ""
    issue: str = ""
    start: str = ""
    rename: str = ""


COLUMNS = Row._fields


@dataclass(frozen=True)
class Edits:
    """Names that differ only in case are one."""

    groups: dict[str, str] = field(default_factory=dict)  # of lower-cased phrases
    parents: dict[str, str] = field(default_factory=dict)  # of groups and headings
    renames: dict[str, str] = field(default_factory=dict)  # their new names; one in use merges
    codes: list[Code] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.groups) + len(self.parents) + len(self.renames) + len(self.codes)

    def overruled_by(self, others: "Edits", key: Fold = fold) -> "Edits":
        """Both, without those of these that the others contradict."""
        spelled = {name.lower(): name for name in others.names()}
        own = self._with_names(lambda name: spelled.get(name.lower(), name))
        taken = set(map(key, others.groups))
        return Edits(
            {phrase: name for phrase, name in own.groups.items() if key(phrase) not in taken}
            | others.groups,
            _joined(own.parents, others.parents),
            _joined(self.renames, others.renames),
            overruled(own.codes, others.codes),
        )

    def in_force(self) -> "Edits":
        """Without the rows that take a correction back."""
        tables = self.groups, self.parents, self.renames
        groups, parents, renames = ({k: v for k, v in x.items() if v != AUTO} for x in tables)
        return Edits(groups, parents, renames, [code for code in self.codes if code.group != AUTO])

    def without(self, others: "Edits") -> "Edits":
        """The rows that the others do not have too. A sentence's rows go or stay together."""
        pairs = zip(self._tables(), others._tables(), strict=True)
        groups, parents, renames = ({k: v for k, v in a.items() if b.get(k) != v} for a, b in pairs)
        theirs = by_sentence(others.codes)
        texts = by_sentence(self.codes).items()
        codes = [code for key, own in texts if set(own) != set(theirs.get(key, ())) for code in own]
        return Edits(groups, parents, renames, codes)

    def renamed(self) -> "Edits":
        """With each group and heading under its last name."""
        edits = self._with_names(self.last_name)
        parents: dict[str, str] = {}
        is_merged = {name: self.last_name(name) != name for name in self.parents}
        for old in sorted(self.parents, key=is_merged.__getitem__):  # a name's own parent wins
            name, parent = self.last_name(old), self.last_name(self.parents[old])
            if name not in parents and not closes_cycle(parents, name, parent):
                parents[name] = parent
        return replace(edits, parents=parents)

    def last_name(self, name: str) -> str:
        """What a group or a heading is called after all renames."""
        renames = {old.lower(): new for old, new in self.renames.items()}
        while name.lower() in renames:
            name = renames.pop(name.lower())
        return name

    def names(self) -> list[str]:
        """Of every group and heading."""
        coded = [code.group for code in self.codes if code.group]
        parents = [*self.parents, *self.parents.values()]
        return [*self.groups.values(), *parents, *coded, *self.renames.values()]

    def wanted(self) -> list[str]:
        """The phrases that were given a real group."""
        return [phrase for phrase, group in self.groups.items() if group != IGNORE]

    def rows(self) -> Iterator[Row]:
        """As an edits file has them."""
        yield from (Row(phrase, group) for phrase, group in self.groups.items())
        yield from (Row("", group, parent) for group, parent in self.parents.items())
        yield from (Row("", old, rename=new) for old, new in self.renames.items())
        for code in self.codes:
            yield Row(**code._asdict() | {"start": "" if code.start is None else str(code.start)})

    def _tables(self) -> list[dict[str, str]]:
        return [self.groups, self.parents, self.renames]

    def _with_names(self, name: Fold) -> "Edits":
        return Edits(
            {phrase: name(group) for phrase, group in self.groups.items()},
            {name(group): name(parent) for group, parent in self.parents.items()},
            self.renames,
            [code._replace(group=name(code.group)) for code in self.codes],
        )


def _joined(earlier: Mapping[str, str], later: Mapping[str, str]) -> dict[str, str]:
    """Links from name to name: the later ones, and the earlier ones that still fit among them."""
    links = {name.lower(): to.lower() for name, to in later.items() if name.lower() != to.lower()}
    taken, kept = {name.lower() for name in later}, {}
    for name, to in earlier.items():
        is_respelling = name.lower() == to.lower()
        if name.lower() in taken or (
            not is_respelling and closes_cycle(links, name.lower(), to.lower())
        ):
            continue
        kept[name] = to
        links |= {} if is_respelling else {name.lower(): to.lower()}
    return kept | dict(later)


def closes_cycle(parents: Mapping[str, str], name: str, parent: str) -> bool:
    """Whether `parent` is `name` or lies below it."""
    while parent != name and parent in parents:
        parent = parents[parent]
    return parent == name
