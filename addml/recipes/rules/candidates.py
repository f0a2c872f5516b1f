"""Stretches of a review that may be aspect phrases, with signs that they are being judged."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from addml.corpus.sentences import plain_text, split_sentences
from addml.opinions import parts_of_speech
from addml.opinions.listed import PhraseList

JUDGED = 1  # "the X is great", "love the X"
PRAISED = 2  # "great X", "great for the X"
OPENS_WITH_ADJECTIVE = 4  # "front desk", but also "other room"
_FOREIGN = -1  # in place of the signs, on the one row of a review that is not English

_RUN = re.compile(r"J?N+")
_PREDICATE = re.compile(r"R?[BL]R{0,3}[OJ]")
_IDIOM = re.compile(r"\b(?:value for money|(?:ease|quality|speed) of [a-z]+)\b", re.IGNORECASE)
_MOST_WORDS = 4


@dataclass(frozen=True)
class Found:
    """What one batch of reviews holds."""

    reviews: list[str]  # their plain text
    sentences: list[str]  # those with a candidate
    texts: list[str]  # the distinct candidates, as written
    spans: np.ndarray  # [candidates, 5]: review, sentence, start, text, signs
    foreign: list[int]  # the reviews that are not English


def noun_runs(sentence: str, pieces: list[str]) -> Iterator[tuple[int, int, int]]:
    """The start, end and signs of each run of nouns. `pieces` are gaps and tokens in turn."""
    tokens, bounds = pieces[1::2], list(accumulate(map(len, pieces)))
    tags = parts_of_speech.tag(tokens)
    if "NPN" in tags and (idioms := [idiom.span() for idiom in _IDIOM.finditer(sentence)]):
        inside = [any(a <= start < b for a, b in idioms) for start in bounds[:-1:2]]
        tags = "".join("N" if within else tag for tag, within in zip(tags, inside, strict=True))
    for run in _RUN.finditer(tags):
        last, first = run.end(), max(run.start(), run.end() - _MOST_WORDS)
        if last - first > 1 and tokens[first].lower() == "quality" and tags[first + 1] == "N":
            first += tokens[first + 1].lower() not in ("of", "control")  # "a quality product"
        before = tags[max(first - 2, 0) : first]
        # In "the sound of the radio is good", it is not the radio that is judged.
        judged = bool(_PREDICATE.match(tags, last)) and "P" not in before
        signs = JUDGED * (judged or before == "KD") + PRAISED * tags.endswith(
            ("O", "OPD"), 0, first
        )
        start, end = bounds[2 * first], bounds[2 * last - 1]
        if end - start < 100:
            yield start, end, signs + OPENS_WITH_ADJECTIVE * (tags[first] == "J")


def scan(reviews: Sequence[str], listed: PhraseList | None) -> np.ndarray:
    """Find the listed phrases in a batch of reviews or, with no list, their runs of nouns.

    Returns:
        [candidates, 6] the review, the sentence's start and end in the review's plain text, the
        candidate's start and end in that sentence, and its signs.
    """
    rows = []
    for review, text in enumerate(reviews):
        parts = split_sentences(text)
        if listed is not None:
            places = [[(a, b, 0) for a, b in listed.find(part)] for part in parts]
        else:
            pieces = [parts_of_speech.TOKEN.split(part) for part in parts]
            if not parts_of_speech.is_english(
                [token for part in pieces[:5] for token in part[1::2]]
            ):
                rows.append((review, 0, 0, 0, 0, _FOREIGN))
                continue
            places = [list(noun_runs(*pair)) for pair in zip(parts, pieces, strict=True)]
        plain, last = plain_text(text), 0
        for sentence, found in zip(parts, places, strict=True):
            last = (first := plain.index(sentence, last)) + len(sentence)
            rows += [(review, first, last, *place) for place in found]
    return np.array(rows, np.int32).reshape(-1, 6)


def spell_out(reviews: Sequence[str], places: np.ndarray) -> Found:
    """The sentences and the candidates at the places that `scan` gave."""
    foreign = places[:, 5] == _FOREIGN
    review, _, _, start, end, signs = (kept := places[~foreign]).T
    opens = np.diff(kept[:, :2], axis=0, prepend=-1).any(axis=1)
    plain, sentence = [plain_text(text) for text in reviews], np.cumsum(opens) - 1
    sentences = [plain[i][first:last] for i, first, last in kept[opens, :3].tolist()]
    texts: dict[str, int] = {}
    stretches = zip(sentence.tolist(), start.tolist(), end.tolist(), strict=True)
    text = [texts.setdefault(sentences[i][a:b], len(texts)) for i, a, b in stretches]
    spans = np.column_stack([review, sentence, start, text, signs]).astype(np.int32)
    return Found(plain, sentences, list(texts), spans, places[foreign, 0].tolist())
