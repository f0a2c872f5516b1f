from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

import addml
from addml.encoder import Encoder, init_adapter
from addml.encoder.hub import locate
from addml.opinions import lexicons
from addml.opinions.records import Search
from addml.recipes.rules.finder import RuleFinder
from addml.recipes.windows.fitting import Learner
from addml.recipes.windows.records import Features
from addml.reusable import reusable
from addml.store import cache, reuse
from addml.store.reused_metric import CachedLearner
from addml.tagger import reading
from addml.tagger.tags import tag_table
from addml.tagger.weights import load_weights
from tests.helpers import DEMO, python, random_arrays, reviews_of, snapshot, write_csv


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ADDML_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def again(*_):
    pytest.fail("computed again")


def test_the_cache_is_bounded_and_survives_damage(folder, monkeypatch):
    monkeypatch.setenv("ADDML_CACHE_MB", "1")
    for key in "abcd":
        cache.cached(key, lambda: {"x": {"y": np.zeros(50_000)}})
    assert sum(path.stat().st_size for path in folder.rglob("*.npz")) <= 1e6
    assert len(cache.cached("d", again)["x"]["y"]) == 50_000
    whole = (path := folder / "vectors" / "d.npz").read_bytes()
    for damaged in (b"", whole[:999], whole[:999] + b"x" + whole[1000:]):
        path.write_bytes(damaged)
        assert cache.cached("d", lambda: {"x": 1}) == {"x": 1}


def test_no_changed_byte_gives_other_arrays(folder):
    entry = cache.entry("a")
    entry.save({"x": np.arange(3), "y": np.ones(2)})
    whole = entry.path.read_bytes()
    for at in range(len(whole)):
        entry.path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :])
        kept = entry.load()
        assert kept is None or (kept["x"].tolist(), kept["y"].tolist()) == ([0, 1, 2], [1, 1])


def test_a_key_follows_its_inputs_and_the_word_lists(tmp_path, monkeypatch):
    x = np.zeros(4, np.int32)
    inputs = [(x,), (x.reshape(2, 2),), (x.view(np.float32),), (x + 1,), ("a", "b"), ("ab",)]
    assert len({cache.key(*each) for each in inputs}) == len(inputs)
    before = cache.key("a")
    (tmp_path / "more.txt").write_text("word", "utf-8")
    monkeypatch.setattr(lexicons, "files", lambda: [tmp_path / "more.txt"])
    monkeypatch.setattr(cache, "_code", cache._code.__wrapped__)
    assert cache.key("a") != before


def test_a_rerun_with_edits_repeats_no_costly_stage_and_equals_a_fresh_run(
    folder, tiny, monkeypatch
):
    def run(name, edits):
        recipe = addml.Config(encoder=tiny, finder="rules", vectors="windows")
        addml.AspectModel(recipe=recipe).fit(DEMO, edits=edits).save(folder.parent / name)
        return snapshot(folder.parent / name)

    edits = {"price": "money", "lens": "money", "cost": "other"}
    first = run("first", None)
    assert not any(b"battery life" in path.read_bytes() for path in folder.rglob("*.npz"))
    with monkeypatch.context() as patch:
        stages = [(RuleFinder, name) for name in ("scan", "train", "judge")]
        for stage in (*stages, (Learner, "prepare"), (Encoder, "states"), (Encoder, "pooled")):
            patch.setattr(*stage, again)
        rerun = run("rerun", edits)
    monkeypatch.setenv("ADDML_CACHE_MB", "0")
    assert run("fresh", edits) == rerun != first


def test_other_input_is_not_answered_from_the_cache(folder, reviews):
    def found(rows, listed=None):
        cached, fresh = (
            finder(reviews_of(rows)).find(Search(listed))
            for finder in (reuse.CachedRuleFinder, RuleFinder)
        )
        assert cached.confidence.tolist() == fresh.confidence.tolist()
        return cached.mentions.phrases, cached.polarity.tolist()

    rerated = [
        row | {"rating": other["rating"]} for row, other in zip(reviews, reviews[::-1], strict=True)
    ]
    assert found(reviews) != found(rerated) != found(reviews[1:])
    assert found(["The lens is good."], listed=["good"])[0] == ["good"]
    assert found(["The lens is good."], listed=["lens"])[0] == ["lens"]

    config, phrases = replace(addml.RECIPES["untrained"], hidden=(4,)), list("abcdef")
    starts = [
        CachedLearner(replace(config, seed=seed)).learn(
            Features(phrases, random_arrays(seed=data), [])
        )
        for seed, data in ((0, 0), (1, 0), (0, 1))
    ]
    sums = {
        (m.params["mlp"]["Dense_0"]["kernel"].sum(), m.views["span"]["spread"].sum())
        for m in starts
    }
    assert len(sums) == 3


def test_token_states_are_kept_apart_by_adapter_and_settings(folder, tiny):
    encoder = reuse.CachedEncoder(locate(tiny))
    adapter = init_adapter(encoder.params, rank=2)
    adapter["layer_0"]["up"]["up"] += 1
    rounder = reuse.CachedEncoder(replace(encoder.source, epsilon=1.0))
    encoders = encoder, encoder.with_adapter(adapter), rounder
    assert len({each.embed(["the lens"]).tobytes() for each in encoders}) == 3


def test_tags_are_kept_apart_by_sentence_place_and_weights_and_hold_no_text(folder, hub):
    weights, sentences = load_weights("shipped"), ["The lens is good but the strap is poor."]
    strict = replace(weights, settings=weights.settings | {"threshold": 1.1})
    tagger, other = (reuse.CachedTagger(hub(), each, "auto") for each in (weights, strict))
    assert len(tagger.read_block(sentences, None).tags) == 2
    assert len(other.read_block(sentences, None).tags) == 0
    assert len(tagger.read_block(["The lens is good."], None).tags) == 1
    for place in ((4, 8), (25, 30)):
        (tag,) = tagger.read_block(sentences, tag_table([(0, place)])).tags
        assert (tag["start"], tag["end"]) == place
    assert (files := list(folder.rglob("*.npz")))
    assert not any(b"strap" in path.read_bytes() for path in files)


def test_a_rerun_that_moves_phrases_loads_no_jax_and_equals_a_fresh_run(
    folder, hub, command, tmp_path, monkeypatch
):
    hub()
    edits = write_csv(tmp_path / "e.csv", [("phrase", "group"), ("lens", "Kit"), ("zoom", "Kit")])
    assert command("group", DEMO, "--out", tmp_path / "rerun")[0] == 0
    assert not any(b"battery" in path.read_bytes() for path in folder.rglob("*.npz"))
    flags = "group", DEMO, "--edits", edits, "--out"
    imports = python("-X", "importtime", "-m", "addml", *flags, tmp_path / "rerun").stderr
    imported = {line.split("|")[-1].strip() for line in imports.splitlines()}
    slow = {"py3langid", "scipy.stats", "sklearn", *([] if find_spec("jax_plugins") else ["jax"])}
    assert "addml.pipeline" in imported and not imported & slow
    monkeypatch.setenv("ADDML_CACHE_MB", "0")
    assert command(*flags, tmp_path / "fresh")[0] == 0
    assert snapshot(tmp_path / "rerun") == snapshot(tmp_path / "fresh")


def test_a_killed_run_resumes_even_where_it_outgrew_the_cache(folder, hub, monkeypatch):
    hub()
    monkeypatch.setattr(cache, "_limit", lambda: 10_000)  # bytes, which no block fits in
    monkeypatch.setattr(reading, "_SENTENCES_AT_ONCE", 100)
    finished, read_block, limit = [], reading.Tagger.read_block, [2]

    def killed_after_some(self, sentences, places):
        if len(finished) >= limit[0]:
            raise KeyboardInterrupt
        finished.append(tuple(sentences))
        return read_block(self, sentences, places)

    monkeypatch.setattr(reading.Tagger, "read_block", killed_after_some)
    with pytest.raises(KeyboardInterrupt):
        addml.AspectModel().fit(DEMO)
    before, limit[0] = list(finished), np.inf
    addml.AspectModel().fit(DEMO)
    assert len(finished) > len(before) >= 2 and all(finished.count(x) == 1 for x in before)
    assert sum(path.stat().st_size for path in folder.rglob("*.npz")) <= 10_000


def test_a_reusable_function_is_kept_within_a_run_by_all_its_arguments(folder):
    calls = []

    @reusable
    def scaled(x, factor, offset=0):
        calls.append(1)
        return x * factor + offset

    long = np.zeros(5000)  # whose repr leaves out the middle
    other = np.where(np.arange(5000) == 2500, 1.0, 0)
    with cache.whole_run():
        for _ in range(2):
            sums = [scaled(long, 2), scaled(other, 2), scaled(other, 3), scaled(long, 2, offset=1)]
            assert [x.sum() for x in sums] == [0, 2, 3, 5000] and len(calls) == 4
    scaled(long, 2)
    assert len(calls) == 5
