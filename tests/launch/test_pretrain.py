import json

import numpy as np
import pytest
from safetensors.numpy import save_file

import addml
from addml.arrays import flatten
from addml.encoder import init_adapter, load_encoder
from addml.research.training_data import read_training_data
from addml.tagger.weights import Weights, load_weights
from tests.helpers import ROOT, python, read_csv, write_released_weights
from tests.launch.conftest import TOPICS
from tests.launch.running import read_events, run_script

KILLED = """
import os, runpy
from addml.metric import checkpoints
checkpoints.log.info = lambda text, *values: values[:1] == (100,) and os._exit(9)
runpy.run_module("launch.pretrain", run_name="__main__")
"""


def test_it_resumes_after_a_kill_and_addml_takes_the_result(labelled, tiny, tmp_path):
    flags = f"--data={labelled}", f"--workdir={tmp_path}", f"--encoder={tiny}", "--synthetic="
    flags += "--steps=150", "--rows=2", "--hidden=8", "--hold_out=second"
    flags += "--learning_rate=0.01", "--head_learning_rate=0.01"
    assert python("-c", KILLED, *flags, check=False).returncode == 9
    done = run_script("pretrain", *flags)
    assert "Resuming from step 50" in done.stderr and "| second |" in done.stdout
    scores = read_csv(tmp_path / "results.csv")[-1]
    assert min(float(scores[name]) for name in ("spans", "polarity", "topics")) > 0.95
    events = read_events(tmp_path / "events")
    assert events["validation/topics"] == pytest.approx({150: float(scores["topics"])})
    assert list(events["loss"]) == [50, 100, 150]
    losses = (tmp_path / "tagger" / "metrics.jsonl").read_text("utf-8").splitlines()
    assert len(losses) == 3 and json.loads(losses[-1])["loss"] < json.loads(losses[0])["loss"]
    assert load_weights(str(tmp_path)).arrays["vectors"]["topic"]["Dense_0"]["bias"].shape == (8,)

    model = addml.AspectModel(groups=2, encoder=tiny, tagger=tmp_path / "tagger.safetensors")
    model.fit(["the lens is fine", "the price is good"]).save(tmp_path / "run")
    (tmp_path / "tagger.safetensors").unlink()
    (mention,) = addml.load(tmp_path / "run").transform(["my zoom is fine"]).mentions
    assert (mention["phrase"], mention["sentiment"]) == ("zoom", "negative")
    assert mention["group"] == model.mentions_[0]["group"] != model.mentions_[1]["group"]


@pytest.fixture
def quick(labelled, tmp_path):
    def run(*flags, check=True):
        common = f"--data={labelled}", f"--workdir={tmp_path / 'new'}", "--quick", "--steps=1"
        return run_script("pretrain", *common, *flags, check=check)

    return run


def test_the_composer_the_mlp_and_the_loss_are_open_to_ablation(quick, tiny, tmp_path):
    quick(f"--encoder={tiny}", "--composer=cnn", "--hidden=0", "--loss=pair", "--rows=1")
    weights = load_weights(str(tmp_path / "new"))
    assert {"composer": "cnn", "hidden": 0, "loss": "pair"}.items() <= weights.settings.items()
    head = weights.arrays["vectors"]
    assert set(head) == {"composer", "distances"} and "query" not in head["composer"]
    model = addml.AspectModel(encoder=tiny, tagger=tmp_path / "new", groups=2)
    result = model.fit_transform(["the lens is fine", "my price is good"], phrases=list(TOPICS))
    assert len({row["group"] for row in result.mentions}) == 2


def test_it_goes_on_from_a_released_tagger(quick, hub, tmp_path):
    hub()
    quick(f"--init={write_released_weights(tmp_path)}", "--steps=0", "--synthetic=")
    before, after = (load_weights(str(folder)) for folder in (tmp_path, tmp_path / "new"))
    assert after.settings["depth"] == 3 and after.gives_vectors and not before.gives_vectors
    old, new = before.expanded(), after.expanded()
    assert new["spans"]["lengths"] == pytest.approx(old["spans"]["lengths"], abs=0.01)
    low_rank = old["adapter"]["layer_2"]["up"]
    change = new["adapter"]["layer_2"]["up"]["kernel"]
    assert np.corrcoef(change.ravel(), (low_rank["down"] @ low_rank["up"]).ravel())[0, 1] > 0.99


def test_it_goes_on_from_a_metric_of_the_released_format(quick, tiny, tmp_path):
    encoder = load_encoder(tiny)
    adapter = init_adapter(encoder.params, rank=2)
    low_rank = adapter["layer_0"]["up"]
    low_rank["up"] += 1
    about = Weights("metric", encoder.source.stamp, {"rank": 2}, {}).describe() | {"format": 1}
    path = tmp_path / "metric.safetensors"
    save_file(flatten({"adapter": adapter}), path, {"addml": json.dumps(about)})
    quick(f"--encoder={tiny}", f"--init={path}", "--synthetic=", "--steps=0")
    change = load_weights(str(tmp_path / "new")).expanded()["adapter"]["layer_0"]["up"]["kernel"]
    assert change == pytest.approx(low_rank["down"] @ low_rank["up"], abs=0.01)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--eta=0.5"], "--eta does not bear"),
        (["--init=shipped"], "Give that as --encoder"),
        (["--init=shipped", "--hidden=8"], "--hidden does not bear"),
        (["--composer=lstm"], "Choose from attention"),
    ],
)
def test_flags_that_cannot_be_followed(flags, message, quick, tiny):
    done = quick(f"--encoder={tiny}", *flags, check=False)
    assert done.returncode == 2 and message in done.stderr


def test_a_fresh_clone_trains_on_its_synthetic_sentences_and_taxonomies(
    tiny, tmp_path, monkeypatch
):
    data, (held_out,) = read_training_data(None, None, ROOT / "launch" / "synthetic", ["gyms"])
    assert len(data.templated) == 107 and held_out.name == "gyms" and not data.real
    assert len(data.written) > 70 and held_out not in data.written
    monkeypatch.chdir(tmp_path)
    done = run_script("pretrain", "--quick", f"--encoder={tiny}", "--steps=0", "--hold_out=gyms")
    assert "synthetic sentences alone" in done.stderr and "| gyms |" in done.stdout
    assert load_weights("work/pretrain").gives_vectors
    assert run_script("pretrain", "--data=data/train", check=False).returncode == 2


def test_a_domain_to_hold_out_must_exist(labelled):
    with pytest.raises(addml.InputError, match="no domain third"):
        read_training_data(labelled, None, None, ["third"], multilingual=False, seed=0)
