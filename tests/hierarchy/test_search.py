from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import pdist, squareform

import hierarchy
from hierarchy.distances import weight, whiten
from hierarchy.replay import average_linkage, replay


@dataclass(eq=False)
class Cluster:
    leaves: list
    children: list = field(default_factory=list)
    height: float = 0.0


def table_1(points, alpha, beta):
    """The paper's algorithm, line by line, with the shorter cluster going under the taller."""
    distances, white = squareform(pdist(points)), whiten(points)
    clusters = [Cluster([i]) for i in range(len(points))]
    while len(clusters) > 1:
        pairs = [(x, y) for i, x in enumerate(clusters) for y in clusters[:i]]
        x, y = min(pairs, key=lambda pair: hierarchy.acd(distances, pair[0].leaves, pair[1].leaves))
        acd = hierarchy.acd(distances, x.leaves, y.leaves)
        wacd = hierarchy.wacd(distances, *([c.leaves for c in side.children] for side in (x, y)))
        new = Cluster(x.leaves + y.leaves, height=acd)
        if acd - wacd > alpha or not (x.children or y.children):
            new.children = [x, y]
        else:
            if abs(x.height - y.height) / wacd < beta:
                new.children = (x.children or [x]) + (y.children or [y])
            elif x.height > y.height:
                new.children = [*x.children, y]
            else:
                new.children = [*y.children, x]
            parts = [*new.children, new]
            weights = [weight(np.linalg.norm(white[c.leaves].mean(axis=0))) for c in parts]
            new.height = np.average([c.height for c in parts], weights=weights)
        clusters = [c for c in clusters if c not in (x, y)] + [new]
    nodes = clusters
    for node in nodes:
        nodes += node.children
    return {frozenset(node.leaves): node.height for node in nodes if node.children}


def nodes_of(tree):
    inner = range(tree.n_leaves, len(tree.parents))
    return {frozenset(int(tree.names[i]) for i in tree.leaves(n)): tree.heights[n] for n in inner}


def cloud(seed, count=14, width=4):
    return np.random.default_rng(seed).normal(size=(count, width))


@given(st.integers(0, 999), st.integers(2, 14), st.floats(-0.1, 2), st.floats(0, 1.2))
def test_the_fast_code_is_table_1(seed, count, alpha, beta):
    points = cloud(seed, count)
    tree = hierarchy.build(points, alpha=alpha, beta=beta).tree
    assert nodes_of(tree) == pytest.approx(table_1(points, alpha, beta))


def test_every_cell_of_a_grid_is_table_1_and_has_its_costs():
    points, seen = cloud(1), []
    hierarchy.build(
        points, alpha=[0, 0.4, 1], beta=[0, 0.3, 1], cost=lambda c: seen.append(c) or c.alphas
    )
    (candidates,), distances, white = seen, squareform(pdist(points)), whiten(points)
    for i in range(9):
        tree = candidates.tree(i)
        nodes = nodes_of(tree)
        assert nodes == pytest.approx(table_1(points, candidates.alphas[i], candidates.betas[i]))
        clusters = [list(leaves) for leaves in nodes] + [[leaf] for leaf in range(14)]
        eq_7 = sum(np.linalg.norm(white[c].mean(axis=0)) / len(c) for c in clusters)
        assert hierarchy.paper_cost(candidates)[i] == pytest.approx(eq_7)
        meeting = {}
        for a, b in zip(*np.triu_indices(14, 1), strict=True):
            lowest = min((node for node in nodes if {a, b} <= node), key=len)
            meeting.setdefault(lowest, []).append(distances[a, b])
        error = sum(np.var(pairs) * len(pairs) for pairs in meeting.values())
        assert hierarchy.fit_cost(candidates)[i] == pytest.approx(14 * np.log(error) + len(nodes))


def test_definitions_by_hand():
    line = squareform(pdist([[0], [1], [3], [7], [9]]))
    assert hierarchy.acd(line, [0, 1], [2]) == 2.5
    assert hierarchy.tcd(line, [[0], [1], [2]]) == 6
    assert hierarchy.atcd(line, [[0], [1], [2]]) == 2
    assert hierarchy.wacd(line, [[0], [1], [2]], [[3], [4]]) == (6 + 2) / (3 + 1)
    assert hierarchy.wacd(line, [], []) == 0


def test_whitened_length_is_near_the_mahalanobis_distance_when_points_abound():
    points = cloud(0, 500, 3) @ [[1.3, 0.3, 0], [0, 1, 0], [0, 0.2, 0.9]]
    centred = points - points.mean(axis=0)
    exact = np.sqrt(np.sum(centred @ np.linalg.inv(np.cov(points.T)) * centred, axis=1))
    assert np.linalg.norm(whiten(points), axis=1) == pytest.approx(exact, rel=0.06)


def test_with_joins_off_it_is_scipys_average_linkage():
    points = cloud(2, 30)
    tree, steps = hierarchy.build(points, alpha=-np.inf).tree, linkage(points, "average")
    heights = np.zeros((30, 30))
    for leaves, height in sorted(nodes_of(tree).items(), key=lambda item: -len(item[0])):
        heights[np.ix_(list(leaves), list(leaves))] = height
    assert len(tree.parents) == 59
    assert squareform(heights, checks=False) == pytest.approx(cophenet(steps))
    assert len(set(zip(tree.cut(groups=5), fcluster(steps, 5, "maxclust"), strict=True))) == 5


@given(st.integers(0, 999), st.integers(2, 25))
def test_leaves_stand_once_nodes_branch_and_order_does_not_matter(seed, count):
    points, order = cloud(seed, count), np.random.default_rng(seed).permutation(count)
    tree = hierarchy.build(points).tree
    assert sorted(tree.leaves()) == list(range(count))
    assert all(len(children) >= 2 for children in tree.children[count:])
    assert nodes_of(hierarchy.build(points[order], order).tree) == pytest.approx(nodes_of(tree))
    assert [len(set(tree.cut(groups=k))) for k in range(1, count + 1)] == list(range(1, count + 1))


def test_the_papers_cost_collapses_and_ours_finds_the_clusters():
    points = np.repeat(cloud(0, 4, 8) * 5, 6, axis=0) + cloud(1, 24, 8) * 0.1
    assert len(nodes_of(hierarchy.build(points, cost=hierarchy.paper_cost).tree)) <= 2
    blobs = {frozenset(range(start, start + 6)) for start in range(0, 24, 6)}
    assert blobs <= set(nodes_of(hierarchy.build(points).tree))


@pytest.mark.parametrize(
    "points",
    [
        [[1.0]],
        [[0], [1]],
        np.ones((6, 3)),
        np.eye(5),
        cloud(0, 3, 300),
        np.repeat(cloud(0, 3), 3, 0),
    ],
)
@pytest.mark.filterwarnings("error")
def test_degenerate_input(points):
    result = hierarchy.build(points)
    assert sorted(result.tree.leaves()) == list(range(len(points)))
    assert np.isfinite(result.costs).all() and np.isfinite(result.tree.heights).all()


def test_a_chain_5000_deep():
    # Leaf i lies i from every earlier leaf, so each in turn joins the cluster of those.
    condensed = np.triu_indices(5001, 1)[1].astype(float)
    binary = average_linkage(condensed, tuple(map(str, range(5001))))
    candidates = replay(binary, cloud(0, 5001), condensed, np.array([-np.inf, 1e9]), np.zeros(2))
    chain = candidates.tree(0)
    assert (chain.depths.max(), candidates.tree(1).depths.max()) == (5000, 1)
    assert np.isfinite(hierarchy.fit_cost(candidates)).all()
    assert hierarchy.from_json(hierarchy.to_json(chain)).depths.max() == 5000
    assert hierarchy.to_newick(chain).count("(") == 5000
    assert hierarchy.to_text(chain).count("\n") == 10001
    assert len(set(chain.cut(groups=4000))) == 4000
    assert hierarchy.lca_distances(chain)[0, 5000] == 5001


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([[0, 1], [np.nan, 1]], {}, r"Rows \[1\] hold NaN"),
        ([], {}, "one row for each leaf"),
        ([[0, 0], [1, 1]], {"metric": "cosine"}, "undefined"),
        ([[0], [1]], {"names": ["a"]}, "1 names for 2"),
        ([[0], [1]], {"cost": lambda candidates: 1.0}, "one for each candidate"),
    ],
)
def test_bad_input(points, options, message):
    with pytest.raises(ValueError, match=message):
        hierarchy.build(points, **options)
