"""A sample of points to clusters, beside the verdicts and what fits nowhere."""

from dataclasses import replace

import numpy as np

from addml.errors import InputError
from addml.topics.clustering import cluster, useful_count
from addml.topics.covering import cover, distinct_centres, merge_twins
from addml.topics.sample import Sample
from addml.topics.settings import TopicSettings
from addml.vectors import mean_by, unit

_PRIOR_POINTS = 10
_ROOM_FOR_OTHER = 4  # topics; with fewer, every mention joins one


def shared_direction(sample: Sample) -> np.ndarray:
    """[width] the mean, shrunk: centring a few points would set even synonyms opposite."""
    return unit(sample.vectors).sum(axis=0) / (len(sample) + _PRIOR_POINTS)


def check_count(count: int | None, points: int, by_phrase: bool) -> None:
    if count and count > points:
        raise InputError(
            f"{count:,} groups were asked for, but there are only {points:,} "
            f"{'phrases' if by_phrase else 'distinct mentions'}. Lower --groups, or leave it out."
        )


def cluster_phrases(
    sample: Sample, count: int | None, pretrained: bool, settings: TopicSettings
) -> np.ndarray:
    """[phrases] a cluster for every one: `count` clusters, or as many as suit them."""
    start = settings.start if settings.start != "auto" else "ward" if pretrained else "linkage"
    labels = cluster(
        sample.vectors, sample.counts, count, settings.neighbours, start, settings.seed
    )
    if count or not pretrained:
        return labels
    x = unit(unit(sample.vectors) - shared_direction(sample))
    return merge_twins(x, sample.weights, labels, settings.twins)


def topic_centres(
    sample: Sample,
    x: np.ndarray,
    verdict_shares: np.ndarray,
    count: int | None,
    settings: TopicSettings,
) -> tuple[np.ndarray, np.ndarray, float]:
    """The centres of topics and of subjects in the centred `x`, and the fit that a mention needs.

    A subject is a cluster of names for the thing reviewed, which are often the phrase of a verdict.
    Where some mentions lack the fit, their group is one of the `count`.
    """

    settings = replace(settings, most_topics=min(settings.most_topics, useful_count(len(x))))

    def centres(count: int | None) -> np.ndarray:
        if settings.start == "auto":
            return cover(x, sample.weights, count, settings)
        count = count or len(cover(x, sample.weights, None, settings))
        return sample.centres(
            x, cluster(x, sample.counts, count, settings.neighbours, settings.start, settings.seed)
        )

    def parted(found: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        labels = (x @ found.T).argmax(axis=1)
        shares = mean_by(labels, verdict_shares, len(found))
        is_subject = (shares >= settings.subject_share) & (shares > shares.min())
        return found[~is_subject], found[is_subject]

    if count is None:
        found = distinct_centres(x, sample.weights, centres(None), settings)
        return *parted(found), settings.least_fit
    if count > _ROOM_FOR_OTHER:
        topics, subjects = parted(centres(count - 1))
        if len(subjects):  # they take no topic's place
            topics, subjects = parted(centres(count - 1 + len(subjects)))
        if len(topics) != count - 1:
            topics, subjects = centres(count - 1), x[:0]
        if (x @ topics.T).max(axis=1).min() < settings.least_fit - 0.01:
            return topics, subjects, settings.least_fit
    return centres(count), x[:0], -1
