"""The centres of what many mentions say."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from addml.issues.settings import IssueSettings
from addml.vectors import mean_by, unit


def issue_centres(
    x: np.ndarray, counts: np.ndarray, most: int, settings: IssueSettings
) -> np.ndarray:
    """[issues, width] for [points, width] unit rows with so many mentions each, the largest first.

    Average linkage makes clusters that are alike throughout. The centres of twins then merge.
    """
    labels = np.zeros(len(x), int)
    if len(x) > 1:
        distances = squareform(np.clip(1 - x @ x.T, 0, 2), checks=False)
        labels = fcluster(linkage(distances, "average"), 1 - settings.same_issue, "distance") - 1
    sizes = np.bincount(labels, counts)
    sums = mean_by(labels, x) * np.bincount(labels)[:, None]
    largest = np.argsort(-sizes, kind="stable")[: 2 * most]
    largest = largest[sizes[largest] >= settings.least_reviews]
    sums, sizes = sums[largest], sizes[largest]
    while len(sums) > 1:
        cosines = np.triu(unit(sums) @ unit(sums).T, 1)
        if cosines.max() < settings.twins:
            break
        kept, twin = np.unravel_index(cosines.argmax(), cosines.shape)
        sums[kept], sizes[kept] = sums[kept] + sums[twin], sizes[kept] + sizes[twin]
        sums, sizes = np.delete(sums, twin, axis=0), np.delete(sizes, twin)
    return unit(sums[np.argsort(-sizes, kind="stable")[:most]])
