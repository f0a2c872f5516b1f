"""Survey answers and urgent sentences, by the shipped tagger. All text here is synthetic."""

import pytest

import addml
from tests.helpers import read_csv

BETTER, WELL = "What could we do better?", "What did we do well?"


@pytest.fixture(scope="module")
def fit(hub):
    hub()
    return addml.AspectModel().fit_transform


def sides(result):
    """The sentiments of each sentence that has an opinion."""
    found = {}
    for mention in result.mentions:
        found.setdefault(mention["sentence"], set()).add(mention["sentiment"])
    return found


def test_an_answer_means_what_its_header_asks_unless_it_says_otherwise(fit):
    complaints = ["Cleaner toilets", "Parking", "Friendlier staff", "The food", "Faster wifi"]
    praise = "Nothing, the nurses were wonderful."
    nothing = [
        "No complaints",
        "Did not answer",
        "N/A",
        "Nothing really",
        "Can't think of anything",
    ]
    result = fit([{BETTER: answer} for answer in [*complaints, praise, *nothing]])
    assert sides(result) == {text: {"negative"} for text in complaints} | {praise: {"positive"}}


def test_a_question_may_stand_in_a_column(fit):
    answers = {WELL: ["The garden", "Nurses", "Quiet rooms"], BETTER: ["Parking", "Signs", "Food"]}
    rows = [
        {"respondent": number, "question": question, "answer": answer}
        for question, texts in answers.items()
        for number, answer in enumerate(texts)
    ]
    expected = {text: {"positive"} for text in answers[WELL]}
    assert sides(fit(rows)) == expected | {text: {"negative"} for text in answers[BETTER]}


def test_emoji_carry_sentiment(fit):
    verdicts = {"Battery 👎": "negative", "Delivery 👍": "positive", "Price 😡": "negative"}
    assert sides(fit(list(verdicts))) == {text: {side} for text, side in verdicts.items()}


URGENT = [
    "I have been having suicidal thoughts every single day.",
    "The charger caught fire and burned my hand.",
    "I have asked my solicitor to take them to court.",
]
ORDINARY = ["What a rip-off.", "This battery is killing me.", "The strap broke.", "Great sound."]


def test_urgent_sentences_are_listed_with_their_recall_and_are_never_praise(fit, tmp_path):
    result = fit([*ORDINARY, *URGENT])
    result.save(tmp_path)
    rows = read_csv(tmp_path / "urgent.csv")
    assert list(rows[0]) == ["review", "sentence", "kind", "confidence"]
    assert {(row["review"], row["sentence"]) for row in rows} == set(
        zip("567", URGENT, strict=True)
    )
    confidences = [float(row["confidence"]) for row in rows]
    assert confidences == sorted(confidences, reverse=True)
    assert not any("positive" in sides(result).get(text, ()) for text in URGENT)
    assert "Read these first: 3 sentence(s) in urgent.csv. In tests" in str(result)
