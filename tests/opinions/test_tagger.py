"""The shipped tagger, on synthetic sentences that it was not trained on."""

from dataclasses import replace

import numpy as np
import pytest
from addml.pretraining import evaluation, synthetic
from hypothesis import given
from hypothesis import strategies as st

import addml
from addml.corpus.ratings import SENTIMENTS
from addml.opinions.records import Search
from addml.tagger.decoding import Scored, find_tags
from addml.tagger.finder import TaggerFinder
from addml.tagger.network import OPINION, OUTPUTS, POLARITY
from addml.tagger.reading import Tagger
from addml.tagger.weights import load_weights
from addml.tagger.words import passages, word_places
from tests.helpers import DEMO, FIXTURES, ROOT, read_csv, reviews_of, snapshot


@pytest.fixture(scope="module")
def finder(hub):
    return TaggerFinder(Tagger(hub(), load_weights("shipped", "tagger")))


def opinions(finder, data, **search):
    found = finder.find(reviews_of(data), Search(**search))[0]
    spans = zip(found.mentions.spans, found.polarity, strict=True)
    return [(text[start:end], SENTIMENTS[polarity]) for (text, start, end), polarity in spans]


def test_the_shipped_weights_are_small_and_hold_their_quality(finder):
    files = list((ROOT / "addml" / "pretrained").rglob("*.safetensors"))
    assert len(files) == 4 and sum(file.stat().st_size for file in files) < 15e6
    threshold = finder.tagger.weights.settings["threshold"]
    rows = [
        row
        for domain in synthetic.read_written(FIXTURES / "unseen-sentences.txt")
        for row in evaluation.score_tagger(finder.tagger, domain)
        if row["threshold"] == threshold
    ]
    assert np.mean([row["F1"] for row in rows]) > 0.7
    assert np.mean([row["polarity"] for row in rows]) > 0.88


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Left side stopped working.", [("stopped working", "negative")]),
        ("I was overcharged.", [("overcharged", "negative")]),
        ("It doesn’t work.", [("doesn't work", "negative")]),
        ("It doesnâ€™t work.", [("doesn't work", "negative")]),
        ("The battery isn´t good.", [("battery", "negative")]),
        ("No problems with the battery.", [("battery", "positive")]),
        ("The coffee never disappoints.", [("coffee", "positive")]),
        ("It is not only loud but clear.", [("loud", "positive"), ("clear", "positive")]),
        ("I wish the cable were longer.", [("cable", "negative")]),
        (
            "battery life is great screen is terrible",
            [("battery life", "positive"), ("screen", "negative")],
        ),
        ("My old pair had bad bass. The price is fair.", [("price", "positive")]),
        ("We went there on a Monday. Nobody likes the music.", [("music", "negative")]),
    ],
)
def test_nouns_verbs_negation_and_contrast(finder, text, expected):
    assert opinions(finder, [text]) == expected


def test_a_long_sentence_with_no_stops_loses_no_opinion(finder):
    story = "and then we drove on to see my aunt who lives by the lake "
    text = (
        f"the screen is great {story * 5} the battery is awful {story * 5} the price is excellent"
    )
    assert opinions(finder, [text])[:3] == [
        ("screen", "positive"),
        ("battery", "negative"),
        ("price", "positive"),
    ]


@given(st.integers(0, 200))
def test_passages_answer_for_each_word_once(words):
    sentence = " ".join(f"w{i}" for i in range(words))
    cut = list(passages(sentence, word_places(sentence)))
    assert [word for passage in cut for word in passage.scored] == list(range(words))
    for passage in cut:
        spelled = [passage.text[start:].split()[0] for start in passage.starts]
        assert spelled == [f"w{passage.first + i}" for i in range(len(spelled))]
        assert len(spelled) <= 40 and passage.scored.stop <= passage.first + len(spelled)


def test_a_whole_span_takes_the_chances_of_its_fragments():
    sentence = "The quality of sound, not very"
    scores = np.zeros((6, 4, OUTPUTS))
    scores[..., POLARITY] = 0.1, 0.1, 0.8
    for (first, length), chance in {
        (1, 2): 0.3,
        (1, 3): 0.2,
        (3, 2): 0.1,
        (4, 1): 0.9,
        (5, 1): 0.9,
    }.items():
        scores[first, length - 1, OPINION] = chance
    (tag,) = find_tags(Scored(sentence, word_places(sentence), scores), threshold=0.5)
    assert sentence[tag.start : tag.end] == "quality of sound"
    assert tag.confidence == pytest.approx(0.6 * 8 / 9, abs=1e-3)


def test_a_column_of_pros_or_cons_decides_where_the_words_do_not(finder):
    rows = [
        {"pros": "The bed and the lift", "cons": "The bed and the lift"},
        {"pros": "The room was awful, sadly", "cons": "Well, the staff were lovely"},
    ]
    sides = [side for _, side in opinions(finder, rows, listed=["lift", "room", "staff"])]
    assert sides == ["positive", "negative", "negative", "positive"]


def test_inflections_are_one_phrase(finder):
    texts = ["It stops working.", "It stopped working.", "Mine stopped working!"]
    mentions = finder.find(reviews_of(texts), Search())[0].mentions
    assert mentions.forms == [{"stopped working": 2, "stops working": 1}]


def test_given_and_listed_phrases_are_judged_and_a_given_polarity_wins(finder):
    sentence = "The strap isn’t bad, but the lid leaks"
    rows = [{"sentence": sentence, "phrase": p, "polarity": ""} for p in ("strap", "lid", "strap")]
    rows[2]["polarity"] = "neutral"
    assert [side for _, side in opinions(finder, rows)] == ["positive", "negative", "neutral"]
    texts = ["It kept falling out.", "It never falls out.", "I bought the blue one for my son."]
    assert opinions(finder, texts, listed=["fall out", "son"]) == [
        ("falling out", "negative"),
        ("falls out", "positive"),
        ("son", "neutral"),
    ]


def test_an_edit_may_name_any_words(pretrained):
    edits = {"stopped working": "Failure", "birthday present": "Gifts"}
    result = addml.AspectModel().fit_transform(DEMO, edits=edits)
    group_of = {row["phrase"]: row["group"] for row in result.groups}
    assert group_of["stopped working"] == group_of["stops working"] == "Failure"
    assert group_of["birthday present"] == "Gifts"
    assert not any("Warning" in note for note in result.notes)


def test_past_the_budget_a_matcher_stands_in_and_says_so(finder):
    def found(budget):
        result = replace(finder, budget=budget).find(reviews_of(DEMO), Search())[0]
        mentions = result.mentions
        return set(zip(mentions.row, mentions.spans, result.polarity, strict=True)), mentions.notes

    (whole, quiet), (matched, notes) = found(0), found(200)
    assert "sample of 200" in notes[-1] and "--read-all" in notes[-1] and len(quiet) < len(notes)
    assert whole != matched and 2 * len(whole & matched) / (len(whole) + len(matched)) > 0.8


def test_read_all_lifts_the_budget(command, hub, tmp_path):
    hub()
    flags = "group", DEMO, "--out", tmp_path, "--set=tagger_budget=150", "--recipe=untrained"
    assert "sample of 150" in command(*flags)[2]
    assert b"sample of 150" in (tmp_path / "report.html").read_bytes()
    assert "sample of" not in command(*flags, "--read-all")[2]


def test_a_rerun_tags_nothing_and_writes_the_same(pretrained, command, tmp_path, monkeypatch):
    pretrained.save(tmp_path / "first")
    monkeypatch.setattr(Tagger, "score_words", lambda *_: pytest.fail("tagged again"))
    assert command("group", DEMO, "--by=product", "--out", tmp_path / "again")[0] == 0
    assert snapshot(tmp_path / "again") == snapshot(tmp_path / "first")
    assert command("apply", tmp_path / "first", DEMO, "--out", tmp_path / "applied")[0] == 0
    for name in ("mentions.csv", "recurring-issues.csv"):
        assert read_csv(tmp_path / "applied" / name) == read_csv(tmp_path / "first" / name)


def test_reviews_in_another_language_are_named_or_refused(finder):
    spanish = "La batería dura muy poco y la pantalla es pequeña."
    found = finder.find(reviews_of(["The lens is great.", "The zoom is poor.", spanish]), Search())[
        0
    ]
    assert "1 review(s) do not look English" in found.mentions.notes[-1]
    with pytest.raises(addml.InputError, match="do not look English"):
        finder.find(reviews_of([spanish]), Search())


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
