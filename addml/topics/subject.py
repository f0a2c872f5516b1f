"""The thing that is reviewed: reviews point at it, as in "love this phone" or "these curtains"."""

import re

import numpy as np

from addml.opinions.records import Mentions

_POINTER = re.compile(r"(?:\b(at|in|for|on|of|to) )?\b(?:this|these) $", re.IGNORECASE)
_SAMPLE = 200_000
_PHRASE_SHARE, _GROUP_SHARE = 0.06, 0.03
_LEAST = 3


def pointed_at(mentions: Mentions) -> np.ndarray:
    """[phrases] how often each follows "this" or "these". "At this price" does not count."""
    step = len(mentions.phrase) // _SAMPLE + 1
    spans = mentions.spans.take(slice(None, None, step))
    matches = (_POINTER.search(text, max(at - 11, 0), at) for text, at, _ in spans)
    hits = [bool(match and not match[1]) for match in matches]
    return step * np.bincount(mentions.phrase[::step], hits, len(mentions.phrases))


def subject_phrases(pointed: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """[phrases] whether each names the thing reviewed, and so is no aspect of it."""
    return (pointed >= _LEAST) & (pointed >= _PHRASE_SHARE * counts)


def subject_group(pointed: np.ndarray, counts: np.ndarray, labels: np.ndarray) -> int | None:
    """The group that is most pointed at, if any clearly is."""
    hits = np.bincount(labels, pointed)
    share = hits / (np.bincount(labels, counts) + 10)
    best = int((share * np.sqrt(hits)).argmax())
    return best if hits[best] >= _LEAST and share[best] >= _GROUP_SHARE else None
