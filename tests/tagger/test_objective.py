from types import SimpleNamespace

import jax
import numpy as np
import pytest

from addml.research.synthetic import parse_marked
from addml.tagger.labels import Label, Sentence, run_together
from addml.tagger.network import Meaning
from addml.tagger.objective import vector_loss
from addml.tagger.outputs import OPINION, POLARITY, VERDICT, WISH
from addml.tagger.settings import TaggerSettings
from addml.tagger.targets import span_targets
from addml.tagger.words import word_places


def test_the_targets_of_a_sentence():
    sentence = run_together(
        [parse_marked("[Love it|+overall]."), parse_marked("It [won't charge|-power]!")]
    )
    assert sentence.text == "Love it It won't charge"
    values, weights = span_targets(sentence, word_places(sentence.text), exact=True)
    assert np.argwhere(values[..., OPINION]).tolist() == [[0, 1], [3, 1]]
    assert np.argwhere(values[..., VERDICT] * (weights[..., VERDICT] == 1)).tolist() == [[0, 1]]
    assert values[3, 1, POLARITY].tolist() == [1, 0, 0] and weights[..., OPINION].sum() == 14


@pytest.mark.parametrize(("sign", "value", "weight"), [("~", 1, 1), ("-", 0, 1), ("+", 0, 0)])
def test_only_a_complaint_teaches_what_a_wish_is(sign, value, weight):
    sentence = parse_marked(f"More [staff|{sign}staffing]")
    values, weights = span_targets(sentence, word_places(sentence.text), exact=True)
    assert (values[1, 0, WISH], weights[1, 0, WISH]) == (value, weight)


def test_what_a_loose_set_leaves_open_has_no_weight():
    sentence = Sentence("the lens broke", (Label((4, 8), None, "", 0),), complete=False)
    weights = span_targets(sentence, word_places(sentence.text), exact=False).weights
    assert np.argwhere(weights[..., OPINION]).tolist() == [[1, 0]]
    assert weights[1, 0, POLARITY].all() and not weights[..., [VERDICT, WISH]].any()


def test_each_loss_draws_a_topic_together_and_pairs_only_within_a_domain():
    def losses(axes, domains=(0, 0, 0, 0)):
        vectors, unknown = np.eye(4, dtype="f")[axes], np.full(4, -1)
        batch = SimpleNamespace(
            domains=np.array(domains),
            topics=np.array([0, 0, 1, 1]),
            issues=unknown,
            anchors=np.zeros((4, 3, 4)),
        )
        meaning = Meaning(vectors, vectors, None)
        settings = [TaggerSettings(loss=loss, hold=0) for loss in ("contrastive", "pair")]
        return np.array(jax.jit(lambda: [vector_loss(meaning, batch, each) for each in settings])())

    together, mixed = losses([0, 0, 1, 1]), losses([0, 1, 0, 1])
    assert (together + 1 < mixed).all() and abs(mixed[0] - mixed[1]) > 0.1
    apart = (0, 0, 1, 1)
    assert losses([0, 0, 0, 0], apart) == pytest.approx(losses([0, 0, 1, 1], apart))
