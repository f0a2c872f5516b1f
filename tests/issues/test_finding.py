"""Issues by the shipped tagger, from month to month. The reviews here are synthetic."""

import random

import pytest

import addml
from tests.helpers import read_csv

FARE = [
    "The final fare was higher than the quote.",
    "They charged more than the price they quoted.",
    "The fare went above the estimate.",
]
CANCELLED = [
    "The driver cancelled the ride.",
    "Drivers keep cancelling my trips.",
    "My driver cancelled on me.",
]
CRASHES = ["The app keeps crashing.", "The app crashes when I open it."]
VAGUE = ["The drivers are awful.", "Terrible drivers.", "Poor quality."]
WISH = ["Please add a dark mode.", "I wish the app had a dark mode."]
CLEAN = ["The car was very clean.", "The cars are spotless."]
SMOKE = ["The car smelled of cigarette smoke.", "The car stank of smoke."]


def rides(seed, *kinds):
    """For each kind of sentence, so many reviews, rated so high."""
    draws = random.Random(seed)
    return [
        {
            "id": draws.getrandbits(40),
            "text": sentences[i % len(sentences)],
            "rating": stars + draws.choice([0, 1]),
        }
        | {"city": "North" if sentences is CANCELLED else draws.choice(["North", "South"])}
        for sentences, count, stars in kinds
        for i in range(count)
    ]


USUAL = (CANCELLED, 45, 1), (CRASHES, 50, 3), (VAGUE, 90, 1), (WISH, 20, 4), (CLEAN, 150, 4)
USUAL += ((["I took a ride on Monday."], 50, 4),)


@pytest.fixture(scope="module")
def model(hub):
    hub()
    return addml.AspectModel().fit(rides(0, (FARE, 60, 1), *USUAL), by="city")


def issue_of(result, sentences):
    """The row of the one issue that these sentences have."""
    (label,) = {m["issue"] for m in result.mentions if m["sentence"] in sentences} - {""}
    return next(row for row in result.issues if row["issue"] == label)


def test_the_same_fault_in_other_words_is_one_issue_with_a_reviewers_label(model):
    for sentences, count in ((FARE, 60), (CANCELLED, 45), (CRASHES, 50)):
        row = issue_of(model.result_, sentences)
        assert (row["reviews"], row["sentiment"], row["wish"]) == (count, "negative", 0)
        assert f"{row['issue']}." in sentences and row["quote"] in sentences
        assert row["share_low"] < count / 465 < row["share_high"]


def test_the_costliest_leads_and_what_is_vague_counts_for_its_topic_alone(model):
    result = model.result_
    assert result.issues[:3] == [issue_of(result, each) for each in (FARE, CANCELLED, CRASHES)]
    vague = [m for m in result.mentions if m["sentence"] in VAGUE]
    assert len(vague) == 90 and all(m["group"] and not m["issue"] for m in vague)
    first = result.issues[0]
    assert f'Fix these first\n   1. "{first["issue"]}" ({first["group"]}): 60 reviews' in str(
        result
    )


def test_wishes_and_praise_have_lists_of_their_own(model):
    wish, praise = issue_of(model.result_, WISH), issue_of(model.result_, CLEAN)
    assert (wish["wish"], praise["sentiment"]) == (1, "positive")
    assert f'They ask for\n   1. "{wish["issue"]}"' in str(model.result_)
    assert f'They praise\n   1. "{praise["issue"]}"' in str(model.result_)


def test_an_issue_is_tested_by_segment(model):
    assert issue_of(model.result_, CANCELLED)["more_in"] == "North"
    assert issue_of(model.result_, FARE)["more_in"] == ""


def test_apply_follows_the_saved_issues_and_shows_a_new_one(model, tmp_path):
    model.save(tmp_path)
    later = addml.load(tmp_path).transform(rides(1, (FARE, 6, 1), *USUAL, (SMOKE, 54, 1)))
    fare, crashes = issue_of(later, FARE), issue_of(later, CRASHES)
    assert fare["issue"] == issue_of(model.result_, FARE)["issue"]
    assert (fare["change"], fare["earlier_share"]) == ("fell", round(60 / 465, 4))
    assert (crashes["change"], issue_of(later, SMOKE)["change"]) == ("", "new")
    assert f'New issues: "{issue_of(later, SMOKE)["issue"]}"' in str(later)


def test_the_tables_agree_on_every_issue(fitted, tmp_path):
    fitted.save(tmp_path)
    rows, mentions = (read_csv(tmp_path / f"{x}.csv") for x in ("recurring-issues", "mentions"))
    assert sorted(row["issue"] for row in rows) == sorted({m["issue"] for m in mentions} - {""})
    for row in rows:
        own = [m for m in mentions if m["issue"] == row["issue"]]
        assert int(row["reviews"]) == len({m["review"] for m in own})
        assert {m["sentiment"] for m in own} == {row["sentiment"]}
        assert row["quote"] in {m["sentence"] for m in own}


def test_without_a_tagger_the_same_words_make_an_issue(tiny):
    rows = [
        {"review": number, "sentence": sentence, "phrase": "lid", "polarity": "negative"}
        for number, sentence in enumerate(["Lid leaks.", "My lid leaked!", "The lid is stiff"] * 3)
    ]
    result = addml.AspectModel(encoder=tiny, finder="rules").fit_transform(rows)
    assert [(row["issue"][-5:], row["reviews"]) for row in result.issues][1] == ("stiff", 3)
    assert result.issues[0]["reviews"] == 6 and result.urgent == []
