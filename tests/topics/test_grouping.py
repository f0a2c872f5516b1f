import functools
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

import hierarchy
from addml import Config
from addml.opinions.points import Points
from addml.opinions.records import Opinions
from addml.topics import clustering
from addml.topics.coder import Coder
from addml.topics.covering import cover
from addml.topics.discovery import TopicRequest, discover_topics
from addml.topics.doubts import doubts
from addml.topics.naming import Namer, is_plain_noun_phrase
from addml.topics.sample import Sample, weights_of
from addml.topics.settings import TopicSettings
from addml.topics.taxonomy import lineage, tidy, with_parents
from addml.topics.themes import find_themes
from addml.topics.tree import arrange, foreign_headings, title_nodes, with_listings
from addml.topics.vocabulary import load_vocabulary
from addml.topics.ward import cut_steps, ward_steps
from addml.vectors import smooth, unit
from tests.helpers import read

SETTINGS = TopicSettings()
BLOB = np.tile(np.arange(4), 15)
POINTS = unit(np.eye(12)[BLOB] + np.random.default_rng(0).normal(0, 0.08, (60, 12))).astype("f")


def embed(texts, width=5):
    return unit(np.random.default_rng(0).normal(size=(len(texts), width)))


VOCABULARY = load_vocabulary(embed)


def sample_of(vectors, texts, counts, contexts=None):
    numbers, texts = np.arange(len(vectors)), np.array(texts, object)
    contexts = vectors if contexts is None else contexts
    return Sample(numbers, numbers, texts, counts, weights_of(counts), vectors, vectors, contexts)


def discovered(vectors, count, by_phrase, pretrained=True, verdicts=None, counts=1, **config):
    """The topics of phrases at these points, each with so many mentions."""
    numbers = np.repeat(np.arange(len(vectors)), counts)
    rows = [{"sentence": f"a p{i:02}", "phrase": f"p{i:02}"} for i in numbers]
    mentions, sure = replace(read(rows), given=False), np.ones(len(rows))
    opinions = Opinions(mentions, 0 * numbers, sure, sure < 0, verdicts)
    names = functools.partial(embed, width=vectors.shape[1])
    points = Points(mentions.phrase, vectors, vectors, vectors, names, by_phrase, pretrained)
    return discover_topics(opinions, points, TopicRequest.of(Config(**config), count, 3))[0]


@pytest.mark.parametrize("core", [2000, 20])
def test_clear_clusters_are_found_also_beyond_the_core(core, monkeypatch):
    monkeypatch.setattr(clustering, "CORE", core)
    labels = clustering.cluster(POINTS, np.ones(60), 4)
    assert len(set(zip(labels, BLOB, strict=True))) == len(set(labels)) == 4


@settings(max_examples=100)
@given(
    st.integers(0, 999),
    st.integers(1, 30),
    st.sampled_from(["auto", "ward", "linkage", "random"]),
    st.sampled_from(["phrases", "tied phrases", "mentions"]),
    st.booleans(),
    st.booleans(),
)
def test_exactly_the_groups_asked_for(seed, size, start, kind, pretrained, has_verdicts):
    random, by_phrase = np.random.default_rng(seed), kind != "mentions"
    vectors = (
        random.integers(2, size=(size, 2)) if "tied" in kind else random.normal(size=(size, 32))
    )
    verdicts = (random.random(size) < 0.2) * 1.0 if has_verdicts else None
    count = int(random.integers(1, size + 1))
    for asked in (count, None):
        topics = discovered(
            vectors.astype("f"),
            asked,
            by_phrase,
            pretrained or not by_phrase,
            verdicts,
            start=start,
        )
        found = asked or len(topics.groups)
        assert set(topics.labels) == set(range(found))
        assert len({name.lower() for name in topics.groups}) == len(topics.groups) == found


@given(st.integers(0, 999), st.integers(1, 30), st.sampled_from(["ward", "linkage", "random"]))
def test_there_are_as_many_clusters_as_asked_for_even_of_equal_points(seed, size, start):
    random = np.random.default_rng(seed)
    vectors, count = random.integers(3, size=(size, 2)).astype("f"), int(random.integers(size)) + 1
    assert set(clustering.cluster(vectors, np.ones(size), count, start=start)) == set(range(count))


@pytest.mark.parametrize("count", [2, 5, 11])
def test_a_weight_in_wards_linkage_counts_as_that_many_copies(count):
    random = np.random.default_rng(count)
    points, weights = random.normal(size=(25, 3)), random.integers(1, 4, size=25)
    copies = fcluster(linkage(np.repeat(points, weights, axis=0), "ward"), count, "maxclust")
    ours = cut_steps(ward_steps(points, weights), 25, count)
    assert adjusted_rand_score(copies, np.repeat(ours, weights)) == 1


def test_cover_finds_the_dense_places_largest_first_in_any_order_of_rows():
    weights = np.array([1, 4, 2, 3], "f")[BLOB]
    centres = cover(POINTS, weights, None, SETTINGS)
    assert centres.argmax(axis=1).tolist() == [1, 3, 2, 0] and centres.max(axis=1).min() > 0.98
    assert cover(POINTS, weights, 2, SETTINGS).argmax(axis=1).tolist() == [1, 3]
    assert len(cover(POINTS, weights, 7, SETTINGS)) == 7
    assert len(cover(POINTS, weights, None, replace(SETTINGS, most_topics=3))) == 3
    most = np.random.default_rng(0).permutation(60)[:57]
    assert (cover(POINTS[most], weights[most], None, SETTINGS)[:4] * centres).sum(
        axis=1
    ).min() > 0.99


def test_cover_gives_a_stray_point_no_centre_and_a_lone_one_its_own():
    points, weights = np.vstack([POINTS, np.eye(12, dtype="f")[[9]]]), np.append(np.full(60, 50), 1)
    assert len(cover(points, weights, None, SETTINGS)) == 4
    assert cover(points[-1:], weights[-1:] / 100, None, SETTINGS) == pytest.approx(points[-1:])


def test_what_fits_nowhere_goes_to_other():
    points = np.vstack([POINTS, np.eye(12, dtype="f")[8:11]])
    topics = discovered(points, 5, by_phrase=False, counts=[20] * 60 + [1] * 3)
    assert np.flatnonzero(topics.of_phrase == topics.groups.index("other")).tolist() == [60, 61, 62]
    assert (
        topics.taxonomy.other == "other" and adjusted_rand_score(topics.of_phrase[:60], BLOB) == 1
    )


@pytest.mark.parametrize("by_phrase", [False, True])
def test_verdicts_alone_make_no_topic(by_phrase):
    topics = discovered(POINTS, None, by_phrase, verdicts=np.ones(60))
    assert topics.taxonomy.parents == {"overall": ""}


def test_a_name_is_frequent_central_and_unique():
    vectors = np.array([[0, 1], [1, 0.1], [1, 0], [1, -0.1], [1, 0]], "f")
    texts, labels = ["odd one", "photo", "pic", "image", "taken"], np.array([1, 1, 1, 1, 0])
    sample, namer = sample_of(vectors, texts, np.array([12, 10, 1, 9, 1])), Namer(SETTINGS)
    assert namer.name(sample, labels) == ["taken", "photo"]
    assert namer.name(sample, labels, ["Photo"]) == ["taken", "image"]
    assert namer.name(sample, np.array([-1, -1, 1, 1, 0])) == ["taken", "image"]


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["precio", "cuenta", "barato", "carísimo"], "precio"),
        (["expensive", "overpriced", "costly", "cheap"], "price"),
    ],
)
def test_a_new_theme_is_named_in_the_language_of_its_phrases(texts, name):
    meaning = VOCABULARY.vectors[list(VOCABULARY.names).index("price")] + VOCABULARY.centre
    sample = sample_of(np.tile(meaning, (4, 1)), texts, np.array([9, 3, 2, 1]))
    assert find_themes(sample, 15, Namer(SETTINGS, VOCABULARY), [])[0] == [name]


def test_a_trades_heading_needs_the_files_own_words():
    parents = {"all": "", "Rooms": "all", "a": "Rooms", "b": "Rooms"}

    def foreign(*phrases):
        counts = dict(zip("ab", (Counter([phrase] * 9) for phrase in phrases), strict=True))
        return foreign_headings(parents, counts, VOCABULARY, SETTINGS.least_coverage)

    assert foreign("leg room", "recline") == {"Rooms"} and not foreign("room", "bed")
    assert with_listings(parents, {"Rooms"}, {"a": 1, "b": 2})["a"] == "b & a"


def test_a_mention_that_the_things_name_swamps_is_placed_by_the_rest():
    subject, broken, price = np.eye(3, dtype="f")
    coder = Coder({}, None, ["broken", "price"], np.array([broken, price]), np.zeros(3))
    coder = replace(coder, least_likeness=0.5)
    said = np.array([subject + broken / 3, subject, price + subject / 3])
    assert coder.nearest(said).tolist() == [None, None, "price"]
    assert replace(coder, subjects=subject[None]).nearest(said).tolist() == [
        "broken",
        None,
        "price",
    ]


def test_only_a_plain_noun_phrase_could_be_a_name():
    texts = ["water pressure", "bass", "cx180", "skullcandy", "qualty", "stopped working", "thing"]
    assert list(filter(is_plain_noun_phrase, [*texts, "disaster"])) == texts[:2]


@given(st.integers(0, 999), st.integers(2, 30), st.integers(1, 4))
def test_a_tree_under_headings_is_sound(seed, groups, depth):
    random, headings = np.random.default_rng(seed), ["Sound", "Price and value", "Rooms", "Root"]
    names = ["sound", "rooms", *(f"g{i}" for i in range(groups - 2))]
    shares = random.dirichlet(np.full(4, 0.2), groups)
    vectors, counts = unit(random.normal(size=(groups, 4))), random.zipf(1.5, groups)
    tree = hierarchy.build(vectors, cost=hierarchy.readable_cost, metric="cosine").tree
    parents = title_nodes(tree, names, vectors, counts, shares, headings, "root", depth, SETTINGS)
    assert all(lineage(parents, name)[-1] == "root" for name in names)
    assert max(len(lineage(parents, name)) for name in names) <= depth + 1
    assert len({name.lower() for name in parents}) == len(parents)


def arranged(names, vectors, contexts, counts, root, depth):
    sample, cost = sample_of(vectors, names, counts, contexts), hierarchy.readable_cost
    return arrange(sample, sample.texts, root, depth, cost, None, SETTINGS)


def test_general_groups_become_parents_and_headings_cover_their_children():
    names = ["sound", "bass", "treble", "cord", "plug", "case", "price", "cost", "phones"]
    contexts = np.eye(12)[[0, 0, 0, 1, 1, 1, 2, 2, 3]] + 0.1 * np.eye(12)[3:]
    counts = np.array([90, 9, 8, 7, 6, 5, 4, 4, 50])
    parents = arranged(names, contexts, contexts, counts, "phones", 3)
    assert lineage(parents, "bass") == ["bass", "sound", "phones"]
    assert lineage(parents, "case") == ["case", "cord, plug & case", "phones"]


@given(st.integers(0, 999), st.integers(1, 40), st.integers(1, 4), st.booleans())
def test_any_tree_is_sound_and_takes_any_parent_edits(seed, groups, depth, rooted):
    random, names = np.random.default_rng(seed), [f"g{i}" for i in range(groups)]
    counts, root = random.zipf(1.5, groups), "g0" if rooted else "all"
    parents = tidy(arranged(names, *random.normal(size=(2, groups, 4)), counts, root, depth), names)
    assert set(names) <= set(parents) and list(parents.values()).count("") == 1
    assert max(len(lineage(parents, name)) for name in names) <= depth + 1
    order = random.permutation([*names, "new"]).tolist()[:6]
    edits = {name: order[random.integers(i)] for i, name in enumerate(order) if i}
    edits = dict(random.permutation(list(edits.items())).tolist())
    edited = with_parents(parents, edits)
    assert edits.items() <= edited.items()
    assert len({lineage(edited, name)[-1] for name in edited}) == 1


def test_a_new_phrase_joins_its_neighbours_unless_it_has_none():
    coder = Coder.of_phrases(["abcd"[blob] for blob in BLOB], POINTS, np.zeros(12), -1)
    assert coder.nearest(np.eye(12, dtype="f")[[2, 0, 9]]).tolist() == ["c", "a", None]


def test_a_misplaced_phrase_is_doubted_first_with_its_true_group():
    labels, settled = np.where(np.arange(60) == 5, 3, BLOB), np.zeros(60, bool)
    doubt = doubts(POINTS, labels, np.ones(60), settled)[0]
    assert (doubt.phrase, doubt.alternatives[0]) == (5, BLOB[5])
    assert doubts(POINTS, labels, np.ones(60), ~settled) == []


def test_smoothing_draws_phrases_to_their_neighbours_and_rare_ones_most():
    noisy = unit(np.eye(12)[BLOB] + np.random.default_rng(1).normal(0, 0.2, (60, 12))).astype("f")

    def tightness(x):
        return (x @ x.T)[BLOB[:, None] == BLOB].mean()

    rare, common = (smooth(noisy, 4, np.full(60, count)) for count in (1, 1000))
    assert tightness(rare) > tightness(common) + 0.02 > tightness(noisy) + 0.1


def test_clustering_smooths_as_its_settings_say():
    points, counts = np.random.default_rng(0).normal(size=(120, 8)).astype("f"), np.ones(120)
    found = clustering.cluster(points, counts, 6, neighbours=8)
    by_hand = clustering.cluster(smooth(unit(points), 8, counts), counts, 6, neighbours=0)
    assert adjusted_rand_score(found, by_hand) == 1
    assert adjusted_rand_score(found, clustering.cluster(points, counts, 6, neighbours=0)) < 0.9
