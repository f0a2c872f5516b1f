"""The tree over the groups.

Groups hold phrases that mean the same. The tree joins groups that are talked about in the same
way, so it is built mainly from their contexts.
"""

from collections.abc import Mapping, Sequence

import numpy as np

import hierarchy
from addml.topics.edits import TOP
from addml.topics.taxonomy import Taxonomy, lineage, tidy, unused
from addml.vectors import mean_by, smooth, unit
from hierarchy.costs import Cost

ROOT = "all aspects"
COSTS: dict[str, Cost] = {
    "paper": hierarchy.paper_cost,
    "fit": hierarchy.fit_cost,
    "readable": hierarchy.readable_cost,
}

_MEANING_WEIGHT = 0.5
_GENERAL_SHARE = 0.65
_KINDRED = 0.1  # the mean cosine in the learned space between a general group and those below it


def group_contexts(contexts: np.ndarray, labels: np.ndarray, neighbours: int) -> np.ndarray:
    """[groups, width] from the first phrases' contexts; zero for a group with none of them."""
    x, first = smooth(unit(contexts - contexts.mean(axis=0)), neighbours), labels[: len(contexts)]
    return mean_by(first[first >= 0], x[first >= 0], labels.max() + 1)


def arrange(
    names: Sequence[str],
    contexts: np.ndarray,
    meanings: np.ndarray,
    counts: np.ndarray,
    root: int | None,
    depth: int,
    cost: Cost = hierarchy.readable_cost,
) -> dict[str, str]:
    """Each node's parent, with at most `depth` levels below the root.

    The group `root` stands at the top. A group that has most of a heading's mentions, and is akin
    to the others in its `meanings`, is general: it takes that heading's place above them.
    """
    below = [group for group in range(len(names)) if group != root]
    if len(names) == 1:
        return {names[0]: ""}
    meaning = unit(meanings[below])
    x = np.hstack([unit(contexts[below]), _MEANING_WEIGHT * meaning]) + 1e-6  # 0 has no cosine
    tree = hierarchy.build(x, cost=cost, metric="cosine").tree.truncate(depth)
    taken = {name.lower() for name in names}
    totals = tree.totals(counts[below])

    def is_general(group: int, node: int) -> bool:
        if group >= tree.n_leaves or totals[group] < _GENERAL_SHARE * totals[node]:
            return False
        others = [leaf for leaf in tree.leaves(node) if leaf != group]
        return bool(np.mean(meaning[others] @ meaning[group]) >= _KINDRED)

    title = [names[group] for group in below]
    leader = list(title)  # the most mentioned group below each node
    for node in range(tree.n_leaves, len(tree.parents)):
        children = sorted(tree.children[node], key=lambda child: -totals[child])
        leader.append(leader[children[0]])
        if node == tree.root:
            title.append(unused([ROOT], taken) if root is None else names[root])
        elif is_general(children[0], node):
            title.append(title[children[0]])
        else:
            title.append(unused(_headings([leader[child] for child in children]), taken))
    if tree.root == 0:  # one group under the reviewed thing
        return {names[root or 0]: "", title[0]: names[root or 0]}
    edges = ((title[node], title[parent]) for node, parent in enumerate(tree.parents[:-1]))
    return {title[-1]: ""} | {child: parent for child, parent in edges if child != parent}


def _headings(leaders: list[str]) -> list[str]:
    """Names that cover a node's children: "bed & bathroom", "bed, bathroom & more"."""
    if len(leaders) <= 3:
        return [f"{', '.join(leaders[:-1])} & {leaders[-1]}"]
    return [f"{', '.join(leaders[:shown])} & more" for shown in (2, 3)]


def edited(
    parents: Mapping[str, str],
    moves: Mapping[str, str],
    group_of: dict[str, str],
    other: str | None,
) -> Taxonomy:
    """The taxonomy with a person's parents, and without the nodes that no phrase fills."""
    moved = with_parents(parents, moves)
    return Taxonomy(tidy(moved, set(group_of.values()), set(moves.values())), group_of, other)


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
