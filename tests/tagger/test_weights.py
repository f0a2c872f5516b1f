import json
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

import addml
from addml.arrays import flatten
from addml.encoder.description import EncoderStamp
from addml.tagger.weights import Weights, compress, load_weights, save_weights
from tests.helpers import write_released_weights


def test_weights_survive_their_compression_and_their_file_closely(tmp_path):
    random = np.random.default_rng(0)
    kernel = random.normal(size=(400, 300)) * np.geomspace(1e-4, 1, 300)
    kernel[:, 5] = 0
    arrays = {"adapter": {"up": {"kernel": kernel}}, "vectors": {"gain": random.normal(size=9)}}
    weights = Weights("tagger", EncoderStamp("e", None, "0"), {"depth": 1}, compress(arrays))
    save_weights(weights, path := tmp_path / "tagger.safetensors")
    assert path.stat().st_size < 1.05 * kernel.size

    for kind in ("tagger", "metric"):  # a workdir's tagger serves as both
        loaded = load_weights(str(tmp_path), kind)
        assert replace(loaded, arrays={}) == replace(weights, arrays={})
    back = flatten(loaded.expanded())
    assert set(back) == set(flatten(arrays))
    for name, array in flatten(arrays).items():
        errors = np.linalg.norm(back[name] - array, axis=0)  # in each column, however small
        assert back[name].dtype == np.float32
        assert (errors <= 0.02 * np.linalg.norm(array, axis=0)).all()


def test_weights_that_do_not_fit_are_refused(tiny, tmp_path):
    (tmp_path / "junk").write_bytes(b"junk")
    (tmp_path / "empty").mkdir()
    save_file({"x": np.zeros(1)}, tmp_path / "newer", {"addml": json.dumps({"format": 99})})
    metric = write_released_weights(tmp_path) / "metric.safetensors"
    spans_alone = addml.Config(adapter=tmp_path / "tagger.safetensors")
    for options, message in [
        ({"tagger": tmp_path / "junk"}, "damaged"),
        ({"tagger": tmp_path / "empty"}, "no file"),
        ({"tagger": tmp_path / "newer"}, "Upgrade addml"),
        ({"tagger": metric}, "holds a metric, not a tagger"),
        ({"finder": "rules", "recipe": spans_alone}, "holds a tagger, not a metric"),
        ({"finder": "rules", "recipe": addml.Config(adapter=metric)}, "a different encoder"),
        ({"finder": "rules", "tagger": metric}, "The rules use no tagger"),
    ]:
        with pytest.raises(addml.InputError, match=message):
            addml.AspectModel(encoder=tiny, **options).fit(["The lens is good."])
