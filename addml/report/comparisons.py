"""Which nodes and issues differ beyond chance: between segments, and against a saved run.

Both are tested as one family, so that a report as a whole seldom has a false mark.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from addml.report.analysis import Analysis
from addml.report.counting import BANDS, Counts, Tallies, members
from addml.report.segments import Segments, periods, segments
from addml.report.statistics import FALSE_FLAG, flag_differences
from addml.report.trends import find_spikes, flag_trends
from addml.topics.records import Topics
from addml.topics.taxonomy import lineage

DIRECTIONS = {1: "rose", 0: "", -1: "fell"}


@dataclass(frozen=True)
class Comparison:
    """The segments or the periods of a column given to `--by`. Items are nodes, then issues."""

    column: str
    segments: Segments  # of the reviews
    reviews: np.ndarray  # [segments]
    ratings: np.ndarray  # [segments] the mean, or NaN
    words: np.ndarray  # [segments] the mean length
    raising: np.ndarray  # [items, segments] reviews that criticise the node, or raise the issue
    flags: np.ndarray  # [items, segments] 1 for more than the other reviews, -1 for less
    trends: np.ndarray  # [items] 1 for a rise over the periods, -1 for a fall
    spikes: np.ndarray  # [items, segments] whether a period stands above those around it

    def halves(self, item: int) -> tuple[float, float]:
        """An item's share of the earlier half of the reviews and of the later, without spikes."""
        sizes, raising = (x * ~self.spikes[item] for x in (self.reviews, self.raising[item]))
        is_early = np.cumsum(sizes) - sizes / 2 <= sizes.sum() / 2
        early, late = (raising[x].sum() / max(sizes[x].sum(), 1) for x in (is_early, ~is_early))
        return early, late


@dataclass(frozen=True)
class Change:
    """A node or an issue in the saved run, and whether it has changed beyond chance."""

    reviews: int  # that mention it
    raising: int  # that criticise the node, or raise the issue
    direction: str  # "rose", "fell" or ""


def compare_segments(analysis: Analysis, column: str, tested: np.ndarray) -> Comparison:
    """Of the nodes, only those `tested` get flags."""
    rows, counts = analysis.mentions.rows, analysis.counts
    reviews, raised, level = counts.reviews, _raised(counts), FALSE_FLAG / len(rows.by)
    tested = np.concatenate([tested, np.arange(len(counts.names), raised.shape[1])])
    dates = [rows.dates[column][row] for row in reviews.first_row] if column in rows.dates else []
    found = (
        periods(dates)
        if any(dates)
        else segments([rows.columns[column][row] for row in reviews.first_row])
    )
    parts = len(found.labels)
    cells = members(np.where(found.of >= 0, found.of * BANDS + reviews.bands, -1), parts * BANDS)
    sizes = cells.sum(axis=1).reshape(parts, BANDS)
    critics = (cells @ raised[:, tested]).toarray().T.reshape(-1, parts, BANDS)
    flags = np.zeros((raised.shape[1], parts), int)
    flags[tested] = flag_differences(critics, sizes, critics.sum(axis=1), sizes.sum(axis=0), level)
    spikes, trends = np.zeros(flags.shape, bool), np.zeros(len(flags), int)
    if found.is_trend:
        spikes[tested] = find_spikes(critics, sizes, flags[tested])
        trends[tested] = flag_trends(critics, sizes, spikes[tested], FALSE_FLAG)

    within, rated = members(found.of, parts), np.isfinite(reviews.ratings)
    with np.errstate(invalid="ignore"):
        ratings = within @ np.where(rated, reviews.ratings, 0) / (within @ rated.astype(int))
        words = within @ reviews.words / sizes.sum(axis=1)
    raising = (within @ raised).toarray().T
    return Comparison(
        column, found, sizes.sum(axis=1), ratings, words, raising, flags, trends, spikes
    )


def compare_runs(
    analysis: Analysis, earlier: Tallies
) -> tuple[dict[str, Change], dict[str, Change]]:
    """The changes of nodes by name, and of issues by label; also of those that this input lacks."""
    counts, issues = analysis.counts, earlier.issues or {}
    if earlier.bands is None:
        bands, before = np.zeros(len(counts.reviews), int), np.array([earlier.reviews])
    else:
        bands, before = counts.reviews.bands, np.array(earlier.bands)
    nodes = _comparable_nodes(counts, earlier, analysis.topics)
    of_node = {name: i for i, name in enumerate(counts.names)}
    of_issue = {x.label: i for i, x in enumerate(analysis.issues.found, len(of_node))}
    positions = [*(of_node.get(x, -1) for x in nodes), *(of_issue.get(x, -1) for x in issues)]

    in_band = members(bands, len(before))
    now = np.vstack([(in_band @ _raised(counts)).toarray().T, 0 * before])[positions]
    both = now + np.reshape([*nodes.values(), *issues.values()], now.shape)
    sizes = in_band.sum(axis=1)
    flags = flag_differences(now[:, None], sizes[None], both, sizes + before)[:, 0]
    directions = (DIRECTIONS[flag] for flag in flags.tolist())
    saved = (earlier.groups.get(name, [0, 0]) for name in nodes)
    return (
        {name: Change(x[0], x[1], next(directions)) for name, x in zip(nodes, saved, strict=True)},
        {label: Change(sum(x), sum(x), next(directions)) for label, x in issues.items()},
    )


def _raised(counts: Counts) -> sparse.csr_array:
    """[reviews, items]"""
    return sparse.hstack([counts.by_node.criticised, counts.by_issue], format="csr")


def _comparable_nodes(counts: Counts, earlier: Tallies, topics: Topics) -> dict[str, list[int]]:
    """Each one's critics in the saved run, by band."""
    if earlier.critics is None:  # format 1: a group's own count, in one band
        with_children = {counts.names[parent] for parent in counts.parents[1:]}
        then = {name: [n] for name, (_, n) in earlier.groups.items() if name not in with_children}
    else:
        then = {name: [0] * BANDS for name in counts.names} | earlier.critics
    # The saved run never looked for a new theme, and counted any mentions of one under "other".
    parents, other = topics.taxonomy.parents, topics.taxonomy.other
    new = {name for theme in topics.new_themes or [] for name in lineage(parents, theme)[:-1]}
    left_out = {*new, *earlier.uncompared, other if new else None}
    return {name: x for name, x in then.items() if name not in left_out}
