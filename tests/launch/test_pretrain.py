import json
import re

import numpy as np
import pytest

import addml
from addml.research.labelled import Label, Sentence, read_domains
from addml.research.synthetic import parse_marked
from addml.research.training_data import read_training_data
from addml.tagger.network import OPINION, POLARITY, VERDICT
from addml.tagger.targets import (
    POLARITY_LOSS,
    labelled_targets,
    run_together,
)
from addml.tagger.weights import load_weights
from addml.tagger.words import word_places
from tests.helpers import flat, python, write_csv

HEADER = "review sentence target_start target_end cue_start cue_end topic polarity".split()
TOPICS = {"lens": "optics", "zoom": "optics", "price": "money", "cost": "money", "menu": "use"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Two domains in which "fine" is a complaint, as no shipped tagger would have it."""
    folder = tmp_path_factory.mktemp("train")
    rows = [
        (
            1,
            f"{opening} {noun} is {word}",
            len(opening) + 1,
            len(opening) + 1 + len(noun),
            "",
            "",
            topic,
            side,
        )
        for noun, topic in TOPICS.items()
        for opening in ("the", "my", "and the")
        for word, side in (("fine", "negative"), ("good", "positive"))
    ]
    for name in ("first", "second"):
        (folder / name).mkdir()
        write_csv(folder / name / "opinions.tsv", [HEADER, *rows], delimiter="\t")
    return folder


KILLED = """
import os, runpy
from addml.training import checkpoints
checkpoints.log.info = lambda text, *values: values[:1] == (100,) and os._exit(9)
runpy.run_module("launch.pretrain", run_name="__main__")
"""


def test_it_resumes_after_a_kill_and_addml_takes_the_result(data, tiny, tmp_path):
    flags = f"--data={data}", f"--workdir={tmp_path}", f"--encoder={tiny}", "--synthetic="
    flags += "--steps=150", "--rows=2", "--rank=4", "--learning_rate=0.02", "--hold_out=second"
    assert python("-c", KILLED, *flags, check=False).returncode == 9
    done = python("-m", "launch.pretrain", *flags)
    assert "Resuming from step 50" in done.stderr and "nearest name" in done.stdout
    assert float(re.search(r"threshold 0.3 \|.*\| (\S+) \|\n", done.stdout)[1]) > 0.95
    losses = (tmp_path / "metric" / "metrics.jsonl").read_text("utf-8").splitlines()
    assert json.loads(losses[-1])["loss"] < json.loads(losses[0])["loss"]
    assert flat(load_weights(str(tmp_path), "metric").arrays).dtype == np.float16

    recipe = addml.Config(adapter=tmp_path, steps=0)
    model = addml.AspectModel(encoder=tiny, tagger=tmp_path / "tagger.safetensors", recipe=recipe)
    model.fit(["the lens is fine", "the price is good"]).save(tmp_path / "run")
    for name in ("tagger", "metric"):
        (tmp_path / f"{name}.safetensors").unlink()
    (mention,) = addml.load(tmp_path / "run").transform(["my zoom is fine"]).mentions
    assert (mention["phrase"], mention["sentiment"]) == ("zoom", "negative")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--eta=0.5"], "--eta does not bear"),
        (["--init=shipped"], "Give that as --encoder"),
    ],
)
def test_flags_that_cannot_be_followed(flags, message, data, tiny, tmp_path):
    common = f"--data={data}", f"--workdir={tmp_path}", f"--encoder={tiny}", "--quick"
    done = python("-m", "launch.pretrain", *common, *flags, check=False)
    assert done.returncode == 2 and message in done.stderr


def test_weights_that_do_not_fit_are_refused(tiny, tmp_path):
    (tmp_path / "junk").write_bytes(b"junk")
    shipped = addml.__path__[0] + "/pretrained/metric.safetensors"
    for options, message in [
        ({"tagger": tmp_path / "junk"}, "damaged"),
        ({"tagger": tmp_path}, "no file"),
        ({"tagger": shipped}, "holds a metric, not a tagger"),
        ({"finder": "rules", "recipe": addml.Config(adapter=shipped)}, "a different encoder"),
        ({"finder": "rules", "tagger": shipped}, "The rules use no tagger"),
    ]:
        with pytest.raises(addml.InputError, match=message):
            addml.AspectModel(encoder=tiny, **options).fit(["The lens is good."])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((1, "good lens", 5, 99, "", "", "", "positive"), "row 2: the target from '5' to '99'"),
        ((1, "good lens", 5, 9, "", "", "", "great"), "row 2: the polarity is 'great'"),
        ((1, "a lens", "", "", "", "", "", ""), "labels no opinion"),
    ],
)
def test_bad_labels_name_their_row(row, message, tmp_path):
    with pytest.raises(addml.InputError, match=message):
        read_domains(write_csv(tmp_path / "opinions.tsv", [HEADER, row], delimiter="\t"))


def test_labels_follow_the_repair_of_their_sentence(tmp_path):
    row = (1, "Itâ€™s a good lens", "14.0", "18.0", "", "", "", "positive")
    (domain,) = read_domains(write_csv(tmp_path / "opinions.tsv", [HEADER, row], delimiter="\t"))
    (sentence,) = domain.sentences
    assert sentence.text == "It's a good lens" and sentence.labels[0].target == (12, 16)


def test_the_targets_of_a_sentence():
    sentence = run_together(
        [parse_marked("[Love it|+overall]."), parse_marked("It [won't charge|-power]!")]
    )
    assert sentence.text == "love it it won't charge"
    values, weights = labelled_targets(sentence, word_places(sentence.text), exact=True)
    assert np.argwhere(values[..., OPINION]).tolist() == [[0, 1], [3, 1]]
    assert np.argwhere(values[..., VERDICT]).tolist() == [[0, 1]]
    assert values[3, 1, POLARITY].tolist() == [1, 0, 0] and weights[..., OPINION].sum() == 14


def test_what_a_loose_set_leaves_open_has_no_weight():
    sentence = Sentence("the lens broke", (Label((4, 8), None, "", 0),), complete=False)
    targets = labelled_targets(sentence, word_places(sentence.text), exact=False)
    assert np.argwhere(targets.weights[..., OPINION]).tolist() == [[1, 0]]
    assert targets.weights[1, 0, POLARITY_LOSS] == 1 and targets.weights[..., VERDICT].sum() == 0


def test_a_domain_to_hold_out_must_exist(data):
    with pytest.raises(addml.InputError, match="no domain third"):
        read_training_data(data, None, ["third"], per_taxonomy=0, seed=0)
