"""The thing that is reviewed: reviews point at it, as in "love this phone" or "these curtains"."""

import re

import numpy as np

from addml.corpus.spelling import fold
from addml.opinions.records import Mentions, Opinions

_POINTER = re.compile(r"(?:\b(at|in|for|on|of|to|under|within) )?\b(?:this|these) $", re.IGNORECASE)
_SAMPLE = 200_000
_PHRASE_SHARE, _GROUP_SHARE = 0.06, 0.03
_LEAST = 3


def pointed_at(mentions: Mentions) -> np.ndarray:
    """[phrases] how often each follows "this" or "these". "At this price" does not count."""
    step = len(mentions.phrase) // _SAMPLE + 1
    spans = mentions.spans.take(slice(None, None, step))
    matches = (_POINTER.search(text, max(at - 14, 0), at) for text, at, _ in spans)
    hits = [bool(match and not match[1]) for match in matches]
    return step * np.bincount(mentions.phrase[::step], hits, len(mentions.phrases))


def general_phrases(opinions: Opinions, pointed: np.ndarray) -> np.ndarray:
    """[phrases] whether each names the thing reviewed or is a bare verdict, and so is no aspect.

    Where a person marked the phrases, the thing reviewed is one aspect among the others.
    """
    mentions = opinions.mentions
    is_subject = (pointed >= _LEAST) & (pointed >= _PHRASE_SHARE * mentions.counts)
    if mentions.given or opinions.verdict is None:
        return is_subject & (not mentions.given)
    is_verdict = np.bincount(mentions.phrase, opinions.verdict) > mentions.counts / 2
    heads = [fold(phrase.split()[-1]) for phrase in mentions.phrases]
    one_word = np.array([" " not in phrase for phrase in mentions.phrases])
    subjects = {heads[i] for i in np.flatnonzero(is_subject & one_word)}
    is_a_kind = np.array([head in subjects for head in heads])  # "wireless keyboard"
    return is_verdict | is_subject | is_a_kind


def subject_group(pointed: np.ndarray, counts: np.ndarray, labels: np.ndarray) -> int | None:
    """The group that is most pointed at, if any clearly is."""
    hits = np.bincount(labels, pointed)
    share = hits / (np.bincount(labels, counts) + 10)
    best = int((share * np.sqrt(hits)).argmax())
    return best if hits[best] >= _LEAST and share[best] >= _GROUP_SHARE else None
