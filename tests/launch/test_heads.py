from dataclasses import replace

import numpy as np
import pytest

from addml.encoder import load_encoder
from addml.research.heads import ReadDomain, read_batches, train_head
from addml.research.held_out import score_tagger
from addml.tagger.reading import Tagger
from addml.tagger.settings import TaggerSettings
from addml.tagger.training import TrainingData, training_batches
from addml.tagger.weights import load_weights
from tests.helpers import read_csv, unseen_domains
from tests.launch.running import run_script


def test_a_head_is_scored_as_the_tagger_that_has_it(hub):
    weights, domain = load_weights("shipped"), unseen_domains()[0]
    tagger = Tagger(hub(), weights, "auto")
    alone = ReadDomain.of(tagger.encoder, domain).score(
        weights.expanded()["vectors"], TaggerSettings()
    )
    whole = score_tagger(tagger, domain)
    assert [alone["topics"], alone["names"]] == pytest.approx([whole["topics"], whole["names"]])


def test_labels_teach_a_head_on_a_frozen_encoder_and_seeds_differ(tiny):
    encoder, domain = load_encoder(tiny), unseen_domains()[0]
    settings = TaggerSettings(steps=50, rows=4, hidden=32, head_learning_rate=0.03, hold=0)
    drawn = training_batches(encoder, TrainingData([domain]), settings)
    batches, read = read_batches(encoder, list(drawn)), ReadDomain.of(encoder, domain)
    untrained, first, second = (
        train_head(encoder, batches, replace(settings, **change))
        for change in ({"steps": 0}, {}, {"seed": 1})
    )
    assert read.score(first, settings)["names"] > read.score(untrained, settings)["names"] + 0.2
    assert not np.allclose(first["topic_gain"], second["topic_gain"])


def test_the_script_crosses_heads_seeds_and_held_out_domains(labelled, tiny, tmp_path):
    flags = f"--data={labelled}", f"--encoder={tiny}", f"--workdir={tmp_path}", "--hold_out=second"
    methods = "--methods=mean pair,mean untrained"
    done = run_script("heads", *flags, methods, "--steps=2", "--rows=2", "--seeds=2")
    rows = read_csv(tmp_path / "results.csv")
    assert [tuple(row[key] for key in ("loss", "steps", "seed", "held out")) for row in rows] == [
        (loss, steps, seed, "second")
        for loss, steps in (("pair", "2"), ("contrastive", "0"))
        for seed in "01"
    ]
    assert f"| mean untrained | {float(rows[-1]['topics']):.3f} ± 0.000 |" in done.stdout
    assert "does not bear" in run_script("heads", *flags, "--depth=1", check=False).stderr
