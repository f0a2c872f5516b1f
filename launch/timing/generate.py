"""Synthetic inputs of any size."""

import csv
import random
from collections.abc import Iterable, Iterator
from importlib import resources
from pathlib import Path

from addml.corpus.reviews import read_sentences

_SYLLABLES = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aiou"]
_OPINIONS = "great poor excellent weak sturdy flimsy lovely awful".split()


def invented(number: int) -> str:
    """A different made-up noun for each number."""
    word = "x"
    while number or len(word) < 5:
        number, digit = divmod(number, len(_SYLLABLES))
        word = _SYLLABLES[digit] + word
    return word


def _write(path: Path, header: list[str], rows: Iterable[list[object]]) -> Path:
    if not path.exists():
        draft = path.with_suffix(".draft")
        with draft.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerow(header)
            csv.writer(file).writerows(rows)
        draft.replace(path)
    return path


def reviews(folder: Path, count: int, sentences: int = 4) -> Path:
    """Reviews of so many sentences. Few are alike, and the vocabulary grows with their number."""
    with resources.as_file(resources.files("addml") / "synthetic-reviews.csv") as sample:
        stock = [sentence.rstrip(".") for sentence in read_sentences(sample)]
    draw = random.Random(0)

    def sentence(review: int, number: int) -> str:
        noun = invented(int((review + 50) ** draw.random()))
        if number % 4 == 3:
            return f"The {noun} is {draw.choice(_OPINIONS)} on order {review}."
        return f"{draw.choice(stock)} with the {noun} after {draw.randrange(999)} days."

    def rows() -> Iterator[list[object]]:
        for i in range(count):
            text = " ".join(sentence(i, i * sentences + n) for n in range(sentences))
            yield [i, draw.randint(1, 5), text]

    return _write(folder / f"reviews-{count}x{sentences}.csv", ["id", "rating", "text"], rows())


def mentions(folder: Path, phrases: int) -> Path:
    """Two mentions of each of this many distinct phrases."""
    kinds = "battery screen lens price menu strap delivery warranty speaker cable".split()
    names = (f"{invented(i // len(kinds))} {kinds[i % len(kinds)]}" for i in range(phrases))
    forms = "I think the {} is good.", "Sadly the {} was poor from the start."
    rows: Iterable[list[object]] = ([form.format(name), name] for name in names for form in forms)
    return _write(folder / f"mentions-{phrases}.csv", ["sentence", "phrase"], rows)
