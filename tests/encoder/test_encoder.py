import json
import shutil

import jax
import numpy as np
import optax
import pytest
from hypothesis import given
from hypothesis import strategies as st

from addml import InputError
from addml.encoder import Encoder, init_adapter, load_encoder
from addml.encoder.bert import AdaptedDense
from addml.encoder.hub import locate
from addml.encoder.packing import pack
from addml.metric import train
from addml.vectors import unit
from tests.helpers import FIXTURES, python

REFERENCE = json.loads((FIXTURES / "reference-vectors.json").read_bytes())


@pytest.mark.parametrize("name", REFERENCE["vectors"])
def test_vectors_match_sentence_transformers(hub, name):
    ours = unit(Encoder(hub(name)).embed(REFERENCE["texts"]))
    assert (ours * unit(np.array(REFERENCE["vectors"][name]))).sum(axis=1).min() >= 0.999


def test_a_packed_text_is_not_changed_by_its_neighbours(tiny):
    encoder, texts = Encoder(locate(tiny)), ["the lens", "poor zoom and menu", "battery " * 90]
    alone = np.concatenate([encoder.embed([text]) for text in texts])
    assert encoder.embed(texts) == pytest.approx(alone, abs=2e-3)


@given(st.lists(st.integers(1, 128), min_size=1, max_size=40))
def test_packing_holds_each_token_once_in_two_shapes(lengths):
    batches = pack([[i] * n for i, n in enumerate(lengths)], 256, 128)
    slots, ids = (
        np.concatenate([getattr(b, f)[b.slots >= 0] for b in batches]) for f in ("slots", "ids")
    )
    assert sorted(slots) == list(range(sum(lengths)))
    assert ids[np.argsort(slots)].tolist() == np.repeat(range(len(lengths)), lengths).tolist()
    assert {batch.ids.shape for batch in batches} <= {(4, 64), (2, 128)}


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", '{"model_type": "gpt2"}', "architecture 'gpt2'"),
        ("config.json", '{"model_type": "be', "damaged"),
        ("tokenizer.json", "{", "damaged"),
        ("model.safetensors", "cut", "damaged"),
        ("model.safetensors", None, "no model.safetensors"),
        ("modules.json", '[{"type": "models.Dense"}]', "no layer after it"),
    ],
)
def test_unusable_encoders(tiny, tmp_path, file, content, message):
    path = shutil.copytree(tiny, tmp_path / "copy") / file
    path.write_text(content, "utf-8") if content else path.unlink()
    with pytest.raises(InputError, match=message):
        Encoder(locate(str(path.parent))).embed(["a"])


@pytest.mark.parametrize("pooling", [{"pooling_mode": "cls"}, {"pooling_mode_cls_token": True}])
def test_pooling_follows_the_models_own_configuration(tiny, tmp_path, pooling):
    (folder := shutil.copytree(tiny, tmp_path / "copy") / "1_Pooling").mkdir()
    (folder / "config.json").write_text(json.dumps(pooling), "utf-8")
    encoder = Encoder(locate(str(folder.parent)))
    assert (encoder.embed(["the lens"])[0] == encoder.encode(["the lens"]).of(0)[0]).all()


def test_a_cached_encoder_needs_no_network(hub, monkeypatch):
    source = hub()
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("used the network"))
    assert locate(source.name) == locate(source.name, source.revision) == source


def test_no_network_and_no_cached_encoder_says_what_to_do(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    done = python("-m", "addml", "demo", "--out", tmp_path / "run", check=False, **offline)
    assert done.returncode == 2 and "give its path to --encoder" in done.stderr
    assert not (tmp_path / "run").exists()


TEXTS = ["the lens is poor", "zoom", "a good price and a good menu"]


def test_the_pure_function_gives_the_packed_states_at_any_depth(hub):
    encoder = Encoder(hub())
    ids, mask = encoder.tokenize(TEXTS)
    states = encoder.bert.apply({"params": encoder.params}, ids, mask)
    assert states[mask] == pytest.approx(encoder.encode(TEXTS).states, abs=5e-3)
    first_two = {k: v for k, v in encoder.params.items() if k[-1] not in "2345"}
    shallow = encoder.bert.clone(depth=2).apply({"params": first_two}, ids, mask)
    assert shallow.shape == states.shape and np.abs(shallow - states)[mask].mean() > 0.1


def test_gradients_reach_an_adapter_and_merging_it_changes_no_state(tiny):
    encoder = load_encoder(tiny)
    ids, mask = encoder.tokenize(TEXTS)

    def states(adapter):
        return encoder.bert.apply({"params": encoder.params, "adapter": adapter}, ids, mask)

    fresh = init_adapter(encoder.params, rank=2)
    assert states(fresh)[mask] == pytest.approx(encoder.encode(TEXTS).states, abs=5e-3)
    trained, history = train(
        lambda a, *_: states(a)[..., 0].mean(), fresh, optax.adam(0.01), range(20)
    )
    assert history[-1] < history[0] - 0.5
    assert all(product["up"].any() for product in trained["layer_0"].values())
    merged = encoder.with_adapter(trained).encode(TEXTS).states
    assert states(trained)[mask] == pytest.approx(merged, abs=5e-3)


def test_the_gradients_of_a_bfloat16_product_agree_with_float32s():
    random = np.random.default_rng(0)
    x, kernel, target = (random.normal(size=s).astype("f") for s in ((9, 32), (32, 20), (9, 20)))

    def loss(x, kernel, precision):
        params = {"kernel": kernel.astype(precision), "bias": np.zeros(20, "f")}
        return ((AdaptedDense(20).apply({"params": params}, x) - target) ** 2).sum()

    gradients = jax.jit(jax.grad(loss, (0, 1)), static_argnums=2)
    pairs = zip(gradients(x, kernel, "bfloat16"), gradients(x, kernel, "float32"), strict=True)
    for rounded, exact in pairs:
        assert rounded.dtype == exact.dtype
        assert 0 < np.linalg.norm(rounded - exact) < 0.01 * np.linalg.norm(exact)
