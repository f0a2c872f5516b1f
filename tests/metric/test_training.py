import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import jax
import numpy as np
import pytest

from addml import RECIPES, devices
from addml.embed.features import Features
from addml.metric import training
from addml.metric.inference import initial_metric
from addml.metric.learning import learn_together
from addml.metric.pairs import Pairs, draw_pairs, mined_odds, paper_odds, with_corrections
from addml.metric.threefry import fused_threefry
from addml.vectors import unit
from tests.helpers import DEMO, ROOT, python, random_arrays, random_pairs, read_csv

SMALL = replace(RECIPES["paper"], hidden=(8,), output_dim=4, steps=100, batch_size=8)
ARRAYS = random_arrays()


def trained(config):
    state = training.initial_state(config, initial_metric(config, ARRAYS).params)
    stretches = list(training.train(config, ARRAYS, {}, state, random_pairs(config, ARRAYS)))
    return stretches[-1][0].params, np.concatenate([losses for _, losses in stretches])


def flat(params):
    return np.concatenate([np.ravel(leaf) for leaf in jax.tree.leaves(params)])


def test_the_loss_falls_and_word_vectors_move_only_when_fine_tuned():
    params, losses = trained(SMALL)
    assert losses[-20:].mean() < losses[:20].mean() and "table" not in params
    assert not np.allclose(trained(replace(SMALL, fine_tune=True))[0]["table"], ARRAYS.table)


def test_each_mention_has_its_own_dropout_mask():
    params, same = initial_metric(SMALL, ARRAYS).params, np.zeros(4, int)
    seen = replace(SMALL, loss=lambda distance, *_: distance, regularisation=0)
    batch = Pairs(same, same, same + 1, same + 1)
    assert training.objective(params, seen, {}, ARRAYS, batch, jax.random.key(0)) > 0.01


@pytest.mark.parametrize("seed", [0, 7, 2**32 - 1])
def test_the_fused_generator_gives_the_numbers_that_jax_gives(seed):
    @jax.jit
    def draws(key):
        keys = jax.random.split(jax.random.fold_in(key, np.uint32(3_000_000_000)), 3)
        masks = jax.vmap(lambda k: jax.random.bernoulli(k, 0.5, (4, 50)))(keys)
        return masks, jax.random.normal(keys[1], (9,)), jax.random.bits(key, (5,), "uint8")

    ours, theirs = (jax.random.key(np.uint32(seed), impl=x) for x in (fused_threefry(), None))
    assert ours.dtype != theirs.dtype and all(map(np.array_equal, draws(ours), draws(theirs)))


def test_trimming_the_padding_changes_no_weight(monkeypatch):
    if not devices.is_single() or jax.default_backend() != "cpu":
        pytest.skip("padding is trimmed only on one CPU device")
    config, arrays = replace(SMALL, composer="cnn", batch_size=32), random_arrays(tokens=48)
    lengths = np.array([48, 30, 17, 12, 9, 9, 9, *[3] * 11])[:, None]
    arrays = arrays._replace(context=np.where(np.arange(48) < lengths, arrays.context, -1))
    pairs = Pairs(*(x[:10] for x in random_pairs(config, arrays)))
    state = training.initial_state(config, initial_metric(config, arrays).params)

    def weights():
        return flat(next(training.train(config, arrays, {}, state, pairs))[0].params)

    assert training._tuning(config, arrays, state, pairs) == ((), False)
    whole = weights()
    monkeypatch.setattr(training, "_LONG_RUN", 0)
    bands, _ = training._tuning(config, arrays, state, pairs)
    assert len(bands) > 1 and bands[0][1] < 48 and bands[-1] == (64, 48)
    assert weights() == pytest.approx(whole, abs=1e-5)
    assert training._tuning(replace(config, composer=lambda _: None), arrays, state, pairs)[0] == ()


def test_seeds_under_vmap_match_separate_runs():
    configs = [replace(SMALL, seed=seed) for seed in (0, 1)]
    metrics = [initial_metric(config, ARRAYS) for config in configs]
    pairs = [random_pairs(config, ARRAYS) for config in configs]
    together = learn_together(metrics, Features([], ARRAYS, []), pairs)
    for config, metric in zip(configs, together, strict=True):
        assert flat(metric.params) == pytest.approx(flat(trained(config)[0]), abs=1e-4)


def test_the_papers_pairs():
    similarity = np.full((6, 6), 0.9)
    similarity[0, 1] = similarity[1, 0] = 0.1
    similarity[5] = similarity[:, 5] = np.nan
    pairs = draw_pairs(paper_odds(similarity, np.full(6, 3), 0.3), ARRAYS.owner, SMALL)
    left, right, positive = ARRAYS.owner[pairs.left], ARRAYS.owner[pairs.right], pairs.label > 0
    assert pairs.label.sum() == 0
    assert (left == right)[positive].all() and (pairs.left != pairs.right).all()
    assert set(zip(left[~positive], right[~positive], strict=True)) == {(0, 1), (1, 0)}
    assert draw_pairs(paper_odds(similarity, np.ones(6), 0.3), np.arange(6), SMALL) is None


def test_mined_pairs_follow_the_clusters_and_corrections_overrule_them():
    blob = np.repeat(np.arange(4), 10)
    odds = mined_odds(unit(np.eye(8)[blob] + np.random.default_rng(0).normal(0, 0.05, (40, 8))), 4)
    same = blob[:, None] == blob
    assert odds.positive.any() and same[odds.positive].all() and odds.negative[~same].all()
    a, b = np.argwhere(odds.positive)[0]
    named = np.full(40, -1)
    named[[a, b, 39]] = 0, 1, 0
    told = with_corrections(odds, named)
    assert told.positive[a, 39] > 0 == told.negative[a, 39]
    assert told.negative[a, b] > 0 == told.positive[a, b]


ON_DEVICES = """
import json, sys, jax
jax.config.update("jax_num_cpu_devices", 4)
from addml import devices
from addml.embed.encoder import Encoder
from addml.embed.hub import locate
from tests.metric.test_training import SMALL, flat, trained
assert len(devices.by_rows().device_set) == 4
params, losses = trained(SMALL)
vectors = Encoder(locate(sys.argv[1])).embed([f"lens {i} is good" for i in range(400)])
print(json.dumps([flat(params).tolist(), losses.tolist(), vectors.ravel().tolist()]))
"""


def test_four_devices_match_one(tiny):
    from addml.embed.encoder import Encoder
    from addml.embed.hub import locate

    four = json.loads(python("-c", ON_DEVICES, tiny, ADDML_CACHE_MB="0").stdout)
    params, losses = trained(SMALL)
    vectors = Encoder(locate(tiny)).embed([f"lens {i} is good" for i in range(400)])
    assert four[0] == pytest.approx(flat(params), abs=1e-4)
    assert four[1] == pytest.approx(losses, abs=1e-4)
    assert four[2] == pytest.approx(vectors.ravel(), abs=2e-3)


TWO_HOSTS = """
ip link set lo up
run() { "$0" -m addml group "$1" --encoder "$2" --out "$3/$4" --distributed "127.0.0.1:7071,2,$4"; }
run "$@" 1 & run "$@" 0 && wait $!
"""


@pytest.mark.skipif(not os.environ.get("ADDML_TEST_HOSTS"), reason="opt in with ADDML_TEST_HOSTS=1")
def test_two_hosts_in_a_namespace_with_only_loopback(tiny, saved, tmp_path):
    assert shutil.which("unshare") and shutil.which("ip"), "needs unshare and ip"
    isolated = ["unshare", "--net", "--map-root-user", "sh", "-c", TWO_HOSTS, sys.executable]
    done = subprocess.run(
        [*isolated, DEMO, tiny, tmp_path], capture_output=True, timeout=200, cwd=ROOT
    )
    assert done.returncode == 0, done.stderr.decode()[-3000:]
    assert b"2 hosts" in done.stderr and not (tmp_path / "1").exists()
    assert read_csv(tmp_path / "0" / "groups.csv") == read_csv(saved / "groups.csv")


def test_compilations_do_not_grow_with_the_data(tiny, monkeypatch):
    import addml
    from addml import pipeline

    monkeypatch.setattr(pipeline, "CORE", 40)  # so that the larger input takes many blocks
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
        addml.AspectModel(encoder=tiny).fit(rows)
        counts.append(sum(event.endswith("jaxpr_to_mlir_module_duration") for event in events))
    assert 0 < counts[1] <= counts[0]
