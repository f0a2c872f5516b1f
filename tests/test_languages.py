"""Reviews in other languages. `other-languages.txt` is synthetic: four lines in each of six."""

import pytest

import addml
from addml.config import MULTILINGUAL_ENCODER, Config
from addml.recipes.choice import choose_models
from tests.helpers import FIXTURES, reviews_of

MIXED = FIXTURES / "other-languages.txt"
LINES = MIXED.read_text("utf-8").splitlines()


def test_a_mixed_file_needs_no_flag_and_has_one_tree(hub, tmp_path):
    hub(MULTILINGUAL_ENCODER)
    result = addml.AspectModel(groups=5).fit_transform(MIXED)
    assert "German (17%)" in result.notes[-1] and MULTILINGUAL_ENCODER in result.notes[-1]
    assert all(row["mentioned"] for row in result.by_review)
    group_of = {row["phrase"]: row["group"] for row in result.groups}
    batteries = {
        group_of[word] for word in ("battery", "batterie", "电池", "バッテリー", "батарея")
    }
    prices = {group_of[word] for word in ("price", "preis", "prix", "价格", "цена")}
    assert len(batteries) == len(prices) == 1 and batteries != prices
    sides = [row["sentiment"] for row in result.mentions if row["phrase"] in ("Akku", "电池")]
    assert sides == ["negative", "positive"] * 2

    result.save(tmp_path)
    (later,) = addml.load(tmp_path).transform(["El precio es demasiado alto."]).mentions
    assert (later["phrase"], later["sentiment"], later["group"]) == ("precio", "negative", *prices)


def test_topics_of_phrases_that_are_not_english_are_named_by_their_own(hub):
    hub(MULTILINGUAL_ENCODER)
    things = "el pescado", "el arroz", "el precio", "el camarero", "el ruido", "el vino"
    reviews = [
        f"Creo que {thing} era {word}." for thing in things for word in ("malo", "muy bueno")
    ]
    result = addml.AspectModel(groups=4).fit_transform(reviews)
    named = {row["group"] for row in result.groups} - {"overall", "other"}
    own = {row["group"] for row in result.groups if row["group"] == row["phrase"]}
    assert len(named) >= 2 and named == own


@pytest.mark.parametrize(
    ("english", "options", "encoder"),
    [
        (5, {}, MULTILINGUAL_ENCODER),
        (30, {}, Config.encoder),
        (0, {"is_encoder_named": True}, Config.encoder),
    ],
)
def test_which_encoder_reads_a_file(english, options, encoder, hub):
    hub(encoder)
    models = choose_models(Config(), reviews_of(LINES[:1] + LINES[-1:] * english), **options)
    assert models.encoder.name == models.tagger.base.name == encoder
