from dataclasses import replace

import jax
import numpy as np
import pytest
from jax.test_util import check_grads
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from addml import RECIPES, metric
from addml.metric.wordnet import senses, similarities
from addml.recipes.windows import assembly
from addml.recipes.windows.inference import embed_phrases, initial_metric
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
    words, p = (
        arrays.table[rows[rows >= 0]],
        arrays.table[arrays.phrase_tokens[phrase]].mean(axis=0),
    )
    scores = np.array(
        [np.concatenate([word, p]) @ params["composer"]["w_a"][:, 0] for word in words]
    )
    return mlp_by_hand(params["mlp"], np.concatenate([softmax(scores) @ words, p]))


def composer(name):
    return assembly.network(replace(RECIPES["default"], composer=name)).composer


def mlp(config):
    return assembly.network(config).mlp


def compose(name, phrase):
    return composer(name).init_with_output(KEY, WORDS, MASK, phrase)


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


@pytest.mark.parametrize("name", ["attention", "literal", "cnn", "mean", "min", "max"])
def test_an_empty_context_gives_zeros(name):
    module = composer(name)
    context, weights = module.init_with_output(KEY, WORDS, MASK & False, PHRASES[0])[0]
    assert not context.any() and not weights.any()


def test_eq_3_to_6_a_linear_metric_is_a_mahalanobis_distance():
    module = mlp(replace(PAPER, hidden=()))
    variables = module.init(KEY, WORDS[0])
    w, gap = variables["params"]["Dense_0"]["kernel"].T, WORDS[0] - WORDS[1]
    distance = metric.squared_distance(*(module.apply(variables, x) for x in WORDS[:2]))
    assert distance == pytest.approx(float(gap @ (w.T @ w) @ gap), rel=1e-5)


def test_eq_7_to_9_and_the_papers_sizes():
    x = RANDOM.normal(size=400)
    output, variables = mlp(RECIPES["paper"]).init_with_output(KEY, x)
    first = variables["params"]["Dense_0"]["kernel"]
    assert output == pytest.approx(mlp_by_hand(variables["params"], x), abs=1e-5)
    assert len(variables["params"]) == 3 and output.shape == (50,)
    assert np.abs(first).max() == pytest.approx(np.sqrt(6 / sum(first.shape)), rel=0.01)


def test_the_residual_mlp_starts_as_the_identity():
    x = WORDS[0] / np.linalg.norm(WORDS[0])
    output = mlp(RECIPES["default"]).init_with_output(KEY, x)[0]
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
    each = jax.jit(jax.vmap(lambda d, sign: metric.logistic_loss(d, sign, 3, 2)))
    assert metric.violation(distance, label, 3).tolist() == omega.tolist()
    assert each(distance, label) == pytest.approx(np.logaddexp(0, 2 * omega) / 4, rel=1e-5)


def test_the_whole_objective_by_hand_and_its_gradient():
    arrays = random_arrays()
    start = initial_metric(PAPER, arrays)
    params, weights = start.params, np.array([1, 30, 1, 0, 2, 1], "f")
    batch = random_pairs(PAPER, arrays)[0]._replace(weight=weights)
    terms = []
    for left, right, label, _ in zip(*batch, strict=True):
        a, b = (
            g_by_hand(params, arrays, arrays.context[m], arrays.phrase_index[m])
            for m in (left, right)
        )
        terms.append(
            np.logaddexp(0, PAPER.beta * (1 - label * (3 - np.sum((a - b) ** 2)))) / PAPER.beta
        )
    penalty = sum(np.sum(w**2) for w in jax.tree.leaves(params["mlp"]))
    j = jax.jit(lambda p: assembly.objective(start, jax.device_put(arrays))(p, batch, KEY))
    assert j(params) == pytest.approx(np.mean(weights * terms) / 2 + 0.002 / 2 * penalty, rel=1e-5)
    check_grads(j, (params,), order=1, modes=["rev"], eps=1e-2, atol=2e-2, rtol=2e-2)


def test_at_test_time_a_phrases_sentences_are_joined():
    arrays = random_arrays(each=14)
    arrays = arrays._replace(
        phrase_index=np.sort(np.append(arrays.phrase_index[:-13], [2] * 13)).astype(np.int32)
    )
    start = initial_metric(PAPER, arrays)
    joined = [
        g_by_hand(start.params, arrays, arrays.context[arrays.phrase_index == p], p)
        for p in range(6)
    ]
    assert embed_phrases(start, arrays).vector == pytest.approx(np.array(joined), abs=1e-5)


BATCH, LABELS = RANDOM.normal(size=(7, 3)).astype("f"), np.array([0, 0, 0, 1, 1, 2, -1])
POSITIVE, NEGATIVE = metric.label_pairs(LABELS)


def test_the_triplet_loss_by_hand():
    d = cdist(BATCH, BATCH, "sqeuclidean")
    triplets = [(a, p, n) for a, p in np.argwhere(POSITIVE) for n in np.flatnonzero(NEGATIVE[a])]
    expected = np.mean([max(d[a, p] - d[a, n] + 0.5, 0) for a, p, n in triplets])
    assert metric.triplet_loss(BATCH, POSITIVE, NEGATIVE, 0.5) == pytest.approx(expected, rel=1e-5)


def test_the_contrastive_loss_by_hand():
    logits = (1 - cdist(BATCH, BATCH, "cosine")) / 0.2
    each = [
        logsumexp(logits[a, POSITIVE[a] | NEGATIVE[a]]) - logits[a, POSITIVE[a]].mean()
        for a in range(5)
    ]
    found = metric.supervised_contrastive_loss(BATCH, POSITIVE, NEGATIVE, 0.2)
    assert found == pytest.approx(np.mean(each), rel=1e-5)


def test_eq_14_over_a_batch_by_hand():
    d = cdist(BATCH, BATCH, "sqeuclidean")
    pull, push = np.logaddexp(0, 2 * (d[POSITIVE] - 2)), np.logaddexp(0, 2 * (4 - d[NEGATIVE]))
    expected = (pull.mean() + push.mean()) / 8
    assert metric.batch_logistic_loss(BATCH, POSITIVE, NEGATIVE) == pytest.approx(
        expected, rel=1e-5
    )


@pytest.mark.parametrize(
    "loss", [metric.triplet_loss, metric.supervised_contrastive_loss, metric.batch_logistic_loss]
)
@pytest.mark.parametrize("labels", [LABELS, np.arange(7), np.zeros(7, int), np.full(7, -1)])
def test_a_batch_loss_has_a_finite_gradient_on_any_batch(loss, labels):
    for vectors in (BATCH, 0 * BATCH):
        value, gradient = jax.value_and_grad(loss)(vectors, *metric.label_pairs(labels))
        assert np.isfinite(value) and np.isfinite(gradient).all()


def test_the_hardest_pairs_under_jit():
    positive, negative = jax.jit(metric.hardest_pairs)(BATCH, POSITIVE, NEGATIVE)
    d = cdist(BATCH, BATCH)
    assert d[0, positive[0]] == d[0, POSITIVE[0]].max() and not positive[5:].any()
    assert d[0, negative[0]] == d[0, NEGATIVE[0]].min() and not negative[6].any()
