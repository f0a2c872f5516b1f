"""The tree over the groups, with known headings for its inner nodes."""

from collections.abc import Sequence

import numpy as np

import hierarchy
from addml.vectors import unit
from hierarchy.costs import Cost

_MEANING_WEIGHT, _HEADING_WEIGHT = 0.5, 0.7  # against 1 for the contexts
_ONE_COVERS, _TWO_COVER = 0.6, 0.7  # the share of a node that its heading must speak for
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
    multi-way tree takes the heading that speaks for most of it, and nodes with the same heading are
    one. Failing that, it takes the name of a general group in it, or else it is dissolved.
    A group that this leaves at the top goes under its own heading, if it clearly has one.
    """
    tree = hierarchy.build(vectors, cost=cost, metric="cosine").tree
    spelled = {name.lower(): name for name in [*names, root]}
    parents: dict[str, str] = {}

    def lineage(name: str) -> list[str]:
        return [name] if name == root else [name, *lineage(parents[name])]

    def title(leaves: np.ndarray, above: str) -> str | None:
        heading = _heading(np.sqrt(counts[leaves]) @ shares[leaves], headings, pair=above == root)
        heading = heading and spelled.get(heading.lower(), heading)  # a group may have that name
        if heading and heading not in lineage(above):
            return heading
        general = _general_group(leaves, vectors, counts)
        return None if general is None else names[general]

    def visit(node: int, above: str) -> None:
        if node < tree.n_leaves:
            parents.setdefault(names[node], above)
            return
        name = None if node == tree.root else title(np.array(tree.leaves(node)), above)
        if name and len(lineage(parents.get(name, above))) < depth:
            parents.setdefault(name, above)
            above = name
        for child in tree.children[node]:
            visit(child, above)

    visit(tree.root, root)
    strays = [
        g for g, name in enumerate(names) if parents[name] == root and name not in parents.values()
    ]
    for group in strays if depth > 1 else ():
        heading = headings[shares[group].argmax()]
        heading = spelled.get(heading.lower(), heading)
        if shares[group].max() >= _ONE_COVERS and heading != names[group] and heading != root:
            has_room = len(lineage(parents.get(heading, root))) < depth
            if has_room and names[group] not in parents.values():
                parents.setdefault(heading, root)
                parents[names[group]] = heading
    return parents


def _heading(votes: np.ndarray, headings: Sequence[str], pair: bool) -> str | None:
    """One heading or, where a `pair` will do, the first words of two: "Price and delivery"."""
    shares = votes / votes.sum()
    first, second = np.argsort(-shares)[:2]
    if shares[first] >= _ONE_COVERS:
        return headings[first]
    if not pair or shares[first] + shares[second] < _TWO_COVER:
        return None
    a, b = (headings[i].partition(" and ")[0] for i in (first, second))
    return f"{a} and {b.lower()}"


def _general_group(leaves: np.ndarray, vectors: np.ndarray, counts: np.ndarray) -> int | None:
    """The group that has most of these groups' mentions, if the others are all akin to it."""
    largest = int(leaves[counts[leaves].argmax()])
    dominates = counts[largest] >= _GENERAL_SHARE * counts[leaves].sum()
    return largest if dominates and (vectors[leaves] @ vectors[largest]).min() >= _KINDRED else None
