import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import flax.linen as nn
import jax
import numpy as np
import optax
import pytest

import addml
from addml import RECIPES, metric
from addml.recipes.windows import assembly
from addml.recipes.windows.inference import embed_phrases, initial_metric
from addml.vectors import unit
from tests.helpers import DEMO, ROOT, flat, python, random_arrays, random_pairs, read_csv

SMALL = replace(RECIPES["paper"], hidden=(8,), output_dim=4, steps=100, batch_size=8)
WINDOWS = replace(RECIPES["default"], vectors="windows")
ARRAYS = random_arrays()


def trained(config):
    start = initial_metric(config, ARRAYS)
    objective, batches = assembly.objective(start, ARRAYS), random_pairs(config, ARRAYS)
    return metric.train(objective, start.params, optax.sgd(config.learning_rate), batches)


def test_the_loss_falls_and_word_vectors_move_only_when_fine_tuned():
    params, losses = trained(SMALL)
    assert losses.shape == (100,) and losses[-20:].mean() < losses[:20].mean()
    assert "table" not in params
    assert not np.allclose(trained(replace(SMALL, fine_tune=True))[0]["table"], ARRAYS.table)


def test_train_takes_the_steps_that_optax_would():
    optimizer = optax.chain(optax.clip(1), optax.adamw(optax.linear_schedule(0.1, 0, 70)))
    batches = np.random.default_rng(0).normal(size=(70, 4, 3)).astype("f")

    def loss(weights, batch, key):
        return ((batch @ weights - 1) ** 2).mean()

    weights = np.ones(3, "f")
    found, history = metric.train(loss, weights, optimizer, iter(batches))
    moments, losses = optimizer.init(weights), []
    for batch in batches:
        value, gradient = jax.value_and_grad(loss)(weights, batch, None)
        updates, moments = optimizer.update(gradient, moments, weights)
        weights = optax.apply_updates(weights, updates)
        losses.append(value)
    assert found == pytest.approx(np.array(weights), abs=1e-4)
    assert history == pytest.approx(np.array(losses), rel=1e-3)


def distance_from_itself(config):
    """In training, between two copies of one mention."""
    seen = replace(config, loss=lambda distance, *_: distance, regularisation=0)
    start, same = initial_metric(seen, ARRAYS), np.zeros(4, int)
    batch = metric.Pairs(same, same, same + 1, same + 1)
    return assembly.objective(start, ARRAYS)(start.params, batch, jax.random.key(0))


def test_each_mention_has_its_own_dropout_mask():
    assert distance_from_itself(SMALL) > 0.01 > distance_from_itself(replace(SMALL, dropout=0))


class Told(nn.Module):
    @nn.compact
    def __call__(self, words, mask, phrase, training=False):
        words = nn.Dropout(0.5, deterministic=not training)(words)
        return metric.weighted_context(words, mask, words @ phrase)


class NotTold(nn.Module):
    config: object

    @nn.compact
    def __call__(self, words, mask, phrase):
        words = nn.Dropout(0.3)(nn.Dropout(0.3, deterministic=False)(words))
        return metric.weighted_context(words, mask, words @ phrase)


def test_a_composers_dropout_acts_in_training_alone():
    configs = [replace(SMALL, composer=composer, dropout=0) for composer in (Told, NotTold)]
    assert all(distance_from_itself(config) > 0.01 for config in configs)
    first, second = (embed_phrases(initial_metric(c, ARRAYS), ARRAYS).vector for c in configs)
    assert first == pytest.approx(second, abs=1e-6)


def test_the_papers_pairs():
    similarity = np.full((6, 6), 0.9)
    similarity[0, 1] = similarity[1, 0] = 0.1
    similarity[5] = similarity[:, 5] = np.nan
    weights = metric.same_phrase_pairs(similarity, np.full(6, 3), 0.3)
    pairs = metric.Pairs(
        *np.stack(metric.sample_pairs(weights, ARRAYS.phrase_index, 100), 1).astype(int)
    )
    left, right = ARRAYS.phrase_index[pairs.left], ARRAYS.phrase_index[pairs.right]
    positive = pairs.label > 0
    assert pairs.label.sum() == 0
    assert (left == right)[positive].all() and (pairs.left != pairs.right).all()
    assert set(zip(left[~positive], right[~positive], strict=True)) == {(0, 1), (1, 0)}
    lonely = metric.same_phrase_pairs(similarity, np.ones(6), 0.3)
    assert metric.sample_pairs(lonely, np.arange(6), 100) == []


def test_mined_pairs_follow_the_clusters_and_corrections_overrule_them():
    blob = np.repeat(np.arange(4), 10)
    points = unit(np.eye(8)[blob] + np.random.default_rng(0).normal(0, 0.05, (40, 8)))
    mined, same = metric.neighbour_pairs(points, 4), blob[:, None] == blob
    assert mined.positive.any() and same[mined.positive].all() and mined.negative[~same].all()
    a, b = np.argwhere(mined.positive)[0]
    labels = np.full(40, -1)
    labels[[a, b, 39]] = 0, 1, 0
    corrected = metric.with_corrections(mined, labels)
    assert corrected.positive[a, 39] > 0 == corrected.negative[a, 39]
    assert corrected.negative[a, b] > 0 == corrected.positive[a, b]


def test_a_pairs_importance_reaches_both_kinds_of_batch():
    weights, importance = metric.label_pairs(np.arange(6) // 2), np.ones((6, 6))
    importance[0, 1] = importance[1, 0] = 30
    batches = metric.sample_pairs(weights, ARRAYS.phrase_index, 1, 64, importance=importance)
    (pairs,), (masked,) = (
        batches,
        metric.masked_batches(batches, weights, ARRAYS.phrase_index, importance),
    )
    left, right = ARRAYS.phrase_index[pairs.left], ARRAYS.phrase_index[pairs.right]
    assert pairs.weight.tolist() == np.where(left + right == 1, 30, 1).tolist()
    assert set(masked.positive.ravel()) == {0, 1, 30} and set(masked.negative.ravel()) == {0, 1}


ON_DEVICES = """
import json, sys, jax
jax.config.update("jax_num_cpu_devices", 4)
from addml import devices
from addml.encoder.encoding import Encoder
from addml.encoder.hub import locate
from tests.metric.test_training import SMALL, flat, trained
assert len(devices.by_rows().device_set) == 4
params, losses = trained(SMALL)
vectors = Encoder(locate(sys.argv[1])).embed([f"lens {i} is good" for i in range(400)])
print(json.dumps([flat(params).tolist(), losses.tolist(), vectors.ravel().tolist()]))
"""


def test_four_devices_match_one(tiny):
    from addml.encoder.encoding import Encoder
    from addml.encoder.hub import locate

    four = json.loads(python("-c", ON_DEVICES, tiny, ADDML_CACHE_MB="0").stdout)
    params, losses = trained(SMALL)
    vectors = Encoder(locate(tiny)).embed([f"lens {i} is good" for i in range(400)])
    assert four[0] == pytest.approx(flat(params), abs=1e-4)
    assert four[1] == pytest.approx(losses, abs=1e-4)
    assert four[2] == pytest.approx(vectors.ravel(), abs=2e-3)


TWO_HOSTS = """
ip link set lo up
run() { "$0" -m addml group "$1" --encoder "$2" --finder rules --set vectors=windows \\
  --out "$3/$4" --distributed "127.0.0.1:7071,2,$4"; }
run "$@" 1 & run "$@" 0 && wait $!
"""


@pytest.mark.skipif(not os.environ.get("ADDML_TEST_HOSTS"), reason="opt in with ADDML_TEST_HOSTS=1")
def test_two_hosts_in_a_namespace_with_only_loopback(tiny, tmp_path):
    assert shutil.which("unshare") and shutil.which("ip"), "needs unshare and ip"
    isolated = ["unshare", "--net", "--map-root-user", "sh", "-c", TWO_HOSTS, sys.executable]
    done = subprocess.run(
        [*isolated, DEMO, tiny, tmp_path], capture_output=True, timeout=200, cwd=ROOT
    )
    assert done.returncode == 0, done.stderr.decode()[-3000:]
    assert b"2 hosts" in done.stderr and not (tmp_path / "1").exists()
    addml.AspectModel(recipe=WINDOWS, encoder=tiny, finder="rules").fit(DEMO).save(tmp_path / "one")
    assert read_csv(tmp_path / "0" / "groups.csv") == read_csv(tmp_path / "one" / "groups.csv")


def test_compilations_do_not_grow_with_the_data(tiny, monkeypatch):
    # The larger input then takes many blocks.
    monkeypatch.setattr("addml.recipes.windows.recipe._PHRASES_AT_ONCE", 40)
    monkeypatch.setenv("ADDML_CACHE_MB", "0")
    events, counts = [], []
    jax.monitoring.register_event_duration_secs_listener(
        lambda event, *_, **__: events.append(event)
    )
    for phrases in (45, 400):
        jax.clear_caches()
        events.clear()
        rows = [
            {"sentence": f"the part {i} is {'ok ' * (i % 9)}", "phrase": f"part {i}"}
            for i in range(phrases)
        ]
        addml.AspectModel(recipe=WINDOWS, encoder=tiny, finder="rules").fit(rows)
        counts.append(sum(event.endswith("jaxpr_to_mlir_module_duration") for event in events))
    assert 0 < counts[1] <= counts[0]
