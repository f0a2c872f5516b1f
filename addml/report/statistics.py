"""Intervals, what criticism costs in ratings, and which differences are beyond chance."""

import numpy as np
from scipy import sparse
from scipy.special import ndtr, ndtri, stdtrit

from addml.report.counting import Counts

FALSE_FLAG = 0.05
"""The chance of any false flag in a family of tests."""

_LEVEL = 0.95
_Z = float(ndtri((1 + _LEVEL) / 2))
_BORROWED = 4, 30  # degrees of freedom that an item's variance takes from all, if large; if small
_LEAST_RATED = 5  # reviews that criticise a topic, and that do not
_LARGE_VARIANCE = 25.0  # past which a count is as good as normal


def share_interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's interval."""
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * (count * (total - count) / total + _Z**2 / 4) ** 0.5 / (total + _Z**2)
    return float(middle - margin if count else 0), float(middle + margin if count < total else 1)


def rating_effects(
    counts: Counts, controls: np.ndarray, tested: sparse.csr_array, covers: np.ndarray
) -> np.ndarray:
    """[items, 3] how a review that has an item is rated, and that figure's interval; or NaN.

    It is the item's coefficient in a least-squares fit, beside the criticism and the praise of each
    of the groups `controls` that lie outside the item. The errors are robust (HC1), and for an
    item with few reviews are drawn towards the plain ones, with Satterthwaite's degrees of freedom.

    Args:
        counts: of the reviews.
        controls: positions among the groups.
        tested: [reviews, items] whether a review criticises each node, or raises each issue.
        covers: [groups, items] whether the group lies within the item, or holds it.
    """
    items = tested.shape[1]
    rated = np.flatnonzero(np.isfinite(counts.reviews.ratings))
    ratings, effects = counts.reviews.ratings[rated], np.full((items, 3), np.nan)
    if len(rated) < 2 * _LEAST_RATED or not np.ptp(ratings):
        return effects
    sides = (
        counts.by_group.criticised[rated][:, controls],
        counts.by_group.praised[rated][:, controls],
    )
    design = sparse.hstack([tested[rated], np.ones((len(rated), 1)), *sides])
    design = sparse.csr_array(design, dtype=float)
    products, sums = (design.T @ design).toarray(), design.T @ ratings
    for i in range(items):
        outside = items + 1 + np.flatnonzero(np.tile(~covers[controls, i], 2))
        columns = np.array([i, items, *outside[products[outside, outside] >= _LEAST_RATED]])
        freedom = len(rated) - len(columns)
        if (
            not _LEAST_RATED <= products[i, i] <= len(rated) - _LEAST_RATED
            or freedom < _LEAST_RATED
        ):
            continue
        own = products[np.ix_(columns, columns)]
        inverse = np.linalg.pinv(own, hermitian=True)
        if abs(inverse[0] @ own[:, 0] - 1) > 1e-6:  # it never stands apart from another topic
            continue
        fitted, influence = np.zeros((2, design.shape[1]))
        fitted[columns], influence[columns] = inverse @ sums[columns], inverse[0]
        residuals = ratings - design @ fitted
        margin = _margin(design @ influence, residuals, freedom)
        effects[i] = fitted[i], fitted[i] - margin, fitted[i] + margin
    return effects


def _margin(influence: np.ndarray, residuals: np.ndarray, freedom: int) -> float:
    """Half of a coefficient's interval, from each review's influence on it.

    A robust error rests on the few reviews that have influence, which may agree by chance.
    """
    weights = np.square(influence)
    resting_on = weights.sum() ** 2 / np.square(weights).sum()
    robust = weights @ np.square(residuals) * len(residuals) / freedom
    plain = weights.sum() * (residuals @ residuals) / freedom
    variance = max((resting_on * robust + n * plain) / (resting_on - 1 + n) for n in _BORROWED)
    return stdtrit(min(max(resting_on - 1, 1), freedom), (1 + _LEVEL) / 2) * variance**0.5


def steadied(effects: np.ndarray) -> np.ndarray:
    """[items] the effects of [items, 3], each drawn towards their mean as far as it is unsure.

    Among many small items some have a large effect by chance, and would rank first. This is the
    empirical Bayes estimate, with DerSimonian and Laird's variance. An unknown one is the mean.
    """
    known = np.isfinite(effects[:, 0])
    if known.sum() < 2:
        return effects[:, 0]
    effect, _, high = effects[known].T
    variance = np.square((high - effect) / _Z)
    variance = np.maximum(variance, np.median(variance) / 100 + 1e-12)
    weight = 1 / variance
    excess = weight @ np.square(effect - np.average(effect, weights=weight)) - (len(effect) - 1)
    spread = max(excess, 0) / (weight.sum() - weight @ weight / weight.sum())
    mean = np.average(effect, weights=1 / (variance + spread))
    result = np.full(len(effects), mean)
    result[known] += (effect - mean) * spread / (spread + variance)
    return result


def flag_differences(
    critics: np.ndarray,
    reviews: np.ndarray,
    all_critics: np.ndarray,
    all_reviews: np.ndarray,
    level: float = FALSE_FLAG,
) -> np.ndarray:
    """[nodes, parts] 1 where a part of the reviews criticises a node more than the rest, -1 less.

    Reviews are compared within bands of length, and Holm's correction holds the chance of any false
    flag to `level`.

    Args:
        critics: [nodes, parts, bands] the reviews that criticise.
        reviews: [parts, bands] all reviews.
        all_critics: [nodes, bands] the first, over the parts and the rest.
        all_reviews: [bands] the second, likewise.
    """
    chances, signs = np.ones(critics.shape[:2]), np.zeros(critics.shape[:2], int)
    for node, part in np.ndindex(chances.shape):
        found = int(critics[node, part].sum())
        chances[node, part], signs[node, part] = compare_part(
            found, reviews[part], all_critics[node], all_reviews
        )
    return signs * holm(chances.ravel(), level).reshape(chances.shape)


def holm(chances: np.ndarray, level: float) -> np.ndarray:
    """[tests] which pass, if any of them is to pass falsely with at most this chance."""
    order, passed = np.argsort(chances), np.zeros(len(chances), bool)
    passed[order] = np.logical_and.accumulate(
        chances[order] * np.arange(len(chances), 0, -1) <= level
    )
    return passed


def compare_part(
    found: int, drawn: np.ndarray, critics: np.ndarray, reviews: np.ndarray
) -> tuple[float, int]:
    """The two-sided p and the sign of the Cochran-Mantel-Haenszel test, exact for small counts."""
    share, used = critics / np.maximum(reviews, 1), drawn / np.maximum(reviews, 1)
    mean = float(drawn @ share)
    variance = float(
        np.sum(critics * (1 - share) * used * (reviews - drawn) / np.maximum(reviews - 1, 1))
    )
    if not variance:
        return 1.0, 0
    sign = int(np.sign(found - mean))
    if variance > _LARGE_VARIANCE:
        return float(2 * ndtr((0.5 - abs(found - mean)) / variance**0.5)), sign
    if abs(found - mean) < 1.5 * variance**0.5:  # no correction could let this pass
        return 1.0, sign
    from scipy.stats import hypergeom  # slow to load, and seldom needed

    chances = np.ones(1)
    for band in np.flatnonzero(drawn * critics):
        possible = np.arange(min(drawn[band], critics[band]) + 1)
        chances = np.convolve(
            chances, hypergeom.pmf(possible, reviews[band], critics[band], drawn[band])
        )
    return float(2 * min(chances[: found + 1].sum(), chances[found:].sum())), sign
