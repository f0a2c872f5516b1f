import pytest

from addml.corpus.ratings import SENTIMENTS
from addml.encoder.encoding import Encoder
from addml.recipes.rules.sentiment import judge
from addml.recipes.rules.sentiment_training import train_sentiment
from tests.helpers import DEMO, read

CASES = [
    ("great sound but the battery died", "sound", "positive"),
    ("great sound but the battery died", "battery", "negative"),
    ("The screen is not good", "screen", "negative"),
    ("The price isn’t bad at all", "price", "positive"),
    ("I do not like the menu, the lens is lovely", "menu", "negative"),
    ("I do not like the menu, the lens is lovely", "lens", "positive"),
    ("No problems with the charger", "charger", "positive"),
]
MENTIONS = [{"sentence": sentence, "phrase": phrase} for sentence, phrase, _ in CASES]


def answers(model, rows):
    return [SENTIMENTS[label] for label in judge(model, read(rows))[0]]


def test_the_lexicon_alone_reads_clauses_and_negation():
    rows = [*MENTIONS, {"sentence": "The box holds a cable", "phrase": "cable"}]
    assert answers(train_sentiment(read(rows), None, 0), rows) == [
        *(case[2] for case in CASES),
        "neutral",
    ]


def test_a_taught_model_does_too(hub):
    assert answers(train_sentiment(read(DEMO), Encoder(hub()), 0), MENTIONS) == [
        case[2] for case in CASES
    ]


def test_ratings_teach_words_that_no_lexicon_has():
    rows = [
        {"sentence": f"the lens {word} on day {i}", "phrase": "lens", "rating": stars}
        for i in range(150)
        for word, stars in (("fogs", 1), ("zings", 5))
    ]
    assert answers(train_sentiment(read(rows), None, 0), rows[:2]) == ["negative", "positive"]


@pytest.mark.parametrize(
    ("given", "expected"), [("NEG", "negative"), ("0", "neutral"), ("", "positive")]
)
def test_a_given_polarity_wins(given, expected):
    rows = [MENTIONS[0] | {"polarity": given}]
    assert answers(train_sentiment(read(rows), None, 0), rows) == [expected]
