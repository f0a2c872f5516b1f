"""Named groups and the headings above them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count

from addml.errors import InputError, some
from hierarchy import Tree, from_table

OVERALL, OTHER = "overall", "other"
"""The usual names for the group of verdicts, and for that of what fits nowhere."""
ROOT = "all aspects"
"""The name of a root that is no group."""
IGNORE = "(ignore)"
"""In place of a group: leave the phrase out."""
TOP = "(top)"
"""In place of a parent: directly under the root."""


@dataclass(frozen=True)
class Taxonomy:
    """Nodes have unique names. A group is a node that holds mentions; it may have children too."""

    parents: dict[str, str]  # every node's parent; "" for the root
    group_of: dict[str, str]  # for each lower-cased spelling, its phrase's commonest group
    other: str | None = None  # the group of what fits nowhere, if there is one

    @property
    def root(self) -> str:
        return next(name for name, parent in self.parents.items() if not parent)

    def tree(self) -> Tree:
        """The tree whose leaves are the spellings. It lacks a group that is no phrase's."""
        filled = {
            name for group in set(self.group_of.values()) for name in lineage(self.parents, group)
        }
        return from_table(
            [link for link in self.parents.items() if link[0] in filled], self.group_of
        )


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


def with_parents(parents: Mapping[str, str], edits: Mapping[str, str]) -> dict[str, str]:
    """Hang nodes where a person said. A name that the tree lacks becomes a heading."""
    result = dict(parents)
    root = next(name for name, above in parents.items() if not above)
    edits = {name: parent for name, parent in edits.items() if (name, parent) != (root, TOP)}
    if root in edits:
        top = unused([ROOT], {name.lower() for name in [*parents, *edits, *edits.values()]})
        result |= {top: "", root: top}
        root = top
    done: set[str] = set()
    for name, parent in edits.items():
        parent = root if parent == TOP else parent
        for node in (name, parent):
            result.setdefault(node, root)
        if name in (path := lineage(result, parent)):
            # The new parent hangs below this node. Its branch moves up at an edge that we chose.
            result[next(node for node in path if node not in done)] = result[name]
        result[name] = parent
        done.add(name)
    return result


def unused(candidates: Iterable[str], taken: set[str]) -> str:
    """Claim the first name that is not in `taken`, which holds lower-cased names."""
    names = list(candidates)
    numbered = (f"{names[0]} ({number})" for number in count(2))
    name = next(name for name in chain(names, numbered) if name.lower() not in taken)
    taken.add(name.lower())
    return name


def check_cycles(file: str, parents: dict[str, tuple[str, int]], what: str = "parents") -> None:
    """`parents` has each name's parent, with the row that gave it."""
    cleared: set[str] = set()
    for name in parents:
        path: dict[str, int] = {}
        while name in parents and name not in cleared:
            if name in path:
                cycle = list(path)[list(path).index(name) :]
                raise InputError(
                    f"{file}, rows {some(sorted(path[group] for group in cycle))}: the "
                    f"{what} run in a cycle ({' > '.join([*cycle, name])}). Change one of them."
                )
            path[name], name = parents[name][1], parents[name][0]
        cleared.update(path)
