"""Which end of a file's rating scale is best, as the reviews' own opinions tell it."""

from dataclasses import replace

import numpy as np

from addml.corpus.ratings import NEUTRAL
from addml.corpus.scales import best_by_sentiment
from addml.opinions.records import Opinions


def with_directions(opinions: Opinions, usual: str) -> Opinions:
    """What a person said comes first; then clear opinions, the file's labels, and the `usual`."""
    mentions, rows = opinions.mentions, opinions.mentions.rows
    review = rows.review[mentions.row]
    net = np.bincount(review, opinions.polarity - NEUTRAL, rows.review.max() + 1)[rows.review]
    is_judged = np.zeros(len(rows.ids), bool)  # one row for each review with an opinion
    is_judged[mentions.row[np.unique(review, return_index=True)[1]]] = True
    scales = []
    for file, scale in enumerate(rows.scales):
        own = rows.file == file
        told = best_by_sentiment(scale.values[is_judged[own]], net[own & is_judged])
        scales.append(scale if scale.is_given else scale._replace(best=told or scale.best or usual))
    return replace(opinions, mentions=replace(mentions, rows=replace(rows, scales=scales)))
