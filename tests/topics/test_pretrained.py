"""Topics in the shipped metric: groups, names, headings, recurring issues and new themes."""

import json

import numpy as np
import pytest
from addml.pretraining import evaluation, synthetic

import addml
from addml.encoder import Encoder
from addml.tagger.weights import load_weights
from addml.topics.statements import statement
from addml.topics.taxonomy import lineage
from addml.topics.vocabulary import known_names
from tests.helpers import DEMO, FIXTURES, check_tree, read_csv


def group_of(rows):
    return {row["phrase"]: row["group"] for row in rows}


def parents_of(model):
    return model._model.topics.taxonomy.parents


def test_the_shipped_adapter_brings_phrases_nearer_to_their_topics_name(hub):
    frozen = Encoder(hub())
    adapted = frozen.with_adapter(load_weights("shipped", "metric").arrays["adapter"])
    domains = synthetic.read_written(FIXTURES / "unseen-sentences.txt")
    before, after = (
        np.mean([evaluation.score_metric(encoder, domain)["nearest name"] for domain in domains])
        for encoder in (frozen, adapted)
    )
    assert after > max(before, 0.85)


def test_names_and_headings_need_no_explanation(pretrained):
    groups, parents = group_of(pretrained.groups_), parents_of(pretrained)
    assert groups["stopped working"] in ("reliability", "durability")
    assert groups["shipping"].startswith("delivery")
    assert "Picture and screen" in lineage(parents, groups["screen"])
    assert not any("&" in name or "," in name for name in parents)
    assert len(set(known_names())) == len(known_names())


def test_verdicts_count_for_the_root_alone(pretrained):
    groups = group_of(pretrained.groups_)
    assert parents_of(pretrained)["overall"] == ""
    assert {groups[phrase] for phrase in ("camera", "product", "highly recommended")} == {"overall"}
    assert "overall" not in {row["group"] for row in pretrained.result_.issues}


@pytest.mark.parametrize("count", [1, 2, 3, 9, 25])
def test_there_are_as_many_groups_as_asked_for(pretrained, count, tmp_path):
    model = addml.AspectModel(groups=count, depth=2).fit(DEMO)
    assert len(set(group_of(model.groups_).values())) == count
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


def test_recurring_issues_count_reviews_and_quote_one(pretrained, reviews, tmp_path):
    pretrained.save(tmp_path)
    rows = read_csv(tmp_path / "recurring-issues.csv")
    assert rows == [{k: str(v) for k, v in row.items()} for row in pretrained.result_.issues]
    texts = [review["text"].lower() for review in reviews]
    failure = next(row for row in rows if row["issue"] == "stopped working")
    critics = {
        m["review"]
        for m in pretrained.mentions_
        if (m["group"], m["sentiment"]) == (failure["group"], "negative")
    }
    assert (
        sum("stopped working" in text for text in texts) <= int(failure["reviews"]) <= len(critics)
    )
    assert " working" in failure["quote"] and failure["sentiment"] == "negative"
    complaints = " ".join(row["issue"] for row in rows if row["sentiment"] == "negative")
    assert "drains" in complaints and "won't charge" in complaints


@pytest.mark.parametrize(
    ("sentence", "phrase", "text"),
    [
        ("The battery drains fast.", "battery", "battery drains fast"),
        ("The screen is too dim in sunlight", "screen", "screen is too dim"),
        ("Sadly the cable isn’t very long", "cable", "cable isn't long"),
        ("It has no bass at all", "bass", "no bass"),
        ("It is too heavy", "heavy", "too heavy"),
        ("It won't charge", "won't charge", "won't charge"),
    ],
)
def test_a_statement_keeps_what_is_said(sentence, phrase, text):
    start = sentence.index(phrase)
    assert statement(sentence, start, start + len(phrase)).text == text


def test_apply_places_new_phrases_and_lists_only_coherent_themes(pretrained):
    groups = group_of(pretrained.groups_)
    smells = ["The smell is awful.", "It has a horrible odor.", "The stench is terrible."] * 2
    result = pretrained.transform([*smells, "It is expensive.", "The soup was cold.", "Fantastic!"])
    placed = group_of(result.groups)
    assert placed["expensive"] == groups["price"] and placed["fantastic"] == "overall"
    assert (
        result.new_themes == ["smell"] and placed["odor"] == "smell" and placed["soup"] == "other"
    )
