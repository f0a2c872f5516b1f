import functools
from dataclasses import replace

import jax
import numpy as np
import pytest

from addml import RECIPES, AspectModel
from addml.recipes.windows.fitting import Learner
from addml.research import bags, baselines, dflda, lem, protocol, scores, sources
from addml.research.sets import load_set
from addml.vectors import unit


def test_purity_and_entropy_by_hand():
    gold, found = np.array([0, 0, 1, 1, 1, 2]), np.array([0, 0, 0, 0, 1, 2])
    assert scores.purity(gold, found) == pytest.approx(4 / 6)
    assert scores.entropy(gold, found) == pytest.approx(4 / 6)


def test_splits_and_that_training_sees_only_its_own_phrases(sets, tiny):
    data = load_set(sets / "toy")
    tests, devs = protocol.make_splits(data), protocol.make_splits(data, part="dev")
    labelled = np.flatnonzero(data.gold >= 0).tolist()
    for test, dev in zip(tests, devs, strict=True):
        assert sorted([*test.train, *test.scored, *dev.scored]) == labelled
        assert len(test.train) == len(labelled) * 3 // 10
    config = replace(RECIPES["default"], encoder=tiny)
    features, half = protocol.features_of(data, config), np.arange(0, len(data.gold), 2)
    for kind in protocol.pairs_within(Learner(config).prepare(features)[1], half):
        assert kind.any() and set(np.argwhere(kind).ravel()) <= set(half)


def test_the_experiments_cluster_as_the_product_does(sets, tiny, wordnet, hub):
    data = load_set(sets / "toy")
    hub()
    small = {"encoder": tiny, "word_dim": 8, "steps": 10}
    for config in (
        RECIPES["default"],
        *(replace(RECIPES[r], **small) for r in ("default", "paper")),
    ):
        (split,) = protocol.make_splits(data, 1, "all")
        ((labels,),) = protocol.run_recipe(config, protocol.Trial(data, [split], 1))
        model = AspectModel(groups=split.groups, recipe=config, finder="rules").fit(
            sets / "toy" / "mentions.tsv"
        )
        group_of = {row["phrase"]: row["group"] for row in model.groups_}
        theirs = [group_of[phrase] for phrase in data.mentions.phrases]
        assert scores.all_scores(np.array(theirs), labels)["ARI"] == 1


def test_the_capacity_holds():
    x = unit(np.eye(3)[[0] * 8 + [1, 2]] + np.random.default_rng(0).normal(0, 0.01, (10, 3)))
    assert np.bincount(baselines.capacity_kmeans(x, 3, 4, 0)).max() == 4
    assert np.bincount(baselines.capacity_kmeans(x, 3, 10, 0)).max() == 8


def test_lexical_links(wordnet):
    phrases = ("battery life", "batteries", "photo", "picture", "price", "the lens", "the menu")
    assert len(set(bags.share_a_word(phrases))) == 6
    merged = bags.lexical_components(phrases, 1)
    assert merged[0] == merged[1] != merged[2] == merged[3] and len(set(merged)) == 5


def test_em_spreads_soft_labels_through_shared_context():
    counts = np.array([[5, 0, 0], [0, 0, 5], [4, 1, 0], [0, 1, 4]])
    assert lem.naive_bayes_em(counts, np.eye(4, 2)).argmax(axis=1).tolist() == [0, 1, 0, 1]


def test_the_dirichlet_tree_is_a_distribution():
    word, component, size = np.array([3, 0, 5, 2]), np.array([3, 3, 5, 2]), np.array([2, 2, 1, 1])
    odds = dflda.word_given_topic(word, component, 10, size, 4)
    assert odds.sum() == pytest.approx(1) and odds[1] > 0.1


def test_gibbs_finds_topics_and_a_must_link_draws_a_word_along():
    document = np.append(np.repeat(np.arange(40), 6), [40, 41])
    word = np.append(
        np.random.default_rng(0).integers(3, size=240) + 3 * (document[:240] % 2), [6, 7]
    )
    chain = functools.partial(dflda.gibbs, 2, 42, document, word)
    topic = np.asarray(chain(np.array([0, 1, 2, 3, 4, 5, 0, 3]), jax.random.key(0))).argmax(axis=1)
    assert set(topic[[0, 1, 2, 6]]) == {topic[0]} and set(topic[[3, 4, 5, 7]]) == {1 - topic[0]}


def test_gold_needs_two_thirds_to_agree():
    labelled = [
        ("Cord", "a"),
        ("cords", "a"),
        ("cord", "b"),
        ("fit", "a"),
        ("fit", "b"),
        ("x", "a"),
    ]
    assert sources.gold_labels(labelled, least=2) == {"cord": "a"}
