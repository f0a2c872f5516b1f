"""The tree over the groups, with known headings for its inner nodes."""

from collections.abc import Sequence

import numpy as np

import hierarchy
from addml.vectors import unit
from hierarchy.costs import Cost

_MEANING_WEIGHT, _HEADING_WEIGHT = 0.5, 0.4  # against 1 for the contexts
_COVERS = 0.45  # the share of a node, or of a group, that its heading must speak for
_FOREIGN = 0.05  # a group's share in a heading that it does not belong under
_GENERAL_SHARE = 0.6  # of a node's mentions, for a group to stand above the others
_KINDRED = 0.2  # the cosine that those others must have with it


def tree_vectors(contexts: np.ndarray, meanings: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Groups are near if they are talked about alike, mean alike, and share a heading."""
    parts = unit(contexts), _MEANING_WEIGHT * unit(meanings), _HEADING_WEIGHT * np.sqrt(shares)
    return unit(np.hstack(parts) + 1e-6)  # 0 has no cosine


def arrange_under_headings(
    names: Sequence[str],
    vectors: np.ndarray,
    counts: np.ndarray,
    shares: np.ndarray,
    headings: Sequence[str],
    root: str,
    depth: int,
    cost: Cost,
) -> dict[str, str]:
    """The parents of these groups, which all lie below `root`, and of their headings.

    `shares` [groups, headings] says how far each group belongs under each heading. A node of the
    multi-way tree takes the heading that speaks for enough of it, and nodes with one heading are
    one. Failing that, it takes the name of a general group in it, or else it is dissolved.
    A group left at the top, or under a foreign heading, goes to its own if it clearly has one.
    """
    tree = hierarchy.build(vectors, cost=cost, metric="cosine").tree
    spelled = {name.lower(): name for name in [*names, root]}
    titles = [spelled.get(heading.lower(), heading) for heading in headings]  # a group's, if alike
    parents: dict[str, str] = {}

    def lineage(name: str) -> list[str]:
        return [name] if name == root else [name, *lineage(parents[name])]

    def enter(name: str | None, above: str) -> str:
        """The node of that name, put under `above` if it is new; or `above`, for lack of room."""
        if name is None or len(lineage(parents.get(name, above))) >= depth or name == root:
            return above
        parents.setdefault(name, above)
        return name

    def title(leaves: np.ndarray, above: str) -> str | None:
        votes = np.sqrt(counts[leaves]) @ shares[leaves]
        if votes.max() >= _COVERS * votes.sum() and titles[votes.argmax()] not in lineage(above):
            return titles[votes.argmax()]
        general = _general_group(leaves, vectors, counts)
        return None if general is None else names[general]

    def place(group: int, above: str) -> None:
        own, top = int(shares[group].argmax()), lineage(above)[-2:][0]
        is_stray = above == root or (top in titles and shares[group, titles.index(top)] < _FOREIGN)
        if is_stray and shares[group, own] >= _COVERS and names[group] not in parents:
            above = root if titles[own] == names[group] else enter(titles[own], root)
        parents.setdefault(names[group], above)

    def visit(node: int, above: str) -> None:
        for child in tree.children[node]:
            if child < tree.n_leaves:
                place(child, above)
            else:
                visit(child, enter(title(np.array(tree.leaves(child)), above), above))

    visit(tree.root, root)
    return parents


def _general_group(leaves: np.ndarray, vectors: np.ndarray, counts: np.ndarray) -> int | None:
    """The group that has most of these groups' mentions, if the others are all akin to it."""
    largest = int(leaves[counts[leaves].argmax()])
    dominates = counts[largest] >= _GENERAL_SHARE * counts[leaves].sum()
    return largest if dominates and (vectors[leaves] @ vectors[largest]).min() >= _KINDRED else None
