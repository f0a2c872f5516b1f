from dataclasses import replace

import jax
import numpy as np
import pytest
from jax.test_util import check_grads

from addml import RECIPES
from addml.metric import composers, loss
from addml.metric.inference import embed_phrases, initial_metric
from addml.metric.network import MLP
from addml.metric.pairs import Pairs
from addml.metric.training import objective
from addml.metric.wordnet import senses, similarities
from tests.helpers import random_arrays, random_pairs

PAPER = replace(RECIPES["paper"], hidden=(6, 5), output_dim=3, batch_size=6, steps=1, dropout=0.0)
RANDOM = np.random.default_rng(0)
WORDS, PHRASES = RANDOM.normal(size=(5, 4)), RANDOM.normal(size=(2, 4))
MASK = np.array([True, True, True, True, False])
KEY = jax.random.key(0)


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum()


def mlp_by_hand(params, x):
    for layer in params.values():
        x = np.tanh(x @ layer["kernel"] + layer["bias"])
    return x


def g_by_hand(params, arrays, rows, phrase):
    words, p = arrays.table[rows[rows >= 0]], arrays.table[arrays.phrase[phrase]].mean(axis=0)
    scores = np.array(
        [np.concatenate([word, p]) @ params["composer"]["w_a"][:, 0] for word in words]
    )
    return mlp_by_hand(params["mlp"], np.concatenate([softmax(scores) @ words, p]))


def compose(name, phrase, config=RECIPES["default"]):
    return composers.COMPOSERS[name](config).init_with_output(KEY, WORDS, MASK, phrase)


def test_eq_1_and_2():
    (context, weights), variables = compose("literal", PHRASES[0])
    joined = np.hstack([WORDS[:4], np.tile(PHRASES[0], (4, 1))])
    expected = softmax(joined @ variables["params"]["w_a"][:, 0])
    assert weights.tolist() == pytest.approx([*expected, 0], abs=1e-6)
    assert context == pytest.approx(expected @ WORDS[:4], abs=1e-6)


def test_the_phrase_cancels_in_the_printed_attention_but_not_in_ours():
    def gap(name):
        return np.abs(np.subtract(*(compose(name, phrase)[0][1] for phrase in PHRASES))).max()

    assert gap("literal") < 1e-6 and gap("attention") > 0.05


@pytest.mark.parametrize(("name", "pool"), [("mean", np.mean), ("min", np.min), ("max", np.max)])
def test_plain_composers(name, pool):
    assert compose(name, PHRASES[0])[0][0] == pytest.approx(pool(WORDS[:4], axis=0), abs=1e-6)


def test_the_convolution():
    (context, _), variables = compose("cnn", PHRASES[0])
    padded = np.pad(WORDS[:4], ((1, 1), (0, 0)))
    maps = [mlp_by_hand(variables["params"], padded[i : i + 3].ravel()) for i in range(4)]
    assert context == pytest.approx(np.max(maps, axis=0), abs=1e-6)


@pytest.mark.parametrize("name", composers.COMPOSERS)
def test_an_empty_context_gives_zeros(name):
    module = composers.COMPOSERS[name](PAPER)
    context, weights = module.init_with_output(KEY, WORDS, MASK & False, PHRASES[0])[0]
    assert not context.any() and not weights.any()


def test_eq_3_to_6_a_linear_metric_is_a_mahalanobis_distance():
    module = MLP(replace(PAPER, hidden=()))
    variables = module.init(KEY, WORDS[0])
    w, gap = variables["params"]["Dense_0"]["kernel"].T, WORDS[0] - WORDS[1]
    distance = loss.squared_distance(*(module.apply(variables, x) for x in WORDS[:2]))
    assert distance == pytest.approx(float(gap @ (w.T @ w) @ gap), rel=1e-5)


def test_eq_7_to_9_and_the_papers_sizes():
    x = RANDOM.normal(size=400)
    output, variables = MLP(RECIPES["paper"]).init_with_output(KEY, x)
    first = variables["params"]["Dense_0"]["kernel"]
    assert output == pytest.approx(mlp_by_hand(variables["params"], x), abs=1e-5)
    assert len(variables["params"]) == 3 and output.shape == (50,)
    assert np.abs(first).max() == pytest.approx(np.sqrt(6 / sum(first.shape)), rel=0.01)


def test_the_residual_mlp_starts_as_the_identity():
    x = WORDS[0] / np.linalg.norm(WORDS[0])
    output = MLP(RECIPES["default"]).init_with_output(KEY, x)[0]
    assert output / np.linalg.norm(output) == pytest.approx(x, abs=1e-6)


def test_eq_10_to_12_equal_nltks(wordnet):
    from nltk.corpus import wordnet_ic

    phrases = ["photo", "picture", "battery life", "zoom lens", "price", "qzxv"]
    ours, content = similarities(tuple(phrases)), wordnet_ic.ic("ic-brown-add1.dat")
    for i, j in zip(*np.triu_indices(5, 1), strict=True):
        pairs = [(a, b) for a in senses(phrases[i]) for b in senses(phrases[j])]
        assert ours[i, j] == pytest.approx(max(a.jcn_similarity(b, content) for a, b in pairs))
    assert ours[0, 1] == 1e300 and np.isnan(ours[5]).all()


def test_eq_13_and_14_under_jit_and_vmap():
    distance, label = np.array([0.5, 2.5, 3.5, 9.0, 1e4]), np.array([1, -1, 1, -1, 1])
    omega = 1 - label * (3 - distance)
    each = jax.jit(jax.vmap(lambda d, sign: loss.logistic_loss(d, sign, replace(PAPER, beta=2.0))))
    assert loss.violation(distance, label, 3).tolist() == omega.tolist()
    assert each(distance, label) == pytest.approx(np.logaddexp(0, 2 * omega) / 4, rel=1e-5)


def test_the_whole_objective_by_hand_and_its_gradient():
    arrays = random_arrays()
    params = initial_metric(PAPER, arrays).params
    batch = Pairs(*(column[0] for column in random_pairs(PAPER, arrays)))
    terms = []
    for left, right, label, _ in zip(*batch, strict=True):
        a, b = (
            g_by_hand(params, arrays, arrays.context[m], arrays.owner[m]) for m in (left, right)
        )
        terms.append(
            np.logaddexp(0, PAPER.beta * (1 - label * (3 - np.sum((a - b) ** 2)))) / PAPER.beta
        )
    penalty = sum(np.sum(w**2) for w in jax.tree.leaves(params["mlp"]))
    j = jax.jit(lambda p: objective(p, PAPER, {}, jax.device_put(arrays), batch, KEY))
    assert j(params) == pytest.approx(np.mean(terms) / 2 + 0.002 / 2 * penalty, rel=1e-5)
    check_grads(j, (params,), order=1, modes=["rev"], eps=1e-2, atol=5e-3, rtol=5e-3)


def test_at_test_time_a_phrases_sentences_are_joined():
    arrays = random_arrays(each=14)
    arrays = arrays._replace(
        owner=np.sort(np.append(arrays.owner[:-13], [2] * 13)).astype(np.int32)
    )
    metric = initial_metric(PAPER, arrays)
    joined = [
        g_by_hand(metric.params, arrays, arrays.context[arrays.owner == p], p) for p in range(6)
    ]
    assert embed_phrases(metric, arrays).vector == pytest.approx(np.array(joined), abs=1e-5)
