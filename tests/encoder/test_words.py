import gzip

import numpy as np
import pytest

from addml import InputError
from addml.encoder.glove import cooccurrences, glove_loss, train_glove
from addml.encoder.vector_files import read_vectors, write_vectors
from addml.vectors import unit

WORDS = {"Lens": [9, 9], "lens": [1, 2], "Café": [3, -4.5], "other": [5, 6]}
LINES = "".join(f"{word} {a} {b}\n" for word, (a, b) in WORDS.items())
BINARY = [
    word.encode() + b" " + np.array(vector, "<f4").tobytes() for word, vector in WORDS.items()
]
FILES = {
    "glove": (LINES + ". . . 7 8\n").encode(),
    "fasttext": ("4 2\n" + LINES).replace("\n", " \r\n").encode("utf-8-sig"),
    "binary": b"4 2\n" + b"\n".join(BINARY) + b"\n",
    "binary without line ends, packed": gzip.compress(b"4 2\n" + b"".join(BINARY)),
}


@pytest.mark.parametrize("kind", FILES)
def test_only_the_wanted_words_are_kept(kind, tmp_path):
    (tmp_path / "v").write_bytes(FILES[kind])
    vectors = read_vectors(tmp_path / "v", {"lens", "café", "absent"})
    assert {word: v.tolist() for word, v in vectors.items()} == {"lens": [1, 2], "café": [3, -4.5]}


@pytest.mark.parametrize(
    "content",
    [LINES[:-4].encode(), FILES["binary"][:-5], b"5 2\n" + LINES.encode(), b"lens nan 1", b"x"],
)
def test_damaged_files(content, tmp_path):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(InputError, match="cut short"):
        read_vectors(tmp_path / "v", {"lens"})


def test_written_vectors_read_back(tmp_path):
    write_vectors(tmp_path / "v", ["a", "é"], np.array([[0.5, 1], [2, -3]]))
    assert read_vectors(tmp_path / "v", {"é"})["é"].tolist() == [2, -3]


def test_cooccurrences_fade_with_distance_and_stay_in_their_sentence():
    counts = cooccurrences([[0, 1, 2], [2, 0]], 3).toarray()
    assert counts.tolist() == [[0, 1, 1.5], [1, 0, 1], [1.5, 1, 0]]


def test_the_loss_by_hand():
    params = np.random.default_rng(0).normal(size=(2, 3, 4)).astype(np.float32)
    error = params[0, 1, :3] @ params[1, 2, :3] + params[0, 1, 3] + params[1, 2, 3] - np.log(20)
    loss = glove_loss(params, np.array([1, 1]), np.array([2, 2]), np.array([20.0, 0.0]))
    assert loss.tolist() == pytest.approx([0.2**0.75 * error**2, 0], rel=1e-5)


def test_words_with_the_same_company_end_up_near():
    random = np.random.default_rng(0)
    corpus = [(random.integers(5, size=6) + 5 * (i % 2)).tolist() for i in range(400)]
    x = train_glove(corpus, 10, 8)
    cosines = (x := unit(x - x.mean(axis=0))) @ x.T
    assert cosines[:5, :5].min() > cosines[:5, 5:].max()
