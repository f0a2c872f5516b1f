import numpy as np
import pytest
from addml.topics.headings import arrange_under_headings
from addml.topics.phrases import Phrases
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

import hierarchy
from addml import InputError
from addml.edits.table import read_edits
from addml.topics import arranging, clustering, placement
from addml.topics.clustering import Clustering
from addml.topics.grouping import find_groups
from addml.topics.naming import name_by_phrases
from addml.topics.taxonomy import IGNORE, lineage, tidy
from addml.topics.themes import find_themes
from addml.topics.vocabulary import load_vocabulary
from addml.topics.ward import cut_steps, ward_steps
from addml.vectors import smooth, unit
from tests.helpers import write_csv

BLOB = np.tile(np.arange(4), 15)
POINTS = unit(np.eye(12)[BLOB] + np.random.default_rng(0).normal(0, 0.08, (60, 12))).astype("f")

VOCABULARY = load_vocabulary(
    lambda texts: unit(np.random.default_rng(0).normal(size=(len(texts), 5)))
)


def phrases_of(vectors, texts=None, counts=None, general=None):
    n = len(vectors)
    return Phrases(
        texts=np.array(texts or [f"p{i}" for i in range(n)], object),
        counts=np.ones(n) if counts is None else counts,
        vectors=vectors,
        meanings=np.resize(vectors, (n, 5)),
        pointed=np.zeros(n),
        general=np.zeros(n, bool) if general is None else general,
        capitalised=np.zeros(n, bool),
    )


@pytest.mark.parametrize("core", [2000, 20])
def test_clear_clusters_are_found_also_beyond_the_core(core, monkeypatch):
    monkeypatch.setattr(clustering, "CORE", core)
    labels = clustering.cluster(POINTS, np.ones(60), Clustering(), 4)
    assert len(set(zip(labels, BLOB, strict=True))) == len(set(labels)) == 4


@settings(max_examples=150)
@given(
    st.integers(0, 999),
    st.integers(1, 30),
    st.sampled_from(["ward", "linkage", "random"]),
    st.booleans(),
    st.sampled_from([None, VOCABULARY]),
    st.sampled_from([None, "overall"]),
)
def test_exactly_the_groups_asked_for(seed, size, start, tied, vocabulary, root):
    random = np.random.default_rng(seed)
    vectors = random.integers(2, size=(size, 2)) if tied else random.normal(size=(size, 5))
    count = int(random.integers(1, size + 1))
    phrases = phrases_of(vectors.astype("f"), general=random.random(size) < 0.2)
    groups = find_groups(phrases, count, Clustering(start=start), vocabulary, root)
    assert set(groups.labels) == set(range(count))
    assert len({name.lower() for name in groups.names}) == len(groups.names) == count
    unaided = find_groups(phrases, None, Clustering(start=start), vocabulary, root)
    assert set(unaided.labels) == set(range(len(unaided.names)))


@given(st.integers(0, 999), st.integers(1, 30), st.sampled_from(["ward", "linkage", "random"]))
def test_pinned_phrases_keep_their_groups(seed, size, start):
    random = np.random.default_rng(seed)
    drawn = np.where(random.random(size) < 0.3, random.integers(3, size=size), -1)
    pinned = np.unique([-1, *drawn], return_inverse=True)[1][1:] - 1
    names, vectors = pinned.max() + 1, random.integers(3, size=(size, 2)).astype("f")
    count = int(random.integers(max(names, 1), names + (pinned < 0).sum() + 1))
    labels = clustering.cluster(vectors, np.ones(size), Clustering(start=start), count, pinned)
    assert set(labels) == set(range(count)) and (labels == pinned)[pinned >= 0].all()


@pytest.mark.parametrize("count", [2, 5, 11])
def test_a_weight_in_wards_linkage_counts_as_that_many_copies(count):
    random = np.random.default_rng(count)
    points, weights = random.normal(size=(25, 3)), random.integers(1, 4, size=25)
    copies = fcluster(linkage(np.repeat(points, weights, axis=0), "ward"), count, "maxclust")
    ours = cut_steps(ward_steps(points, weights, np.full(25, -1)), 25, count)
    assert adjusted_rand_score(copies, np.repeat(ours, weights)) == 1


def test_what_fits_nowhere_goes_to_other():
    points = np.vstack([POINTS, np.eye(12, dtype="f")[8:11]])
    phrases = phrases_of(points, counts=np.append(np.full(60, 20), [1, 1, 1]))
    groups = find_groups(phrases, 5, Clustering(neighbours=0), VOCABULARY)
    assert np.flatnonzero(groups.labels == groups.other).tolist() == [60, 61, 62]
    assert (
        groups.names[groups.other] == "other" and adjusted_rand_score(groups.labels[:60], BLOB) == 1
    )


def test_a_name_is_frequent_central_and_unique():
    vectors = np.array([[0, 1], [1, 0.1], [1, 0], [1, -0.1], [1, 0]], "f")
    texts, labels = ["odd one", "photo", "pic", "image", "taken"], np.array([1, 1, 1, 1, 0])
    phrases = phrases_of(vectors, texts, np.array([12, 10, 1, 9, 1]))
    assert name_by_phrases(phrases, labels) == ["taken", "photo"]
    assert name_by_phrases(phrases, labels, ["Photo"]) == ["taken", "image"]
    assert name_by_phrases(phrases, np.array([-1, -1, 1, 1, 0])) == ["taken", "image"]


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["precio", "cuenta", "barato", "carísimo"], "precio"),
        (["expensive", "overpriced", "costly", "cheap"], "price"),
    ],
)
def test_a_new_theme_is_named_in_the_language_of_its_phrases(texts, name):
    meaning = VOCABULARY.vectors[list(VOCABULARY.names).index("price")] + VOCABULARY.centre
    phrases = phrases_of(np.tile(meaning, (4, 1)), texts, np.array([9, 3, 2, 1]))
    assert find_themes(phrases, 15, VOCABULARY, []).names == [name]


def test_only_a_plain_noun_phrase_could_be_a_name():
    texts = ["water pressure", "bass", "cx180", "skullcandy", "qualty", "stopped working", "thing"]
    phrases = phrases_of(np.zeros((8, 5)), [*texts, "disaster"])
    assert list(filter(phrases.could_be_a_name, range(8))) == [0, 1]


@given(st.integers(0, 999), st.integers(2, 30), st.integers(1, 4))
def test_a_tree_under_headings_is_sound(seed, groups, depth):
    random, headings = np.random.default_rng(seed), ["Sound", "Price and value", "Rooms", "Root"]
    names = ["sound", "rooms", *(f"g{i}" for i in range(groups - 2))]
    shares = random.dirichlet(np.full(4, 0.2), groups)
    vectors = random.normal(size=(groups, 4))
    counts, cost = random.zipf(1.5, groups), hierarchy.readable_cost
    parents = arrange_under_headings(names, vectors, counts, shares, headings, "root", depth, cost)
    parents["root"] = ""
    assert all(lineage(parents, name)[-1] == "root" for name in names)
    assert max(len(lineage(parents, name)) for name in names) <= depth + 1
    assert len({name.lower() for name in parents}) == len(parents)


def test_general_groups_become_parents_and_headings_cover_their_children():
    names = ["sound", "bass", "treble", "cord", "plug", "case", "price", "cost", "phones"]
    contexts = np.eye(12)[[0, 0, 0, 1, 1, 1, 2, 2, 3]] + 0.1 * np.eye(12)[3:]
    parents = arranging.arrange(
        names, contexts, contexts, np.array([90, 9, 8, 7, 6, 5, 4, 4, 50]), 8, 3
    )
    assert lineage(parents, "bass") == ["bass", "sound", "phones"]
    assert lineage(parents, "case") == ["case", "cord, plug & case", "phones"]


@given(st.integers(0, 999), st.integers(1, 40), st.integers(1, 4), st.booleans())
def test_any_tree_is_sound_and_takes_any_parent_edits(seed, groups, depth, rooted):
    random, names = np.random.default_rng(seed), [f"g{i}" for i in range(groups)]
    counts = random.zipf(1.5, groups)
    parents = arranging.arrange(
        names, *random.normal(size=(2, groups, 4)), counts, 0 if rooted else None, depth
    )
    assert tidy(parents, names) == parents and list(parents.values()).count("") == 1
    assert max(len(lineage(parents, name)) for name in names) <= depth + 1
    order = random.permutation([*names, "new"]).tolist()[:6]
    edits = {name: order[random.integers(i)] for i, name in enumerate(order) if i}
    edits = dict(random.permutation(list(edits.items())).tolist())
    edited = arranging.with_parents(parents, edits)
    assert edits.items() <= edited.items()
    assert len({lineage(edited, name)[-1] for name in edited}) == 1


def test_a_new_phrase_joins_its_neighbours_unless_it_has_none():
    assert placement.place(np.eye(12, dtype="f")[[2, 0, 9]], POINTS, BLOB).tolist() == [2, 0, -1]


def test_a_misplaced_phrase_is_doubted_first_with_its_true_group():
    labels, settled = np.where(np.arange(60) == 5, 3, BLOB), np.zeros(60, bool)
    doubt = placement.doubts(POINTS, labels, np.ones(60), settled)[0]
    assert (doubt.phrase, doubt.alternatives[0]) == (5, BLOB[5])
    assert placement.doubts(POINTS, labels, np.ones(60), ~settled) == []


def test_edits_are_read_as_tolerantly_as_reviews(tmp_path):
    text = "My edits\r\n\r\nGroup ;PHRASE;Parent\r\nÉcran;Screens;Hardware\r\n(Ignore);thing;\r\n"
    (tmp_path / "e.csv").write_bytes((text + "'=odd;'-x;\r\n").encode("cp1252"))
    edits = read_edits(tmp_path / "e.csv")
    assert edits.groups == {"screens": "Écran", "thing": IGNORE, "-x": "=odd"}
    assert edits.parents == {"Écran": "Hardware"}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [("Lens", "a", ""), ("x", "a", ""), ("lens", "b", "")],
            "rows 2 and 4: 'lens' has two groups",
        ),
        ([("", "a", "b"), ("", "a", "c")], "rows 2 and 3: 'a' has two parents"),
        ([("", "z", "a"), ("", "a", "b"), ("", "b", "a")], "rows 3, 4: the parents run in a cycle"),
        ([("lens", "", "")], "row 2: give a phrase and its group"),
    ],
)
def test_contradictions_name_their_rows(rows, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_edits(write_csv(tmp_path / "e.csv", [("phrase", "group", "parent"), *rows]))


def test_smoothing_draws_phrases_to_their_neighbours_and_rare_ones_most():
    noisy = unit(np.eye(12)[BLOB] + np.random.default_rng(1).normal(0, 0.2, (60, 12))).astype("f")

    def tightness(x):
        return (x @ x.T)[BLOB[:, None] == BLOB].mean()

    rare, common = (smooth(noisy, 4, np.full(60, count)) for count in (1, 1000))
    assert tightness(rare) > tightness(common) + 0.02 > tightness(noisy) + 0.1


def test_clustering_smooths_as_its_settings_say():
    points, counts = np.random.default_rng(0).normal(size=(120, 8)).astype("f"), np.ones(120)
    found = clustering.cluster(points, counts, Clustering(neighbours=8), 6)
    by_hand = clustering.cluster(
        smooth(unit(points), 8, counts), counts, Clustering(neighbours=0), 6
    )
    assert adjusted_rand_score(found, by_hand) == 1
    assert adjusted_rand_score(found, clustering.cluster(points, counts, Clustering(0), 6)) < 0.9
