"""How well a tagger does on a domain that it was not trained on."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score

from addml.corpus.ratings import NEGATIVE, NEUTRAL, POSITIVE
from addml.tagger.labels import OVERALL, Domain, Label
from addml.tagger.reading import Tagged, Tagger
from addml.tagger.tags import tag_table
from addml.vectors import unit


def score_tagger(tagger: Tagger, domain: Domain) -> dict[str, float]:
    """Each score from 0 to 1.

    "spans" is the F1 with which an opinion is found: a phrase of its polarity overlaps its own.
    The others judge the labelled phrases. "polarity" and "wish" are balanced accuracies. "topics"
    and "issues" are the AMI of k-means on those vectors, and "names" is the share of mentions that
    are nearest to their own topic's name. "coded" is the F1 of each sentence's topics and
    polarities, where each opinion that is found takes the nearest name. It leaves verdicts out.
    """
    texts = [sentence.text for sentence in domain.sentences]
    opinions = [
        (number, label)
        for number, sentence in enumerate(domain.sentences)
        for label in sentence.labels
        if label.phrase and label.polarity != NEUTRAL
    ]
    labels = [label for _, label in opinions]
    places = tag_table((number, label.phrase) for number, label in opinions if label.phrase)
    found, judged = _joined(tagger.read(texts)), _joined(tagger.read(texts, places))
    polarity = np.array([label.polarity for label in labels])
    wish = np.array([bool(label.wish) for label in labels])[polarity == NEGATIVE]
    scores = {
        "spans": _span_agreement(found.tags, opinions),
        "polarity": _balanced(polarity == POSITIVE, judged.tags["polarity"] == POSITIVE),
        "wish": _balanced(wish, judged.tags["wish"][polarity == NEGATIVE] > 0.5),
    }
    topics = np.array(["" if label.topic == OVERALL else label.topic for label in labels])
    if not (names := sorted(set(topics) - {""})):
        return scores

    def nearest_name(vectors: np.ndarray) -> np.ndarray:
        return np.array(names)[(unit(vectors) @ tagger.embed(names).T).argmax(axis=1)]

    gold = {(n, x.topic, x.polarity) for n, x in opinions if x.topic != OVERALL}
    coded = zip(found.tags, nearest_name(found.topics), strict=True)
    ours = {(tag["sentence"], name, tag["polarity"]) for tag, name in coded if tag["verdict"] < 0.5}
    return scores | {
        "topics": _agreement(judged.topics, topics),
        "issues": _agreement(judged.issues, np.array([label.issue for label in labels])),
        "names": float(np.mean((nearest_name(judged.topics) == topics)[topics != ""])),
        "coded": 2 * len(gold & ours) / (len(gold) + len(ours)),
    }


def _joined(blocks: Iterable[Tagged]) -> Tagged:
    return Tagged(*map(np.concatenate, zip(*blocks, strict=True)))


def _span_agreement(tags: np.ndarray, opinions: list[tuple[int, Label]]) -> float:
    labels_of = defaultdict(list)
    for number, label in opinions:
        labels_of[number, label.polarity].append(label)
    met: Counter[tuple[int, Label]] = Counter()
    right = 0
    for number, start, end, polarity in tags[["sentence", "start", "end", "polarity"]].tolist():
        own = [
            (number, label)
            for label in labels_of[number, polarity]
            if any(start < b and a < end for a, b in filter(None, (label.phrase, label.also)))
        ]
        met.update(own)
        right += bool(own)
    precision, recall = right / max(len(tags), 1), len(met) / len(opinions)
    return 2 * precision * recall / max(precision + recall, 1e-9)


def _balanced(gold: np.ndarray, ours: np.ndarray) -> float:
    return float(np.mean([np.mean(ours[gold == side] == side) for side in set(gold)] or np.nan))


def _agreement(vectors: np.ndarray, gold: np.ndarray) -> float:
    """The AMI of the labelled rows, in as many clusters as there are labels."""
    if not (known := gold != "").any():
        return np.nan
    clusters = KMeans(len(set(gold[known])), n_init=3, random_state=0)
    return float(
        adjusted_mutual_info_score(gold[known], clusters.fit_predict(unit(vectors[known])))
    )
