"""A multi-way tree as one integer array, walked without recursion."""

import heapq
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Tree:
    """Leaves are nodes 0 to `n_leaves` - 1. A parent follows its children, so the root is last.

    >>> tree = Tree.from_parents({"a": "ab", "b": "ab", "ab": "all", "c": "all"}, ["a", "b", "c"])
    >>> tree.parents.tolist(), tree.names
    ([3, 3, 4, 4, -1], ('a', 'b', 'c', 'ab', 'all'))
    """

    parents: np.ndarray  # [nodes], -1 for the root
    n_leaves: int
    names: tuple[str, ...]  # one for each node; "" where a node has none
    heights: np.ndarray  # [nodes], 0 for leaves

    @classmethod
    def from_parents(
        cls,
        parent: Mapping[Any, Hashable],
        leaves: Sequence[Hashable],
        names: Mapping[Any, str] | None = None,
    ) -> "Tree":
        """The tree above `leaves`, given each node's parent. Heights count levels.

        Nodes are any hashable keys, named by `names` or else by `str`. The root has no entry in
        `parent`. Nodes with no leaf below them are left out.
        """
        depth: dict[Hashable, int] = {}
        for leaf in leaves:
            path: dict[Hashable, None] = {}
            node = leaf
            while node not in depth and node in parent:
                if node in path:
                    raise ValueError(f"{node!r} is its own ancestor. Give it another parent.")
                path[node] = None
                node = parent[node]
            above = depth.setdefault(node, 0)
            depth.update((key, above + i) for i, key in enumerate(reversed(path), 1))
        roots = [key for key, level in depth.items() if level == 0]
        if len(roots) != 1:
            raise ValueError(f"A tree needs one root, but these have no parent: {roots[:5]}.")
        inner = sorted({parent[key] for key in depth if key in parent} & set(leaves), key=str)
        if inner or len(set(leaves)) < len(leaves):
            raise ValueError(f"Each leaf must stand once and have no children: {inner[:5]}.")
        is_leaf = set(leaves)
        order = [*leaves, *sorted((k for k in depth if k not in is_leaf), key=lambda k: -depth[k])]
        number = {key: i for i, key in enumerate(order)}
        parents = np.array([number[parent[key]] if key in parent else -1 for key in order])
        heights = np.zeros(len(order))
        for child, above in enumerate(parents[:-1]):
            heights[above] = max(heights[above], heights[child] + 1)
        labels = tuple(str(key) if names is None else names[key] for key in order)
        return cls(parents, len(leaves), labels, heights)

    @property
    def root(self) -> int:
        return len(self.parents) - 1

    @cached_property
    def children(self) -> list[list[int]]:
        """Each node's children, in order of their numbers."""
        below: list[list[int]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents[:-1].tolist()):
            below[parent].append(node)
        return below

    @cached_property
    def depths(self) -> np.ndarray:
        """[nodes] edges from the root."""
        depths = np.zeros(len(self.parents), int)
        for node in reversed(range(self.root)):
            depths[node] = depths[self.parents[node]] + 1
        return depths

    def walk(self, start: int | None = None) -> Iterator[int]:
        """Nodes from `start` or the root down, each before its children."""
        stack = [self.root if start is None else start]
        while stack:
            yield (node := stack.pop())
            stack += reversed(self.children[node])

    def leaves(self, node: int | None = None) -> list[int]:
        """The leaves below a node, from left to right."""
        return [below for below in self.walk(node) if below < self.n_leaves]

    def totals(self, values: np.ndarray) -> np.ndarray:
        """[leaves, ...] values -> [nodes, ...] sums over the leaves below each node."""
        totals = np.zeros((len(self.parents), *values.shape[1:]), values.dtype)
        totals[: self.n_leaves] = values
        for node, parent in enumerate(self.parents[:-1]):
            totals[parent] += totals[node]
        return totals

    def contract(self, keep: np.ndarray) -> "Tree":
        """Drop the inner nodes where `keep` is false; their children move up. The root stays."""
        keep = np.array(keep, bool)
        keep[: self.n_leaves] = keep[-1] = True
        parents = self.parents.copy()
        for node in reversed(range(self.root)):
            if not keep[parents[node]]:
                parents[node] = parents[parents[node]]
        parents = np.append((np.cumsum(keep) - 1)[parents[keep][:-1]], -1)
        names = tuple(name for name, kept in zip(self.names, keep, strict=True) if kept)
        return Tree(parents, self.n_leaves, names, self.heights[keep])

    def truncate(self, depth: int) -> "Tree":
        """The same leaves, none more than `depth` edges from the root."""
        if depth < 1:
            raise ValueError(f"depth is {depth}. It must be at least 1.")
        return self.contract(self.depths < depth)

    def cut(self, *, groups: int | None = None, depth: int | None = None) -> np.ndarray:
        """[leaves] group numbers: exactly `groups` of them, or one for each node at `depth`.

        The tallest nodes open first. Where a node has more children than there is room for, its
        largest children become groups and the rest stay together.
        """
        if (groups is None) == (depth is None):
            raise ValueError("Give either groups or depth.")
        if groups is not None:
            tops = self._open_tallest(groups)
        elif depth is not None and depth >= 0:
            tops = np.flatnonzero(self.depths <= depth).tolist()
        else:
            raise ValueError(f"depth is {depth}. It cannot be negative.")
        top = np.full(len(self.parents), -1)
        top[tops] = tops
        for node in reversed(range(self.root)):
            if top[node] < 0:
                top[node] = top[self.parents[node]]
        return np.unique(top[: self.n_leaves], return_inverse=True)[1]

    def _open_tallest(self, groups: int) -> list[int]:
        if not 1 <= groups <= self.n_leaves:
            raise ValueError(f"groups is {groups}. It must be from 1 to {self.n_leaves}.")
        sizes = self.totals(np.ones(self.n_leaves, int))
        tops, waiting, room = [self.root], [(0.0, self.root)], groups - 1
        while room:
            children = sorted(self.children[heapq.heappop(waiting)[1]], key=lambda c: -sizes[c])
            opened = children if len(children) - 1 <= room else children[:room]
            room -= min(len(children) - 1, room)
            tops += opened
            for child in opened:
                if child >= self.n_leaves:
                    heapq.heappush(waiting, (-self.heights[child], child))
        return tops
