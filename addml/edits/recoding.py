"""Codes, applied to the sentences of an input that they speak of. Nothing else changes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from addml.corpus.ratings import NEGATIVE, SENTIMENTS
from addml.edits.codes import Code, Decision, Spot, by_sentence, decide, sentences_of, text_key
from addml.opinions.points import Points
from addml.opinions.records import Mentions, Opinions
from addml.tagger.words import repair
from addml.vectors import unit

_Standing = dict[str, dict[int, tuple[str, int]]]  # by key and review, a sentence and its row
_ALREADY_THERE, _SAME_SENTIMENT = 2, 0.5  # beside a cosine


@dataclass
class Recoding:
    """What codes do to one input's mentions."""

    changed: dict[int, Code] = field(default_factory=dict)  # by the mention's position
    added: list[tuple[int, Spot, Code]] = field(default_factory=list)  # each after its row
    absent: list[Code] = field(default_factory=list)  # those whose sentence is not in the input


def suitability(code: Code, group: str | None, polarity: int, likeness: float) -> float:
    """How well a code suits an opinion, whose `likeness` is its cosine with the code's group."""
    has_sentiment = code.sentiment == SENTIMENTS[polarity]
    return likeness + _ALREADY_THERE * (code.group == group) + _SAME_SENTIMENT * has_sentiment


def plan_recoding(
    codes: Sequence[Code], opinions: Opinions, points: Points, names: np.ndarray
) -> Recoding:
    """`names` has each mention's group so far."""
    mentions, recoding, texts = opinions.mentions, Recoding(), by_sentence(codes)
    parts = {
        key: list(map(text_key, sentences_of(repair(x[0].sentence)))) for key, x in texts.items()
    }
    standing, mentions_of = _find(mentions, {*texts, *(key for x in parts.values() for key in x)})
    groups = sorted({code.group for code in codes if code.has_group and not code.phrase})
    meanings = dict(zip(groups, points.embed(groups), strict=True)) if groups else {}

    def fit(mention: int, code: Code) -> float:
        vector = unit(points.meanings[points.of[[mention]]])[0]
        likeness = float(vector @ meanings.get(code.group, 0 * vector))
        return suitability(code, names[mention], opinions.polarity[mention], likeness)

    for key, own in texts.items():
        keys = [key] if key in standing else list(dict.fromkeys(parts[key]))
        reviews = set.intersection(*(set(standing.get(part, ())) for part in keys))
        recoding.absent += [] if reviews else own
        for review in sorted(reviews):
            # A review may have the sentence twice, and so several mentions at one spot.
            at: dict[Spot, list[int]] = defaultdict(list)
            for part in keys:
                for spot, mention in mentions_of[part, review]:
                    at[spot._replace(sentence=standing[part][review][0])].append(mention)
            found, row_of = list(at.values()), dict(standing[part][review] for part in keys)
            decisions = decide(own, list(row_of), list(at), lambda i, code: fit(found[i][0], code))  # noqa: B023
            _enter(recoding, row_of, decisions, found)
    return recoding


def _find(
    mentions: Mentions, keys: Collection[str]
) -> tuple[_Standing, dict[tuple[str, int], list[tuple[Spot, int]]]]:
    """Where the sentences with these keys stand, and the mentions of each in each review."""
    standing: _Standing = defaultdict(dict)
    review = mentions.rows.review.tolist()
    unread = {*mentions.unread.tolist(), *np.flatnonzero(mentions.rows.uncounted).tolist()}
    for row, text in enumerate(mentions.texts):
        for sentence in () if row in unread else [text] if mentions.given else sentences_of(text):
            if (key := text_key(sentence)) in keys:
                standing[key].setdefault(review[row], (sentence, row))
    key_of = list(map(text_key, mentions.spans.sentences))
    wanted = np.flatnonzero(np.array([key in keys for key in key_of])[mentions.spans.sentence])
    mentions_of = defaultdict(list)
    for mention, span in zip(wanted.tolist(), mentions.spans.take(wanted), strict=True):
        key, row = key_of[mentions.spans.sentence[mention]], int(mentions.row[mention])
        standing[key][review[row]] = span[0], row
        mentions_of[key, review[row]].append((Spot(*span), mention))
    return dict(standing), mentions_of


def _enter(
    recoding: Recoding, row_of: dict[str, int], decisions: list[Decision], found: list[list[int]]
) -> None:
    for code, spot, position, _ in decisions:
        if position is None:
            recoding.added.append((row_of[spot.sentence], spot, code))
        else:
            recoding.changed |= dict.fromkeys(found[position], code)


def with_sentiments(opinions: Opinions, codes: dict[int, Code]) -> Opinions:
    """What a person has said of an opinion is sure."""
    polarity, confidence = opinions.polarity.copy(), opinions.confidence.copy()
    for mention, code in codes.items():
        confidence[mention] = 1
        polarity[mention] = (
            SENTIMENTS.index(code.sentiment) if code.sentiment else polarity[mention]
        )
    wish = opinions.wish & (polarity == NEGATIVE)
    return replace(opinions, polarity=polarity, confidence=confidence, wish=wish)
