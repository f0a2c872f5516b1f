"""Stretches of a review that may be aspect phrases, with signs that they are being judged."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from addml.corpus import tagger
from addml.corpus.listed import PhraseList
from addml.corpus.sentences import split_sentences

JUDGED = 1  # "the X is great", "love the X"
PRAISED = 2  # "great X", "great for the X"
OPENS_WITH_ADJECTIVE = 4  # "front desk", but also "other room"

_RUN = re.compile(r"J?N+")
_PREDICATE = re.compile(r"R?[BL]R{0,3}[OJ]")
_IDIOM = re.compile(r"\b(?:value for money|(?:ease|quality|speed) of [a-z]+)\b", re.IGNORECASE)
_MOST_WORDS = 4


@dataclass(frozen=True)
class Found:
    """What one batch of reviews holds."""

    sentences: list[str]  # those with a candidate
    texts: list[str]  # the distinct candidates, as written
    spans: np.ndarray  # [candidates, 5]: review, sentence, start, text, signs
    foreign: list[int]  # the reviews that are not English


def noun_runs(sentence: str, pieces: list[str]) -> Iterator[tuple[int, int, int]]:
    """The start, end and signs of each run of nouns. `pieces` are gaps and tokens in turn."""
    tokens, bounds = pieces[1::2], list(accumulate(map(len, pieces)))
    tags = tagger.tag(tokens)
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


def scan(reviews: Sequence[str], listed: PhraseList | None) -> Found:
    """Find the listed phrases in a batch of reviews or, with no list, their runs of nouns."""
    sentences: list[str] = []
    texts: dict[str, int] = {}
    spans, foreign = [], []
    for review, text in enumerate(reviews):
        parts = split_sentences(text)
        if listed is not None:
            places = [[(a, b, 0) for a, b in listed.find(part)] for part in parts]
        else:
            pieces = [tagger.TOKEN.split(part) for part in parts]
            if not tagger.is_english([token for part in pieces[:5] for token in part[1::2]]):
                foreign.append(review)
                continue
            places = [list(noun_runs(*pair)) for pair in zip(parts, pieces, strict=True)]
        for sentence, found in zip(parts, places, strict=True):
            for start, end, signs in found:
                number = texts.setdefault(sentence[start:end], len(texts))
                spans.append((review, len(sentences), start, number, signs))
            if found:
                sentences.append(sentence)
    return Found(sentences, list(texts), np.array(spans, np.int32).reshape(-1, 5), foreign)
