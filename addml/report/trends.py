"""Whether something grew or shrank over the periods, and whether it spiked in one."""

from itertools import groupby

import numpy as np
from scipy.special import ndtr

from addml.report.statistics import compare_part, holm

LEAST_RAISING = 5
"""The reviews that a test for a trend needs."""

_NEIGHBOURS = 3  # periods on each side
_LONGEST_SPIKE = 2  # periods
_SPIKE_CHANCE = 0.01


def find_spikes(raising: np.ndarray, reviews: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """[items, periods] whether a marked period also stands above those just before and after it.

    Args:
        raising: [items, periods, bands] the reviews that raise each item.
        reviews: [periods, bands] all reviews.
        flags: [items, periods] as `flag_differences` gives them.
    """
    spikes, filled = np.zeros(flags.shape, bool), np.flatnonzero(reviews.any(axis=1)).tolist()
    for item in np.flatnonzero((flags > 0).any(axis=1)):
        for is_marked, together in groupby(
            range(len(filled)), (flags[item, filled] > 0).__getitem__
        ):
            first, *_, last = [*(run := list(together)), run[-1]]
            before, own, after = (
                filled[:first][-_NEIGHBOURS:],
                filled[first : last + 1],
                filled[last + 1 :][:_NEIGHBOURS],
            )
            # At either end, a longer run may be a lasting change.
            if is_marked and len(own) <= (_LONGEST_SPIKE if before and after else len(filled) > 3):
                sides = filter(None, (before, after))
                spikes[item, own] = all(
                    _stands_above(raising[item], reviews, own, x) for x in sides
                )
    return spikes


def _stands_above(
    raising: np.ndarray, reviews: np.ndarray, own: list[int], others: list[int]
) -> bool:
    both = own + others
    totals = reviews[own].sum(axis=0), raising[both].sum(axis=0), reviews[both].sum(axis=0)
    chance, sign = compare_part(int(raising[own].sum()), *totals)
    return sign > 0 and chance < _SPIKE_CHANCE


def flag_trends(
    raising: np.ndarray, reviews: np.ndarray, spikes: np.ndarray, level: float
) -> np.ndarray:
    """[items] 1 where an item rose over the periods beyond chance, and -1 where it fell.

    This is Mantel's test for trend, within bands of length and with Holm's correction. A period
    scores the mean rank of its reviews. An item's spikes are left out, since they are no trend.
    The arguments are those of `find_spikes`, its result, and the chance of any false flag.
    """
    sizes = reviews.sum(axis=1)
    time = (np.cumsum(sizes) - sizes / 2)[:, None]
    kept = ~spikes[..., None]
    raising, reviews = raising * kept, reviews * kept
    total, found = reviews.sum(axis=1), raising.sum(axis=1)  # [items, bands]
    centred = time - ((time * reviews).sum(axis=1) / np.maximum(total, 1))[:, None]
    slope = (raising * centred).sum(axis=(1, 2))
    spread = (reviews * centred**2).sum(axis=1)
    variance = (spread * found * (total - found) / np.maximum(total * (total - 1), 1)).sum(axis=1)
    is_tested = (variance > 0) & (found.sum(axis=1) >= LEAST_RAISING)
    flags = np.zeros(len(raising), int)
    z = slope[is_tested] / np.sqrt(variance[is_tested])
    flags[is_tested] = np.sign(z) * holm(2 * ndtr(-np.abs(z)), level)
    return flags
