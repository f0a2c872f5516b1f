"""Every setting reaches the stage that it is for."""

from dataclasses import asdict, replace

import pytest

from addml import RECIPES, Config
from addml.research import baselines, protocol
from addml.research.sets import load_set
from addml.tagger.weights import load_weights, save_weights
from tests.helpers import OTHER_SETTINGS


@pytest.fixture
def run(sets, monkeypatch):
    """Runs a method under some settings, and gives what each stage was called with."""
    calls = {}

    def spy(name):
        real = getattr(protocol, name)
        monkeypatch.setattr(protocol, name, lambda *x: calls.update({name: x}) or real(*x))

    for name in ("choose_embedder", "feature_blocks", "fit", "phrase_points", "cluster_phrases"):
        spy(name)

    def run(method, **settings):
        data = load_set(sets / "toy")
        splits = protocol.make_splits(data, 1, "all")
        protocol.evaluate(method, protocol.Trial(data, splits, 1, lambda x: replace(x, **settings)))
        return calls

    return run


def test_the_other_settings_change_every_field():
    assert [k for k, v in vars(Config()).items() if v == OTHER_SETTINGS[k]] == ["loss"]


@pytest.mark.parametrize("method", [RECIPES["default"], baselines.composed(None)])
def test_every_field_reaches_its_stage(method, run, tiny, wordnet):
    settings = OTHER_SETTINGS | {"encoder": tiny, "tagger": "shipped"}
    calls, config = run(method, **settings), Config(**settings)
    reading, _, encoder = calls["choose_embedder"]
    assert (str(encoder.source.folder), encoder.precision) == (tiny, "bfloat16")
    assert (reading.word_vectors, reading.word_dim) == ("encoder", config.word_dim)
    sampling = asdict(calls["feature_blocks"][2])
    assert sampling.items() <= settings.items() and "rare_window" in sampling
    if isinstance(method, Config):
        unused = {name: settings[name] for name in protocol.UNUSED_FIELDS}
        for stage in ("fit", "phrase_points"):
            assert replace(calls[stage][0].config, **unused) == config
        grouping = calls["cluster_phrases"][3]
        assert (grouping.neighbours, grouping.start, grouping.seed) == (2, "random", config.seed)


def test_ones_own_tagger_or_adapter_gives_the_vectors(hub, tmp_path):
    hub()
    shipped = load_weights("shipped")
    save_weights(replace(shipped, settings=shipped.settings | {"seed": 9}), tmp_path / "mine")
    for field in ("tagger", "adapter"):
        recipe = protocol.recipe_of(Config(**{field: str(tmp_path / "mine")}))
        assert recipe.tagger.weights.settings["seed"] == 9


def test_plain_embeddings_follow_the_precision(sets, tiny):
    data = load_set(sets / "toy")
    exact, rounded = (
        baselines.plain_embeddings(
            protocol.Trial(
                data, [], 1, lambda x, p=precision: replace(x, encoder=tiny, precision=p)
            )
        )
        for precision in ("float32", "bfloat16")
    )
    assert 0 < abs(exact - rounded).max() < 0.05
