import numpy as np
import pytest

from addml.encoder import Encoder, load_encoder
from addml.encoder.hub import locate
from addml.recipes.windows.features import featurise
from addml.recipes.windows.windows import sample, window
from tests.helpers import DEMO, read


@pytest.mark.parametrize("padding", ["word ", "字", "x", "1,"])
def test_a_mention_deep_in_a_long_text_is_read(tiny, padding):
    before = padding * 3000 + " "
    cut = window(before + "lens " + before, len(before), len(before) + 4, 16)
    features = featurise(Encoder(locate(tiny)), ["lens"], [cut], np.zeros(1, int))
    assert [features.words[0][i] for i in np.flatnonzero(features.arrays.in_span[0])] == ["lens"]


def test_the_sample_is_bounded_seeded_and_covers_every_phrase():
    mentions = read(DEMO)
    first, again, other = (sample(mentions, 3, 1000, seed).tolist() for seed in (0, 0, 1))
    assert first == again != other
    assert set(np.bincount(mentions.phrase[first])) <= {1, 2, 3}
    taken = np.bincount(mentions.phrase[sample(mentions, 50, 40, 0)])
    assert taken.tolist() == [2] * 20 + [1] * (len(mentions.phrases) - 20)


def test_the_spelling_view_never_changes(tiny):
    """Saved models hold weights for these very positions."""
    cut = window("a lens", 2, 6, 16)
    (spelling,) = featurise(load_encoder(tiny), ["lens"], [cut], np.zeros(1, int)).arrays.spelling
    assert {int(i): round(float(spelling[i]), 2) for i in np.flatnonzero(spelling)} == {
        56: -0.58,
        142: -0.58,
        235: -0.58,
    }
