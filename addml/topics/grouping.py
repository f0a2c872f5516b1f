"""A sample of points to clusters, beside the verdicts and what fits nowhere."""

import numpy as np

from addml.errors import InputError
from addml.topics.clustering import cluster
from addml.topics.covering import cover, merge_twins
from addml.topics.sample import Sample
from addml.topics.settings import TopicSettings
from addml.vectors import unit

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
    sample: Sample, x: np.ndarray, count: int | None, settings: TopicSettings
) -> tuple[np.ndarray, float]:
    """[topics, width] centres for the centred vectors `x`, and the fit that a mention needs.

    Where some mentions lack that fit, their group is one of the `count`.
    """

    def centres(count: int | None) -> np.ndarray:
        if settings.start == "auto":
            return cover(x, sample.weights, count, settings)
        count = count or len(cover(x, sample.weights, None, settings))
        return sample.centres(
            x, cluster(x, sample.counts, count, settings.neighbours, settings.start, settings.seed)
        )

    if count is None:
        labels = merge_twins(
            x, sample.weights, (x @ centres(None).T).argmax(axis=1), settings.twins
        )
        return sample.centres(x, labels), settings.least_fit
    if count > _ROOM_FOR_OTHER:
        found = centres(count - 1)
        if (x @ found.T).max(axis=1).min() < settings.least_fit - 0.01:
            return found, settings.least_fit
    return centres(count), -1
