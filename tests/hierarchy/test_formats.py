import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hierarchy

ROWS = [("all", ""), ("sound", "all"), ("bass", "sound"), ("mid range", "sound"), ("price", "all")]
TREE = hierarchy.from_table(ROWS)


def test_text_newick_and_json():
    assert hierarchy.to_text(TREE) == "all\n  price\n  sound\n    bass\n    mid range\n"
    assert hierarchy.to_newick(TREE) == "(price:2,(bass:1,'mid range':1)sound:1)all;"
    assert json.loads(hierarchy.to_json(TREE, heights=False)) == {
        "name": "all",
        "phrases": ["price"],
        "children": [{"name": "sound", "phrases": ["bass", "mid range"]}],
    }


def test_cuts():
    assert TREE.cut(depth=0).tolist() == [0, 0, 0]
    assert TREE.cut(depth=1).tolist() == TREE.cut(groups=2).tolist() == [1, 1, 0]
    assert hierarchy.to_text(TREE.truncate(1)) == "all\n  bass\n  mid range\n  price\n"
    with pytest.raises(ValueError, match="from 1 to 3"):
        TREE.cut(groups=4)


def test_lca_distances_and_agreement():
    assert hierarchy.lca_distances(TREE).tolist() == [[0, 2, 3], [2, 0, 3], [3, 3, 0]]
    other = hierarchy.from_table([("price", "x"), ("bass", "x"), ("x", "r"), ("mid range", "r")])
    assert hierarchy.agreement([TREE, other]) == pytest.approx(np.array([[1, -0.5], [-0.5, 1]]))
    assert hierarchy.spearman(TREE, TREE.truncate(1)) == 0
    with pytest.raises(ValueError, match="same leaves"):
        hierarchy.spearman(TREE, hierarchy.from_table(ROWS[:3]))


def test_an_inner_group_may_hold_phrases_of_its_own_name():
    tree = hierarchy.from_table(ROWS, {"sound": "sound", "lows": "bass", "cost": "price"})
    assert hierarchy.lca_distances(tree).tolist() == [[0, 3, 4], [3, 0, 5], [4, 5, 0]]


@given(st.lists(st.text(), min_size=2, max_size=12, unique=True))
def test_json_round_trip(names):
    tree = hierarchy.build(np.random.default_rng(0).normal(size=(len(names), 2)), names).tree
    back = hierarchy.from_json(hierarchy.to_json(tree))
    order = [back.names.index(name) for name in names]
    assert (
        hierarchy.lca_distances(back)[np.ix_(order, order)] == hierarchy.lca_distances(tree)
    ).all()
    assert sorted(back.heights) == sorted(tree.heights)


@pytest.mark.parametrize("text", ["", "[]", "{", "{}}", '{"children": [3]}', '{"phrases": "a"}'])
def test_bad_json(text):
    with pytest.raises(ValueError):
        hierarchy.from_json(text)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a", "b"), ("b", "a")], "own ancestor"),
        ([("a", ""), ("b", "")], "one root"),
        ([("a", "b"), ("a", "c")], "two parents"),
    ],
)
def test_bad_tables(rows, message):
    with pytest.raises(ValueError, match=message):
        hierarchy.from_table(rows)


def test_a_table_from_pandas_has_nan_for_no_parent():
    rows = [("all", float("nan")), ("a", "all"), ("b", "all")]
    assert hierarchy.to_json(hierarchy.from_table(rows)) == hierarchy.to_json(
        hierarchy.from_table([("all", ""), *rows[1:]])
    )
