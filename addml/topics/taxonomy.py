"""Named groups and the headings above them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count

from hierarchy import Tree, from_table

OVERALL, OTHER = "overall", "other"
"""The usual names for the group of verdicts, and for that of what fits nowhere."""


@dataclass(frozen=True)
class Taxonomy:
    """Nodes have unique names. A group is a node that holds phrases; it may have children too."""

    parents: dict[str, str]  # every node's parent; "" for the root
    group_of: dict[str, str]  # each lower-cased spelling's group
    other: str | None = None  # the group of what fits nowhere, if there is one

    @property
    def root(self) -> str:
        return next(name for name, parent in self.parents.items() if not parent)

    def tree(self) -> Tree:
        """The tree whose leaves are the spellings."""
        return from_table(self.parents.items(), self.group_of)


def spellings(
    forms: Sequence[Iterable[str]], groups: Sequence[str], labels: Iterable[int]
) -> dict[str, str]:
    """Each spelling's group, given each phrase's spellings and its label; -1 leaves it out."""
    pairs = zip(forms, labels, strict=True)
    return {form: groups[label] for written, label in pairs if label >= 0 for form in written}


def lineage(parents: Mapping[str, str], name: str) -> list[str]:
    """A node, its parent, and so on up to the root."""
    path = [name]
    while parents[path[-1]]:
        path.append(parents[path[-1]])
    return path


def tidy(
    parents: Mapping[str, str], groups: Collection[str], keep: Collection[str] = ()
) -> dict[str, str]:
    """Drop headings with no group below them, and those with one child unless in `keep`."""
    used = {name for group in groups for name in lineage(parents, group)}
    children = Counter(parents[name] for name in used)
    stay = {name for name in used if name in groups or name in keep or children[name] > 1}
    return {
        name: next((above for above in lineage(parents, name)[1:] if above in stay), "")
        for name in parents
        if name in stay
    }


def unused(candidates: Iterable[str], taken: set[str]) -> str:
    """Claim the first name that is not in `taken`, which holds lower-cased names."""
    names = list(candidates)
    numbered = (f"{names[0]} ({number})" for number in count(2))
    name = next(name for name in chain(names, numbered) if name.lower() not in taken)
    taken.add(name.lower())
    return name
