import pytest

import addml
from addml.recipes import choice
from tests.helpers import DEMO


def test_another_encoder_keeps_the_tagger_and_says_that_it_has_no_adapter(hub, tiny):
    hub()
    result = addml.AspectModel(encoder=tiny).fit_transform(DEMO)
    assert any("pretrained metric is not used" in note for note in result.notes)
    assert "stopped working" in {row["phrase"] for row in result.groups}


def test_with_no_way_to_its_encoder_the_rules_stand_in_unless_the_tagger_was_asked_for(
    tiny, monkeypatch
):
    def unreachable(*_):
        raise addml.InputError("not cached")

    monkeypatch.setattr("addml.recipes.choice.locate_again", unreachable)
    result = addml.AspectModel(encoder=tiny).fit_transform(DEMO)
    assert any("the rules find the phrases" in note for note in result.notes)
    with pytest.raises(addml.InputError, match="not cached"):
        addml.AspectModel(encoder=tiny, finder="tagger").fit(DEMO)


def test_another_encoder_does_not_load_the_multilingual_weights(tiny, monkeypatch):
    load, bases = choice.load_weights, []
    monkeypatch.setattr(choice, "load_weights", lambda *x: bases.append(x[2:]) or load(*x))
    models = choice.models_of(addml.Config(encoder=tiny, finder="rules"))
    assert bases == [(False,)] and (models.adapter, models.config.steps) == (None, 0)
