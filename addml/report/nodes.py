"""The tree in reading order, with each node's counts."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from addml.analysis import Analysis
from addml.topics.taxonomy import lineage


@dataclass(frozen=True)
class Outline:
    """The root first, then each node before its children, the most mentioned first."""

    names: list[str]
    parents: list[int]  # -1 for the root
    depths: np.ndarray
    covers: sparse.csr_array  # [groups, nodes] whether the group is the node or below it
    own: np.ndarray  # [groups, 3] mentions by sentiment
    feelings: np.ndarray  # [nodes, 3] the same, with all that is below


def outline(analysis: Analysis) -> Outline:
    parents, group = (
        analysis.topics.taxonomy.parents,
        analysis.topics.labels[analysis.mentions.phrase],
    )
    cells = (3 * group + analysis.opinions.polarity)[group >= 0]
    own = np.bincount(cells, minlength=3 * len(analysis.topics.groups)).reshape(-1, 3)
    links = [
        (g, above)
        for g, name in enumerate(analysis.topics.groups)
        for above in lineage(parents, name)
    ]
    totals: dict[str, int] = defaultdict(int)
    for g, above in links:
        totals[above] += own[g].sum()
    children = defaultdict(list)
    for name in sorted(parents, key=lambda name: (-totals[name], name)):
        children[parents[name]].append(name)
    depth, stack = {"": -1}, children[""][:]
    while stack:
        name = stack.pop()
        depth[name] = depth[parents[name]] + 1
        stack += reversed(children[name])
    number = {name: position - 1 for position, name in enumerate(depth)}
    names = list(depth)[1:]
    place = [g for g, _ in links], [number[above] for _, above in links]
    covers = sparse.csr_array((np.ones(len(links), bool), place), (len(own), len(names)))
    depths = np.array([depth[name] for name in names])
    return Outline(names, [number[parents[n]] for n in names], depths, covers, own, covers.T @ own)
