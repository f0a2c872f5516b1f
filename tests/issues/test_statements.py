"""The words of a label, and the clusters beneath it. Nothing here needs the tagger."""

import numpy as np
import pytest

from addml.issues.statements import judgement, wordings
from addml.report.evidence import shortened
from addml.report.statistics import steadied
from addml.topics.covering import merge_twins
from addml.vectors import unit


def span(sentence, phrase):
    return sentence, sentence.index(phrase), sentence.index(phrase) + len(phrase)


@pytest.mark.parametrize(
    ("sentence", "phrase", "shortest"),
    [
        ("The battery drains fast.", "battery", "The battery drains fast"),
        ("Sadly, the cable isn't very long!", "cable", "the cable isn't very long"),
        ("Nice colour but the lid leaks and I regret it", "lid", "the lid leaks"),
        ("It cost 1,200.50 more than the quote.", "cost", "It cost 1,200.50 more than the quote"),
    ],
)
def test_a_wording_is_a_whole_clause(sentence, phrase, shortest):
    assert next(wordings(*span(sentence, phrase)))[0] == shortest


@pytest.mark.parametrize(
    ("sentence", "phrase", "vague"),
    [
        ("Poor quality", "quality", True),
        ("Awful seats, and no legroom", "seats", True),
        ("The sound is not good at all", "sound", True),
        ("Awful seats, and no legroom", "legroom", False),
        ("The seats are horribly narrow", "seats", False),
        ("Terrible smell of smoke in the room", "smell", False),
    ],
)
def test_a_judgement_that_names_no_fault_is_vague(sentence, phrase, vague):
    assert judgement(*span(sentence, phrase)).is_vague == vague


def test_near_twins_are_one_cluster():
    random, axes = np.random.default_rng(0), np.eye(40)
    centres = unit(np.array([axes[0], axes[0] + 0.4 * axes[1], axes[2], axes[3]]))
    x = unit(np.repeat(centres, [20, 10, 8, 1], axis=0) + random.normal(0, 0.02, (39, 40)))
    labels = merge_twins(x, np.ones(39), np.repeat([0, 2, 5, 7], [20, 10, 8, 1]), alike=0.8)
    assert labels.tolist() == [0] * 30 + [1] * 8 + [2]


def test_an_unsure_effect_is_drawn_to_the_others_and_a_sure_one_stays():
    effects = np.array([[-1, 0.1], [-0.5, 0.1], [-1.5, 0.1], [-4, 4], [np.nan, np.nan]])
    middle, margin = effects.T
    result = steadied(np.column_stack([middle, middle - margin, middle + margin]))
    assert result[:3] == pytest.approx(middle[:3], abs=0.01)
    assert -1.5 < result[3] < result[4] < -1


def test_a_quote_is_cut_between_words():
    assert shortened("The battery drains overnight", 15) == "The battery …"
