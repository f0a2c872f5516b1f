import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from addml.tagger.decoding import Scored, find_tags, one_for_neighbours, with_subjects
from addml.tagger.outputs import OPINION, OUTPUTS, POLARITY
from addml.tagger.tags import tag_table
from addml.tagger.words import passages, word_places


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


@pytest.mark.parametrize(
    ("sentence", "chances", "phrases"),
    [
        ("电池好", [0.9, 0.8, 0], ["电池"]),
        ("fair price", [0.3, 0.9], ["price"]),
        ("food service", [0.8, 0.9], ["food", "service"]),
        ("food, service", [0.3, 0.9], ["food", "service"]),
    ],
)
def test_neighbours_are_one_opinion_unless_both_are_sure(sentence, chances, phrases):
    scores = np.zeros((len(chances), 4, OUTPUTS))
    scores[..., POLARITY], scores[:, 0, OPINION] = (0, 0, 1), chances
    tags = find_tags(Scored(sentence, word_places(sentence), scores), threshold=0.2)
    assert [sentence[x.start : x.end] for x in one_for_neighbours(sentence, tags)] == phrases


def test_a_bare_adjective_takes_in_its_noun_unless_that_is_a_phrase_already():
    sentences = ["The bed was too hard", "It was hard", "The bed was hard"]
    tags = tag_table([(0, (12, 20)), (1, (7, 11)), (2, (4, 7)), (2, (12, 16))])
    with_subjects(tags, sentences)
    phrases = [sentences[n][a:b] for n, a, b in tags[["sentence", "start", "end"]].tolist()]
    assert phrases == ["bed was too hard", "hard", "bed", "hard"]
