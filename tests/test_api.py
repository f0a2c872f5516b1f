import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone

import addml
import hierarchy
from tests.helpers import DEMO, FIXTURES, snapshot


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_a_frame_gives_what_its_file_does(kind, reviews, fitted):
    model = clone(fitted).fit(kind(reviews))
    assert model.groups_ == fitted.groups_ and model.mentions_ == fitted.mentions_
    assert kind(model.mentions_).shape == (len(model.mentions_), 13)


def test_texts_parameters_and_the_notebook_view(reviews, tiny):
    model = addml.AspectModel(encoder=tiny, finder="rules").set_params(groups=3, recipe="untrained")
    with pytest.raises(AttributeError, match="not fitted"):
        model.transform(["The lens is good"])
    result = model.fit_transform([review["text"] for review in reviews], edits={"lens": "Glass"})
    assert len({row["group"] for row in result.groups}) == 3
    assert "Glass" in hierarchy.to_text(model.tree_) and "Glass" in str(result)
    assert model._repr_html_().startswith("<iframe") and "<script" not in model._repr_html_()


def test_a_loaded_model_is_the_saved_one(fitted, saved, tmp_path):
    loaded = addml.load(saved)
    assert loaded.groups_ == fitted.groups_ and not hasattr(loaded, "mentions_")
    loaded.save(tmp_path)
    for name in ("model.json", "arrays.safetensors"):
        assert snapshot(tmp_path)[f"model/{name}"] == snapshot(saved)[f"model/{name}"]


def test_a_format_1_model_opens_and_places_new_phrases(hub):
    hub()
    model = addml.load(FIXTURES / "format-1")
    home = {row["phrase"]: row["group"] for row in model.groups_}
    result = model.transform(
        [
            "The photos are great but the battery died.",
            "The photograph is sharp and full of detail.",
            "The vegetable soup was delicious.",
            "The strap is poor. The menu is confusing.",
        ]
    )
    answers = {row["phrase"]: (row["group"], row["sentiment"]) for row in result.mentions}
    assert home["photo"] == "Image" and result.new_themes == ["vegetable soup"]
    assert answers == {
        "photos": ("Image", "positive"),
        "battery": (home["battery"], "negative"),
        "photograph": ("Image", "positive"),
        "vegetable soup": ("vegetable soup", "positive"),
        "strap": ("Extras", "negative"),
    }


@pytest.mark.parametrize("model", ["fitted", "by_rules"])
def test_a_fitted_model_pickles(model, request, reviews):
    fitted = request.getfixturevalue(model)
    back = pickle.loads(pickle.dumps(fitted))
    assert back.mentions_ == fitted.mentions_ and str(back.result_) == str(fitted.result_)
    assert back.transform(reviews[:9]).mentions == fitted.transform(reviews[:9]).mentions


@pytest.mark.parametrize("model", ["fitted", "by_rules"])
def test_encode_gives_unit_vectors_for_phrases_and_mentions(model, request, tmp_path):
    fitted = request.getfixturevalue(model)
    fitted.save(tmp_path)
    sentence = "A poor lens, but the second lens was good"
    mentions = [{"sentence": sentence, "phrase": "lens", "start": start} for start in (7, 28)]
    items = ["Lenses", "lens", "a new phrase", (sentence, "lens"), *mentions]
    vectors = fitted.encode(items)
    near = 1e-3 if model == "by_rules" else 5e-3  # the tagger keeps its vectors in 8 bits
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(np.ones(6), abs=1e-5)
    assert vectors[[0, 3]] == pytest.approx(vectors[[1, 4]], abs=1e-3)
    assert np.abs(vectors[4] - vectors[5]).max() > 1e-3
    for kind in (pd.DataFrame, pl.DataFrame):
        assert addml.load(tmp_path).encode(kind(mentions)) == pytest.approx(vectors[4:], abs=near)
    assert fitted.encode([]).shape == (0, vectors.shape[1])


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("lens", "in a list"),
        (["lens", " "], "Item 1 has no phrase"),
        ([("The zoom", "lens")], "'lens' is not in its sentence"),
        ([{"sentence": "The lens", "phrase": "lens", "start": 0}], "not in its sentence at 0"),
    ],
)
def test_encode_names_a_bad_item(fitted, items, message):
    with pytest.raises(addml.InputError, match=message):
        fitted.encode(items)


def test_training_pulls_corrected_phrases_together_as_their_weight_says(by_rules):
    commonest = sorted(by_rules.groups_, key=lambda row: -row["mentions"])[:24]
    edits = {row["phrase"]: "ABC"[i % 3] for i, row in enumerate(commonest)}
    same = np.equal.outer(*[list(edits.values())] * 2)

    def separation(**changes):
        recipe = replace(addml.RECIPES["default"], vectors="windows", **changes)
        model = clone(by_rules).set_params(recipe=recipe).fit(DEMO, edits=edits)
        cosines = (vectors := model.encode(list(edits))) @ vectors.T
        return cosines[same].mean() - cosines[~same].mean()

    assert separation() > separation(correction_weight=1) + 0.02
    assert separation() > separation(steps=0) + 0.1


def test_numpy_scalars_and_paths_as_settings_are_saved(tiny, reviews, tmp_path):
    recipe = addml.Config(steps=np.int64(0), hidden=np.array([4]), dropout=np.float32(0.5))
    options = {"groups": np.int32(5), "depth": 2.0, "seed": 1.0, "finder": "rules"}
    model = addml.AspectModel(recipe=recipe, encoder=Path(tiny), **options)
    model.fit([(row["text"],) for row in reviews], text_column=np.int64(0)).save(tmp_path)
    loaded = addml.load(tmp_path)
    assert (loaded.recipe.seed, loaded.recipe.hidden) == (1, (4,))
    assert len({row["group"] for row in loaded.groups_}) == 5


@pytest.mark.parametrize("option", [{"depth": None}, {"seed": 1.5}, {"groups": "3"}, {"tagger": 3}])
def test_a_setting_of_the_wrong_kind_is_refused_at_once(option):
    with pytest.raises(addml.InputError, match=f"{next(iter(option))} is"):
        addml.AspectModel(**option).fit("nowhere.csv")


def test_it_works_in_a_scikit_learn_pipeline(fitted, reviews):
    from sklearn.base import clone
    from sklearn.exceptions import NotFittedError
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    pipeline = make_pipeline(FunctionTransformer(list), clone(fitted))
    with pytest.raises(NotFittedError):
        pipeline.transform(reviews)
    assert pipeline.fit(reviews).transform(reviews).groups == fitted.groups_
