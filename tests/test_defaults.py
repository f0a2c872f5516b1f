"""What must be right and safe with no flag. Every text, address and number here is synthetic."""

import os
import random

import pandas as pd
import pytest

import addml
from addml.corpus.masking import mask
from tests.helpers import DEMO, python, read_csv, reviews_of, write_csv

LONG = "The battery gave up after just three weeks of use."
SPANISH = "Compré esta tostadora para mi madre y quema el pan incluso en el nivel más bajo."


@pytest.fixture
def plain(tiny):
    return addml.AspectModel(encoder=tiny, finder="rules")


def turned(reviews):
    return [row | {"rating": 6 - int(row["rating"])} for row in reviews]


def test_a_scale_on_which_1_is_best_gives_the_same_findings(fitted, reviews):
    model = addml.AspectModel().fit(turned(reviews), by="product")
    assert model.result_.by_topic == fitted.result_.by_topic
    assert any("the scale was turned over" in note for note in model.result_.notes)
    assert model.transform([{"text": LONG, "rating": 5}]).by_review[0]["rating"] == 1
    told = fitted.transform(turned(reviews), best_rating="high")
    assert [row["rating"] for row in told.by_review] == [row["rating"] for row in turned(reviews)]


def test_the_rules_learn_the_same_from_a_turned_scale(plain, by_rules, reviews):
    assert plain.fit_transform(turned(reviews), by="product").by_topic == by_rules.result_.by_topic


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Rating (1 = best)", [1, 4], [5, 2]),
        ("Rating (1 = worst, 5 = best)", [1, 4], [1, 4]),
        ("Rating (1-5: poor to excellent)", [1, 4], [1, 4]),
        ("Rating (Poor = 1, Excellent = 5)", [1, 4], [1, 4]),
        ("Rating (1-5) best to worst", [1, 4], [5, 2]),
        ("Rating", ["1 - Excellent", "4 - Poor"], [5, 2]),
        ("Rating", ["Very dissatisfied (1)", "Satisfied (4)"], [1, 4]),
    ],
)
def test_labels_tell_which_end_is_best(header, cells, expected):
    assert (
        reviews_of({"text": [LONG, "Fine lens."], header: cells}).rows.ratings.tolist() == expected
    )


@pytest.mark.parametrize("model", ["fitted", "by_rules"])
def test_rows_that_are_empty_unread_or_repeated_change_no_figure(model, request, reviews):
    model = request.getfixturevalue(model)
    extra = (
        [{"text": f"{SPANISH} {n}"} for n in range(40)] + [{"text": "N/A"}] * 30 + reviews[50:150]
    )
    result = model.transform(
        reviews + [reviews[0] | {"id": f"x{n}"} | x for n, x in enumerate(extra)]
    )
    assert result.by_topic == model.transform(reviews).by_topic
    reasons = [row["counted"] for row in result.by_review]
    assert reasons == [""] * 360 + ["not read"] * 40 + ["empty"] * 30 + ["repeat"] * 100
    assert "100 that repeat another, 30 that have no text, 40 that were not read" in str(result)


def uncounted(*tables):
    return list(reviews_of(list(tables) if len(tables) > 1 else tables[0]).rows.uncounted)


def test_what_is_a_repeat(tmp_path):
    assert uncounted({"text": ["Good", "Good", LONG, LONG]}) == ["", "", "", "repeat"]
    assert uncounted({"id": [1, 2, 1], "text": ["Love it"] * 3}) == ["", "", "repeat"]
    assert uncounted({"text": ["Good", "No complaints", "Did not answer"]}) == ["", "", "empty"]
    texts = [LONG, "Good", f"{LONG} Sad.", "Good", "Bad"]
    first = write_csv(tmp_path / "a.csv", [("id", "text"), *enumerate(texts[:3])])
    second = write_csv(
        tmp_path / "b.csv", [("id", "text"), *enumerate(["Fine", *texts[:3], "Bad", "Good"], 10)]
    )
    assert uncounted(first, second) == [""] * 4 + ["repeat"] * 3 + ["", ""]


def test_a_real_exports_exact_repeats_count_once(shared):
    reasons = uncounted(path := shared / "exports" / "speaker.tsv")
    is_copy = pd.read_csv(path, sep="\t").duplicated()
    assert is_copy.sum() == 715 and is_copy[[x == "repeat" for x in reasons]].all()
    assert is_copy[[not reason for reason in reasons]].sum() < 30  # "Love it", twice in one day


@pytest.mark.parametrize(
    "secret",
    [
        "kim.o'neil+x@mail.example.org",
        "+44 20 7946 0123",
        "020 7946 0123",
        "07700 900123",
        "(202) 555-0143",
        "030/12345678",
        "415–555–2671",
        "020 7946 0123 24",
        "4111\xa01111  1111 1111",
        "98765 43210",
        "4111 1111 1111 1111",
        "4111111111111111",
        "3782-822463-10005",
    ],
)
def test_addresses_and_numbers_are_masked(secret):
    masked = mask(f"Use {secret}, thanks.")
    assert masked in {f"Use [{kind}], thanks." for kind in ("email", "phone", "card")}
    assert len(mask(secret, same_length=True)) == len(secret)


@pytest.mark.parametrize(
    "text",
    [
        "On 12.03.2024 10:30",
        "2024-03-12 1030",
        "$1,299,000.00",
        "v10.2.1234",
        "5@2.50",
        "2019 2020 2021 2022",
        "sizes 36 38 40 42 44",
        "1.299.000.000",
        "order #1234567890",
    ],
)
def test_other_numbers_stay(text):
    assert mask(text) == text


def test_nothing_that_is_passed_on_holds_an_address_or_a_number(hub, reviews, command, tmp_path):
    hub()
    said = "Support is awful, write to kim@example.org or call +44 20 7946 0123."
    rows = [
        x | {"id": f"p{n}@example.org", "text": f"{x['text']} {said}"}
        for n, x in enumerate(reviews[:40])
    ]
    result = addml.AspectModel().fit_transform(
        rows, edits=[{"sentence": said, "group": "Help"}], by="id"
    )
    result.save(tmp_path)
    texts = [
        (tmp_path / x).read_text("utf-8")
        for x in ("report.html", "model/model.json", "recurring-issues.csv")
    ]
    texts += [addml.ask(tmp_path), addml.ask(tmp_path, read=99), str(result)]
    assert not any("@example.org" in text or "7946 0" in text for text in texts)
    assert {m["group"] for m in result.mentions if "[email]" in m["sentence"]} == {"Help"}


def test_a_report_without_quotes_has_the_counts_and_no_sentence(hub, command, fitted, tmp_path):
    assert command("group", DEMO, "--out", tmp_path, "--no-quotes", "--by=product")[0] == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    sentences = {m["sentence"].strip(".") for m in fitted.mentions_}
    assert not [text for text in sentences if text.count(" ") > 3 and text in page]
    counts = [int(row["criticising"]) for row in read_csv(tmp_path / "by-topic.csv")]
    assert counts == [row["criticising"] for row in fitted.result_.by_topic]


def test_new_themes_and_their_heading_are_tested_against_nothing(fitted, reviews):
    soups = [{"text": f"The {x} soup was too salty."} for x in ("tomato", "onion", "fish")] * 30
    result = fitted.transform(reviews + soups)
    new = [
        x
        for x in result.by_topic
        if "new themes" in (x["topic"], x["parent"]) or x["topic"] in result.new_themes
    ]
    assert new and not any(row["change"] for row in new)


def test_a_question_that_is_sent_to_a_file_keeps_its_script(plain, tmp_path):
    plain.fit([{"sentence": "Экран слишком тусклый", "phrase": "Экран"}]).save(tmp_path)
    done = python("-m", "addml", "ask", tmp_path, PYTHONIOENCODING="cp1252")
    assert "экран" in done.stdout


def test_the_command_leaves_a_gpus_memory_until_it_is_needed(command, saved, monkeypatch):
    monkeypatch.delenv("XLA_PYTHON_CLIENT_PREALLOCATE", raising=False)
    command("ask", saved)
    assert os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] == "false"


def test_every_word_of_a_sentence_of_many_tokens_is_read(tiny):
    from addml.encoder import load_encoder
    from addml.tagger.tokens import tokenize

    draws = random.Random(0)
    sentence = " ".join("".join(draws.choices("qxzjk", k=9)) for _ in range(60))
    (tokens,) = tokenize([sentence], load_encoder(tiny)).of_words
    assert len(tokens) == 60 and (tokens >= 0).all()
