"""How well trained weights do on a domain that was held out."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

from addml.config import RECIPES
from addml.corpus.ratings import NEGATIVE, NEUTRAL, POSITIVE
from addml.encoder import Encoder
from addml.features.blocks import Sampling, feature_blocks
from addml.features.meanings import phrase_meanings
from addml.learning.fitting import Learner
from addml.learning.inference import embed_phrases
from addml.opinions.tagger.decoding import Tag, find_tags, judge_span
from addml.opinions.tagger.scoring import Tagger
from addml.pretraining.labelled import OVERALL, Domain, Label, Sentence
from addml.research.sets import read_mentions
from addml.topics.clustering import Clustering, cluster
from addml.vectors import unit

THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.5)


def score_tagger(tagger: Tagger, domain: Domain) -> list[dict[str, float]]:
    """A row for each threshold.

    In "F1", an opinion is found if a phrase of its polarity overlaps its own. In "sentence F1", one
    anywhere in its sentence will do, and verdicts do not count. "polarity" is the balanced accuracy
    on the labelled phrases.
    """
    scores = tagger.score([sentence.text for sentence in domain.sentences])
    scored = list(zip(domain.sentences, scores, strict=True))
    right = defaultdict(list)
    for sentence, each in scored:
        for label in _opinions(sentence):
            assert label.phrase
            right[label.polarity].append(
                judge_span(each, *label.phrase, 1).polarity == label.polarity
            )
    polarity = float(
        np.mean([np.mean(right[side]) for side in (NEGATIVE, POSITIVE) if right[side]])
    )
    rows = []
    for threshold in THRESHOLDS:
        found = [(s, find_tags(each, threshold)) for s, each in scored]
        rows.append({"threshold": threshold} | _agreement(found) | {"polarity": polarity})
    return rows


def _opinions(sentence: Sentence) -> list[Label]:
    return [label for label in sentence.labels if label.phrase and label.polarity != NEUTRAL]


def _agreement(found: Sequence[tuple[Sentence, list[Tag]]]) -> dict[str, float]:
    count: Counter[str] = Counter()
    for sentence, tags in found:
        labels = _opinions(sentence)
        count.update(labels=len(labels), tags=len(tags))
        count["right tags"] += sum(any(_meet(tag, label) for label in labels) for tag in tags)
        count["found labels"] += sum(any(_meet(tag, label) for tag in tags) for label in labels)
        gold = {label.polarity for label in labels if label.topic != OVERALL}
        sides = {tag.polarity for tag in tags if tag.verdict < 0.5}
        count.update(both=len(gold & sides), either=len(gold) + len(sides))
    precision = count["right tags"] / max(count["tags"], 1)
    recall = count["found labels"] / max(count["labels"], 1)
    return {
        "precision": precision,
        "recall": recall,
        "F1": 2 * precision * recall / max(precision + recall, 1e-9),
        "sentence F1": 2 * count["both"] / max(count["either"], 1),
    }


def _meet(tag: Tag, label: Label) -> bool:
    places = filter(None, (label.target, label.cue))
    return tag.polarity == label.polarity and any(tag.start < b and a < tag.end for a, b in places)


def score_metric(encoder: Encoder, domain: Domain) -> dict[str, float]:
    """The AMI of the domain's phrases in as many groups as it has topics, and the share of its
    mentions whose phrase is nearest to the right topic's name. Verdicts do not count."""
    labelled = [
        (sentence.text, label.phrase, label.topic)
        for sentence in domain.sentences
        for label in sentence.labels
        if label.phrase and label.topic not in ("", OVERALL)
    ]
    rows = [{"sentence": text, "phrase": text[a:b], "start": a} for text, (a, b), _ in labelled]
    mentions = read_mentions(rows)
    names, topic = np.unique([labelled[row][2] for row in mentions.row], return_inverse=True)
    votes = np.zeros((len(mentions.phrases), len(names)))
    np.add.at(votes, (mentions.phrase, topic), 1)
    gold = votes.argmax(axis=1)

    config = RECIPES["untrained"]
    features = next(feature_blocks(encoder, mentions, Sampling.of(config), len(gold)))
    vectors = embed_phrases(Learner(config).learn(features), features.arrays).vector
    labels = cluster(vectors, mentions.counts, Clustering.of(config), len(set(gold)))
    nearest = (phrase_meanings(features.arrays) @ unit(encoder.embed(names.tolist())).T).argmax(
        axis=1
    )
    return {
        "AMI": float(adjusted_mutual_info_score(gold, labels)),
        "mentions' AMI": float(adjusted_mutual_info_score(topic, labels[mentions.phrase])),
        "nearest name": float(np.mean(nearest[mentions.phrase] == topic)),
    }
