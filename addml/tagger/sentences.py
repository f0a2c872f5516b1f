"""The reviews as distinct sentences, so that each is tagged once."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from addml.corpus.questions import leaning_sentences
from addml.corpus.reviews import Reviews
from addml.corpus.sentences import plain_text
from addml.corpus.sources import Piece
from addml.opinions.language import are_english
from addml.progress import track
from addml.tagger.words import repair

_ROWS_AT_ONCE = 5000


@dataclass(frozen=True)
class Corpus:
    texts: list[str]  # [rows] cleaned
    sentences: list[str]  # distinct
    sentence: np.ndarray  # [uses] a position in `sentences`, in the input's order
    row: np.ndarray  # [uses] the review that it stands in
    leaning: np.ndarray  # [uses] the sentiment that its question asks for, or NOT_GIVEN
    foreign: list[int]  # the rows that were left out for their language
    unread: np.ndarray  # the rows that a budget left out

    def within(self, budget: int, seed: int) -> tuple["Corpus", list[str]]:
        """A random sample of whole reviews with at most `budget` distinct sentences, and a note."""
        if not budget or len(self.sentences) <= budget:
            return self, []
        turn = np.random.default_rng(seed).permutation(len(self.texts))  # of each row
        first_needed = np.full(len(self.sentences), len(turn))
        np.minimum.at(first_needed, self.sentence, turn[self.row])
        is_read = turn < max(np.sort(first_needed)[budget], first_needed.min() + 1)
        uses = is_read[self.row]
        kept, sentence = np.unique(self.sentence[uses], return_inverse=True)
        sample = replace(
            self,
            sentences=[self.sentences[number] for number in kept],
            sentence=sentence,
            row=self.row[uses],
            leaning=self.leaning[uses],
            unread=np.flatnonzero(~is_read),
        )
        note = (
            f"A random sample of {is_read.sum():,} of the {len(turn):,} reviews was read, and the "
            "others are in no count or share. --read-all reads them all."
        )
        return sample, [note]

    def spread(self, sentence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For items sorted by their sentence: each one again for every use, and that use."""
        counts = np.bincount(sentence, minlength=len(self.sentences))
        firsts, each = (np.cumsum(counts) - counts)[self.sentence], counts[self.sentence]
        within = np.arange(each.sum()) - np.repeat(np.cumsum(each) - each, each)
        return np.repeat(firsts, each) + within, np.repeat(np.arange(len(each)), each)


def split_reviews(reviews: Reviews, english_only: bool) -> Corpus:
    numbers: dict[str, int] = {}
    cleaned, foreign = [], []
    sentence, row, leaning = array("i"), array("i"), array("b")
    rows = _repaired(reviews, english_only)
    for number, (text, pieces, is_foreign) in enumerate(
        track(rows, "Splitting sentences, reviews", len(reviews.rows.ids))
    ):
        cleaned.append(text)
        if reviews.rows.uncounted[number]:
            continue
        if is_foreign:
            foreign.append(number)
            continue
        for piece in pieces:
            for part, asked in leaning_sentences(*piece):
                sentence.append(numbers.setdefault(part, len(numbers)))
                row.append(number)
                leaning.append(asked)
    uses = np.array(sentence, np.int32), np.array(row, np.int32), np.array(leaning, np.int8)
    return Corpus(cleaned, list(numbers), *uses, foreign, np.zeros(0, int))


def _repaired(reviews: Reviews, english_only: bool) -> Iterator[tuple[str, list[Piece], bool]]:
    """Each row's plain text, its pieces, and whether its language leaves it out."""
    rows = ([Piece(repair(text), asked) for text, asked in pieces] for pieces in reviews.pieces())
    while block := list(islice(rows, _ROWS_AT_ONCE)):
        texts = [plain_text("\n".join(piece.text for piece in pieces)) for pieces in block]
        is_foreign = ~are_english(texts) if english_only else np.zeros(len(texts), bool)
        yield from zip(texts, block, is_foreign.tolist(), strict=True)
