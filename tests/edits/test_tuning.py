"""Many coded sentences teach. The reviews here are synthetic."""

import random
from dataclasses import replace
from itertools import product

import pytest

import addml
from addml import pipeline
from addml.tagger.reading import Tagger
from addml.tagger.weights import load_weights, save_weights

# No name of a team tells what it looks after, so only the codes can.
TEAMS = {
    "Team Red": ["seat", "meal", "website"],
    "Team Blue": ["crew", "toilet", "price"],
    "Team Gold": ["lounge", "screen", "baggage claim"],
}
WORDINGS = ["The {} was {}.", "I found the {} {}.", "Our {} seemed {}."]
VERDICTS = {"awful": "negative", "poor": "negative", "excellent": "positive", "lovely": "positive"}


@pytest.fixture(scope="module")
def survey(hub):
    """Coded rows: 48 from last year, and this year's others."""
    hub()
    things = [(team, thing) for team, own in TEAMS.items() for thing in own]
    rows = [
        {"sentence": wording.format(thing, verdict), "group": team}
        for (team, thing), wording, verdict in product(things, WORDINGS, VERDICTS)
    ]
    random.Random(0).shuffle(rows)
    return rows[:48], rows[48:]


def accuracy(result, rows):
    found = {(m["sentence"], m["group"]) for m in result.mentions}
    return sum((row["sentence"], row["group"]) in found for row in rows) / len(rows)


def test_last_years_codes_teach_this_years_groups_and_the_saved_model_has_learned(survey, tmp_path):
    earlier, later = survey
    texts = [row["sentence"] for row in later]
    model = addml.AspectModel().fit(texts, edits=earlier)
    assert accuracy(model.result_, later) > 0.9
    assert any("held back, F1 was 0.00 untaught" in note for note in model.result_.notes)
    model.save(tmp_path)
    assert addml.load(tmp_path).transform(texts).mentions == model.mentions_


@pytest.mark.parametrize("helps", [False, True])
def test_the_tuned_network_is_kept_only_if_it_helps(helps, survey, monkeypatch, tmp_path):
    def tune(tagger, sentences, changes):
        """A stand-in that finds more than a blind tagger, or less than a sound one."""
        weights = replace(
            tagger.weights, settings=tagger.weights.settings | {"threshold": 0.2 if helps else 2}
        )
        return Tagger(tagger.encoder.source, weights)

    weights = load_weights("shipped")
    first = 0.97 if helps else 0.2
    save_weights(replace(weights, settings=weights.settings | {"threshold": first}), tmp_path / "t")
    monkeypatch.setattr(pipeline, "tuned_tagger", tune)
    earlier, later = survey
    model = addml.AspectModel(tagger=tmp_path / "t").fit(
        [x["sentence"] for x in later], edits=earlier
    )
    model.save(tmp_path / "run")
    assert addml.load(tmp_path / "run")._model.network.finder.settings["threshold"] == 0.2
    assert any(
        ("is used" if helps else "untuned network is kept") in x for x in model.result_.notes
    )
