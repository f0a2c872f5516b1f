"""A coder that has learned its groups from coded mentions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from addml.topics.coder import Coder
from addml.vectors import unit


def taught_coder(
    before: Coder,
    vectors: np.ndarray,
    groups: Sequence[str | None],
    weights: np.ndarray,
    inverse_penalty: float,
    least_chance: float,
) -> Coder:
    """A logistic regression from [mentions, width] vectors to their groups, of which None is one.

    It keeps the pinned phrases of `before`, and its groups for verdicts and for the rest.
    """
    from sklearn.linear_model import LogisticRegression

    number = {group: i for i, group in enumerate(dict.fromkeys(groups))}
    centre = np.average(unit(vectors), axis=0, weights=weights).astype(np.float32)
    regression = LogisticRegression(C=inverse_penalty, fit_intercept=False, max_iter=500)
    regression.fit(unit(unit(vectors) - centre), [number[group] for group in groups], weights)
    rows = regression.coef_.astype(np.float32)
    if len(number) == 2:  # there is one row, for the odds of the second
        rows = np.concatenate([-rows, rows]) / 2
    taught = Coder(
        before.pinned, before.root, list(number), rows, centre, least_chance=least_chance
    )
    return replace(taught, rest=before.rest)
