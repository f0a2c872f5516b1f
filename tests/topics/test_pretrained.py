"""Topics by the shipped tagger: groups, names, headings and new themes."""

import json
import re

import pytest

import addml
from addml.topics.taxonomy import lineage
from addml.topics.vocabulary import known_names
from tests.helpers import DEMO, check_tree, group_of


def parents_of(model):
    return model._model.topics.taxonomy.parents


def test_names_and_headings_need_no_explanation(fitted):
    groups, parents = group_of(fitted.groups_), parents_of(fitted)
    assert groups["stopped working"] in ("reliability", "durability")
    assert groups["shipping"].startswith("delivery")
    assert "Picture and screen" in lineage(parents, groups["screen"])
    for heading in (name for name in parents if "&" in name):
        listed = set(re.split(", | & ", heading)) - {"more"}
        assert all(heading in lineage(parents, group) for group in listed)
    assert len(set(known_names())) == len(known_names())


def test_no_name_or_heading_comes_from_another_trade(hub):
    hub()
    said = """The curtains block the light. / The curtains let light through. / The colour is dull.
    / The colour matches the photo. / The fabric is thin. / The fabric feels heavy. / The hem is
    crooked. / The stitching came undone. / They are too short. / The pattern is pretty."""
    model = addml.AspectModel().fit([" ".join(each.split()) for each in said.split("/")] * 3)
    names = {name.lower() for name in parents_of(model)}
    assert "fabric" in names and not names & {"picture and screen", "picture quality", "screen"}


def test_verdicts_count_for_the_root_alone(fitted):
    assert parents_of(fitted)["overall"] == ""
    for words in ("product", "recommended", "love this camera"):
        verdicts = [m for m in fitted.mentions_ if words in m["phrase"].lower()]
        assert {m["group"] for m in verdicts} == {"overall"}, words
    assert "overall" not in {row["group"] for row in fitted.result_.issues}


@pytest.mark.parametrize("count", [1, 2, 3, 9, 25])
def test_there_are_as_many_groups_as_asked_for(fitted, count, tmp_path):
    model = addml.AspectModel(groups=count, depth=2).fit(DEMO)
    assert len({row["group"] for row in model.mentions_}) == count
    model.save(tmp_path)
    assert (
        check_tree(json.loads((tmp_path / "tree.json").read_bytes()), group_of(model.groups_)) <= 2
    )


def test_twins_are_one_group_and_a_brand_names_none(hub):
    hub()
    nouns = {"sound": 9, "audio": 9, "Zorbix ZX9": 12, "price": 6, "delivery": 6, "battery": 6}
    rows = [
        {"sentence": f"I think the {noun} is {word} so far {i}", "phrase": noun}
        for noun, count in nouns.items()
        for i in range(count)
        for word in ("good", "poor")
    ]
    groups = group_of(addml.AspectModel().fit(rows).groups_)
    assert groups["sound"] == groups["audio"] != groups["price"]
    assert "zorbix" not in " ".join(groups.values()).lower()


FOREIGN = ["The parking is awful.", "Terrible car park.", "The parking lot is horrible."] * 2


def test_apply_places_new_phrases_and_lists_only_coherent_themes(fitted):
    groups = group_of(fitted.groups_)
    result = fitted.transform([*FOREIGN, "It is expensive.", "The soup was salty.", "Fantastic!"])
    placed = {row["sentence"]: row["group"] for row in result.mentions}
    assert placed["It is expensive."] == groups["price"] and placed["Fantastic!"] == "overall"
    assert result.new_themes == ["parking"] and {placed[text] for text in FOREIGN} == {"parking"}
    assert placed["The soup was salty."] == "other"


def test_what_the_fit_left_in_other_is_no_new_theme(fitted, reviews):
    texts = [*(review["text"] for review in reviews), *FOREIGN]
    model = addml.AspectModel(groups=8).fit(texts)
    assert group_of(model.groups_)["parking"] == "other"
    again = model.transform(texts)
    assert again.mentions == model.mentions_ and again.new_themes == []
    assert {row["change"] for row in again.by_topic} == {""}
