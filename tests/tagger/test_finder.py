"""The shipped tagger, on synthetic sentences that it was not trained on."""

from collections import Counter

import numpy as np
import pytest

import addml
from addml.corpus.ratings import SENTIMENTS
from addml.encoder import Encoder
from addml.encoder.forward import EncoderOnDevices
from addml.opinions.records import Search
from addml.research.held_out import score_tagger
from addml.tagger.finder import TaggerFinder
from addml.tagger.reading import Tagger
from addml.tagger.sentences import split_reviews
from addml.tagger.weights import load_weights
from addml.vectors import unit
from tests.helpers import DEMO, ROOT, read_csv, reviews_of, snapshot, unseen_domains


@pytest.fixture(scope="module")
def tagger(hub):
    return Tagger(hub(), load_weights("shipped"), "auto")


def find(tagger, data, **search):
    return TaggerFinder(reviews_of(data), tagger).find(Search(**search))


def opinions(tagger, data, **search):
    found = find(tagger, data, **search)
    spans = zip(found.mentions.spans, found.polarity, strict=True)
    return [(text[start:end], SENTIMENTS[polarity]) for (text, start, end), polarity in spans]


@pytest.fixture(scope="module")
def scores(tagger):
    rows = [score_tagger(tagger, domain) for domain in unseen_domains()]
    return {name: np.mean([row[name] for row in rows]) for name in rows[0]}


def test_the_shipped_weights_are_small_and_hold_their_quality(scores):
    files = list((ROOT / "addml").rglob("*.safetensors"))
    assert len(files) == 2 and sum(file.stat().st_size for file in files) < 35e6
    assert scores["spans"] > 0.7 and scores["polarity"] > 0.88


def test_its_vectors_lie_nearer_to_their_topics_name_than_the_plain_encoders(scores, hub):
    plain, shares = Encoder(hub(), precision="auto"), []
    for domain in unseen_domains():
        pairs = [(s.text[slice(*x.phrase)], x.topic) for s in domain.sentences for x in s.labels]
        phrases, topics = (unit(plain.embed(texts)) for texts in zip(*pairs, strict=True))
        nearest = (phrases @ topics.T).argmax(axis=1)
        shares.append(np.mean([pairs[i][1] == x[1] for i, x in zip(nearest, pairs, strict=True)]))
    assert scores["names"] > max(np.mean(shares), 0.85)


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
        ("I wish the cable were longer.", [("cable", "negative")]),
        (
            "battery life is great screen is terrible",
            [("battery life", "positive"), ("screen", "negative")],
        ),
        ("My old pair had bad bass. The price is good.", [("price", "positive")]),
        ("We went there on a Monday. Nobody likes the music.", [("music", "negative")]),
    ],
)
def test_nouns_verbs_negation_and_contrast(tagger, text, expected):
    assert opinions(tagger, [text]) == expected


def test_not_only_denies_nothing(tagger):
    assert {side for _, side in opinions(tagger, ["It is not only loud but clear."])} == {
        "positive"
    }


def test_a_long_sentence_with_no_stops_loses_no_opinion(tagger):
    story = "and then we drove on to see my aunt who lives by the lake "
    text = (
        f"the screen is great {story * 5} the battery is awful {story * 5} the price is excellent"
    )
    assert opinions(tagger, [text])[:3] == [
        ("screen", "positive"),
        ("battery", "negative"),
        ("price", "positive"),
    ]


def test_a_column_of_pros_or_cons_decides_where_the_words_do_not(tagger):
    rows = [
        {"pros": "The bed and the lift", "cons": "The bed and the lift"},
        {"pros": "The room was awful, sadly", "cons": "Well, the staff were lovely"},
    ]
    sides = [side for _, side in opinions(tagger, rows, listed=["lift", "room", "staff"])]
    assert sides == ["positive", "negative", "negative", "positive"]


def test_inflections_are_one_phrase(tagger):
    texts = ["It stops working.", "It stopped working.", "Mine stopped working!"]
    mentions = find(tagger, texts).mentions
    assert mentions.forms == [{"stopped working": 2, "stops working": 1}]


def test_given_and_listed_phrases_are_judged_and_a_given_polarity_wins(tagger):
    sentence = "The strap isn’t bad, but the lid leaks"
    rows = [{"sentence": sentence, "phrase": p, "polarity": ""} for p in ("strap", "lid", "strap")]
    rows[2]["polarity"] = "neutral"
    assert [side for _, side in opinions(tagger, rows)] == ["positive", "negative", "neutral"]
    texts = ["It kept falling out.", "It never falls out.", "I bought the blue one for my son."]
    assert opinions(tagger, texts, listed=["fall out", "son"]) == [
        ("falling out", "negative"),
        ("falls out", "positive"),
        ("son", "neutral"),
    ]


def test_an_edit_may_name_any_words(fitted):
    edits = {"stopped working": "Failure", "birthday present": "Gifts"}
    result = addml.AspectModel().fit_transform(DEMO, edits=edits)
    group_of = {row["phrase"]: row["group"] for row in result.groups}
    assert group_of["stopped working"] == group_of["stops working"] == "Failure"
    assert group_of["birthday present"] == "Gifts"
    assert not any("Warning" in note for note in result.notes)


def test_a_wish_is_a_complaint_and_the_last_columns_say_so(fitted, tmp_path):
    wishes = ["I wish the cable were longer.", "Please add a dark mode.", "Cleaner toilets please"]
    others = ["The battery is awful.", "The screen is great."]
    fitted.transform([{"text": x, "shop": "A"} for x in wishes + others]).save(tmp_path)
    rows = read_csv(tmp_path / "mentions.csv")
    assert list(rows[0])[-4:] == ["shop", "issue", "wish", "confidence"]
    assert {(row["sentence"], row["sentiment"], row["wish"]) for row in rows} == {
        *((text, "negative", "1") for text in wishes),
        (others[0], "negative", "0"),
        (others[1], "positive", "0"),
    }
    confidences = [row["confidence"] for row in fitted.mentions_]
    assert 0 < min(confidences) < 0.7 < max(confidences) <= 1


def test_a_budget_reads_whole_reviews_and_the_others_are_in_no_share(
    fitted, reviews, command, tmp_path
):
    flags = "group", DEMO, "--out", tmp_path, "--set=tagger_budget=150", "--by=product"
    assert "--read-all reads them all" in command(*flags)[2]
    assert b"random sample of" in (tmp_path / "report.html").read_bytes()
    rows = read_csv(tmp_path / "by-review.csv")
    assert [(r["review"], r["segment"]) for r in rows] == [(r["id"], r["product"]) for r in reviews]
    assert {row["counted"] for row in rows} == {"", "not read"}
    assert not any(row["mentioned"] for row in rows if row["counted"])
    read = {row["review"] for row in rows if not row["counted"]}
    sentences = split_reviews(reviews_of([r for r in reviews if r["id"] in read]), True).sentences
    assert 140 < len(sentences) <= 150

    def places(mentions):
        return {(m["review"], m["sentence"], int(m["start"]), m["sentiment"]) for m in mentions}

    found = places(read_csv(tmp_path / "mentions.csv"))
    whole = places(m for m in fitted.mentions_ if m["review"] in read)
    assert {review for review, *_ in found} <= read
    assert len(found ^ whole) <= 0.02 * len(whole)  # rounding differs from one batch to another
    for row in read_csv(tmp_path / "by-topic.csv"):
        assert float(row["reviews_share"]) == round(int(row["reviews"]) / len(read), 4)

    assert "sample of" not in command(*flags, "--read-all")[2]
    assert {row["counted"] for row in read_csv(tmp_path / "by-review.csv")} == {""}


@pytest.mark.parametrize("is_marked", [False, True])
def test_nothing_is_trained_and_each_distinct_sentence_passes_the_encoder_once(
    is_marked, fitted, reviews, monkeypatch
):
    marked = [{name: m[name] for name in ("sentence", "phrase")} for m in fitted.mentions_[:99]]
    data, passes, read_block = marked if is_marked else reviews[:40], Counter(), Tagger.read_block

    def counted(self, sentences, places):
        passes.update(sentences)
        return read_block(self, sentences, places)

    monkeypatch.setenv("ADDML_CACHE_MB", "0")
    monkeypatch.setattr(Tagger, "read_block", counted)
    monkeypatch.setattr(EncoderOnDevices, "run", lambda *_, **__: pytest.fail("encoded besides"))
    monkeypatch.setattr("addml.metric.train", lambda *_, **__: pytest.fail("trained"))
    edits = {row["phrase"]: "AB"[i % 2] for i, row in enumerate(marked[:30])}
    edits = {phrase.lower(): group for phrase, group in edits.items()}
    result = addml.AspectModel().fit_transform(data * 2, edits=edits)
    assert {"A", "B"} <= {row["group"] for row in result.groups}
    assert {passes[row["sentence"]] for row in result.mentions} == {1}


def test_another_seed_gives_the_same(fitted):
    again = addml.AspectModel(seed=7).fit_transform(DEMO, by="product")
    assert again.mentions == fitted.mentions_ and again.by_topic == fitted.result_.by_topic


def test_a_rerun_tags_nothing_and_writes_the_same(fitted, command, tmp_path, monkeypatch):
    fitted.save(tmp_path / "first")
    monkeypatch.setattr(Tagger, "read_block", lambda *_: pytest.fail("tagged again"))
    assert command("group", DEMO, "--by=product", "--out", tmp_path / "again")[0] == 0
    assert snapshot(tmp_path / "again") == snapshot(tmp_path / "first")
    assert command("apply", tmp_path / "first", DEMO, "--out", tmp_path / "applied")[0] == 0
    for name in ("mentions.csv", "recurring-issues.csv"):
        first, applied = (read_csv(tmp_path / run / name) for run in ("first", "applied"))
        assert [{column: row[column] for column in first[0]} for row in applied] == first
    assert {row["change"] for row in read_csv(tmp_path / "applied" / "by-topic.csv")} == {""}


def test_reviews_in_another_language_are_named_or_refused(tagger):
    spanish = "La batería dura muy poco y la pantalla es pequeña."
    found = find(tagger, ["The lens is great.", "The zoom is poor.", spanish])
    assert "1 review(s) do not look English" in found.mentions.notes[-1]
    with pytest.raises(addml.InputError, match="do not look English"):
        find(tagger, [spanish])
