"""A user's own code in a `Config` is called, or else refused."""

import functools
from dataclasses import replace

import numpy as np
import optax
import pytest

import addml
import hierarchy
from addml import metric
from configs.gated_composer import Gated
from tests.helpers import DEMO, read_csv

BASE = replace(addml.RECIPES["default"], steps=10, hidden=(8,))


def same_initial(vectors, phrases):
    return metric.label_pairs(np.array([ord(phrase[0]) for phrase in phrases]))


def hinge(distance, label, config, margin):
    return (margin - label * (config.threshold - distance)).clip(0)


def test_each_function_is_called_and_the_run_is_written_and_opens(tiny, tmp_path):
    called = set()

    def spy(name, function):
        return lambda *inputs: called.add(name) or function(*inputs)

    code = {
        "pairs": same_initial,
        "batch_loss": metric.triplet_loss,
        "optimizer": optax.adamw,
        "tree_cost": hierarchy.paper_cost,
    }
    recipe = replace(BASE, **{name: spy(name, function) for name, function in code.items()})
    model = addml.AspectModel(recipe=recipe, encoder=tiny, finder="rules").fit(DEMO)
    model.save(tmp_path)
    assert called == set(code) and (tmp_path / "report.html").stat().st_size
    assert addml.load(tmp_path).transform(DEMO).groups == model.groups_


def test_a_model_with_a_composer_writes_everything_and_opens_with_that_composer(tiny, tmp_path):
    recipe = replace(BASE, composer=Gated, loss=functools.partial(hinge, margin=2))
    model = addml.AspectModel(recipe=recipe, encoder=tiny, finder="rules").fit(DEMO)
    model.save(tmp_path)
    assert len(read_csv(tmp_path / "mentions.csv")) == len(model.mentions_)
    with pytest.raises(addml.InputError, match="composer=Gated"):
        addml.load(tmp_path)
    new = [("The tripod is good", "tripod")]
    assert addml.load(tmp_path, composer=Gated).encode(new) == pytest.approx(model.encode(new))


def test_own_code_on_the_default_recipe_changes_the_vectors(hub, reviews):
    hub()

    def vectors(**changes):
        model = addml.AspectModel(recipe=replace(addml.RECIPES["default"], **changes))
        phrases = ["lens", "zoom", "price", "battery", "screen", "menu", "buttons", "packaging"]
        phrases += ["picture", "photos", "cost", "charger", "delivery", "shipping", "display"]
        found = model.fit(reviews[:80], phrases=phrases).encode([(f"Odd {p}", p) for p in phrases])
        return found @ found.T

    others = [vectors(), vectors(vectors="windows", steps=0), vectors(vectors="windows")]
    own = {
        "batch_loss": lambda x, positive, negative: ((x @ x.T) * negative).mean(),
        "pairs": same_initial,
        "composer": Gated,
    }
    for name, code in own.items():
        changed = vectors(**{name: code})
        assert min(np.abs(changed - other).max() for other in others) > 0.01, name


@pytest.mark.parametrize("field", ["start", "pooling", "steps", "encoder", "hidden"])
def test_a_function_that_would_be_ignored_is_refused(field):
    with pytest.raises(addml.InputError, match=f"{field} cannot be a function"):
        replace(BASE, **{field: lambda: None})


def test_two_losses_and_a_miner_of_the_wrong_shape_are_refused(tiny):
    with pytest.raises(addml.InputError, match="only one"):
        replace(BASE, loss=hinge, batch_loss="triplet")
    with pytest.raises(addml.InputError, match="must return"):
        addml.AspectModel(
            recipe=replace(BASE, pairs=lambda *_: None), encoder=tiny, finder="rules"
        ).fit(DEMO)
