"""How well a tagger does on a domain that it was not trained on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score

from addml.corpus.ratings import NEGATIVE, NEUTRAL, POSITIVE
from addml.tagger.labels import OVERALL, Domain, Label
from addml.tagger.reading import Tagged, Tagger
from addml.tagger.tags import tag_table
from addml.vectors import unit


def labelled_opinions(domain: Domain) -> tuple[list[tuple[int, Label]], np.ndarray]:
    """Each praise and complaint after its sentence's number, and a table of their places."""
    opinions = [
        (number, label)
        for number, sentence in enumerate(domain.sentences)
        for label in sentence.labels
        if label.phrase and label.polarity != NEUTRAL
    ]
    return opinions, tag_table((number, x.phrase) for number, x in opinions if x.phrase)


def topic_names(labels: Iterable[Label]) -> list[str]:
    return sorted({label.topic for label in labels} - {"", OVERALL})


def score_vectors(
    labels: Sequence[Label], topics: np.ndarray, issues: np.ndarray, names: np.ndarray
) -> dict[str, float]:
    """How well [labels, width] vectors part a domain's topics and its issues, each from 0 to 1.

    "topics" and "issues" are the AMI of k-means on those vectors. "names" is the share of mentions
    that are nearest to their own topic, among the vectors of the `topic_names`.
    """
    gold = np.array(["" if label.topic == OVERALL else label.topic for label in labels])
    nearest = _nearest(topics, names, topic_names(labels))
    return {
        "topics": _agreement(topics, gold),
        "issues": _agreement(issues, np.array([label.issue for label in labels])),
        "names": float(np.mean((nearest == gold)[gold != ""])),
    }


def score_tagger(tagger: Tagger, domain: Domain) -> dict[str, float]:
    """Each score from 0 to 1.

    "spans" is the F1 with which an opinion is found: a phrase of its polarity overlaps its own.
    "polarity" and "wish" are balanced accuracies on the labelled phrases, and `score_vectors`
    judges those too. "coded" is the F1 of each sentence's topics and polarities, where each opinion
    that is found takes the nearest name. It leaves verdicts out.
    """
    texts = [sentence.text for sentence in domain.sentences]
    opinions, places = labelled_opinions(domain)
    labels = [label for _, label in opinions]
    found, judged = _joined(tagger.read(texts)), _joined(tagger.read(texts, places))
    polarity = np.array([label.polarity for label in labels])
    wish = np.array([bool(label.wish) for label in labels])[polarity == NEGATIVE]
    scores = {
        "spans": _span_agreement(found.tags, opinions),
        "polarity": _balanced(polarity == POSITIVE, judged.tags["polarity"] == POSITIVE),
        "wish": _balanced(wish, judged.tags["wish"][polarity == NEGATIVE] > 0.5),
    }
    if not (names := topic_names(labels)):
        return scores

    of_names = tagger.embed(names)
    scores |= score_vectors(labels, judged.topics, judged.issues, of_names)
    gold = {(n, x.topic, x.polarity) for n, x in opinions if x.topic != OVERALL}
    coded = zip(found.tags, _nearest(found.topics, of_names, names), strict=True)
    ours = {(tag["sentence"], name, tag["polarity"]) for tag, name in coded if tag["verdict"] < 0.5}
    return scores | {"coded": 2 * len(gold & ours) / (len(gold) + len(ours))}


def _nearest(vectors: np.ndarray, of_names: np.ndarray, names: list[str]) -> np.ndarray:
    return np.array(names)[(unit(vectors) @ unit(of_names).T).argmax(axis=1)]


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
