"""What a question or a heading asks for."""

import pytest

from addml.corpus.questions import leaning_of, leaning_sentences
from addml.corpus.ratings import NEGATIVE, NOT_GIVEN, POSITIVE
from addml.corpus.sentences import split_sentences

QUESTIONS = {
    NEGATIVE: [
        "What could we do better?",
        "How can we improve?",
        "What didn't you like?",
        "What did you like least?",
        "If you could change one thing, what would you change?",
        "cons",
        "Was können wir besser machen?",
    ],
    POSITIVE: ["What did we do well?", "What did you like most?", "Pros", "liked_most"],
    NOT_GIVEN: [
        "Any other comments?",
        "Likes and dislikes",
        "Is there anything you would like to tell us?",
        "How well did we do?",
        "Comments or suggestions",
    ],
}


@pytest.mark.parametrize(
    ("question", "leaning"), [(text, side) for side, texts in QUESTIONS.items() for text in texts]
)
def test_a_question_asks_for_praise_for_complaints_or_for_either(question, leaning):
    assert leaning_of(question) == leaning


@pytest.mark.parametrize(
    "text",
    [
        "Pros: battery. Cons: price.",
        "PROS:\n- battery\nCONS:\n- price",
        "Pros\n1. battery\n\nCons\n1. price",
        "What I liked: battery\nWhat I didn't like: price",
        "+ battery\n- price",
    ],
)
def test_a_list_leans_as_its_heading_does(text):
    found = [(sentence.strip(". "), side) for sentence, side in leaning_sentences(text, NOT_GIVEN)]
    assert found == [("battery", POSITIVE), ("price", NEGATIVE)]


def test_bullets_and_a_word_like_a_heading_lean_no_way():
    for text in ("- battery\n- price", "I weighed the pros and cons. Fine overall."):
        assert {side for _, side in leaning_sentences(text, NOT_GIVEN)} == {NOT_GIVEN}


@pytest.mark.parametrize(
    "text", ["The screen res. is awful.", "Dr. Lee was rude.", "It took approx. 3 hrs. to charge."]
)
def test_an_abbreviation_ends_no_sentence(text):
    assert list(split_sentences(f"{text} We left.")) == [text, "We left."]
