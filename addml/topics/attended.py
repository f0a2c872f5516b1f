"""The context words that attention weighed in each group, for people to read."""

import re
from collections import Counter

import numpy as np

from addml.opinions.parts_of_speech import is_content
from addml.opinions.points import Points
from addml.opinions.records import Opinions
from addml.topics.records import Topics

_MENTIONS_SEARCHED = 20_000
_WORD = re.compile(r"\w*")


def attended_words(opinions: Opinions, points: Points, topics: Topics) -> list[Counter[str]]:
    """[groups] from the recipe's own attention where it has one, and else from the tagger's."""
    # The last one takes the words of ignored phrases.
    words: list[Counter[str]] = [Counter() for _ in range(len(topics.groups) + 1)]
    for label, weighed in zip(topics.of_phrase, points.attended, strict=False):
        words[label].update(weighed)
    if opinions.vectors and not points.attended:
        starts = opinions.vectors.attended
        some = np.flatnonzero(starts >= 0)[:: len(starts) // _MENTIONS_SEARCHED + 1]
        for mention, (sentence, _, _) in zip(some, opinions.mentions.spans.take(some), strict=True):
            word = _WORD.findall(sentence, starts[mention])[0].lower()
            if word and is_content(word):
                words[topics.labels[mention]][word] += 1
    return words[:-1]
