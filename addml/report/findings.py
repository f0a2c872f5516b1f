"""Every figure of a run, once. The page, the terminal and the tables all show these."""

from dataclasses import dataclass

import numpy as np

from addml.report.analysis import Analysis
from addml.report.counting import BANDS, Counts, Tallies, members
from addml.report.segments import Segments, segments
from addml.report.statistics import flag_differences, rating_effects, share_interval
from addml.topics.records import Topics
from addml.topics.taxonomy import lineage

_MOST_TESTED = 200  # the most mentioned nodes, which get an effect and flags
_UNLIKE_LENGTHS = 1.25


@dataclass(frozen=True)
class Node:
    """Reviews that mention, praise and criticise a node or anything below it."""

    name: str
    parent: int  # -1 for the root
    depth: int
    is_topic: bool  # a group that is neither the root nor "other"
    has_children: bool
    reviews: int
    praising: int
    criticising: int
    effect: tuple[float, float, float] | None  # on the rating of a critic, with its interval
    cost: float | None  # to the mean rating: the effect times the share of critics


@dataclass(frozen=True)
class Comparison:
    """The segments or the periods of the column given to `--by`."""

    column: str
    segments: Segments  # of the reviews
    reviews: np.ndarray  # [segments]
    ratings: np.ndarray  # [segments] the mean, or NaN
    words: np.ndarray  # [segments] the mean length
    criticising: np.ndarray  # [nodes, segments]
    flags: np.ndarray  # [nodes, segments] 1 for more than the other reviews, -1 for less


@dataclass(frozen=True)
class Change:
    """A node in the saved run, and whether its criticism has changed beyond chance."""

    reviews: int
    criticising: int
    direction: str  # "rose", "fell" or ""


@dataclass(frozen=True)
class Findings:
    reviews: int
    rating: float | None
    nodes: list[Node]
    priorities: list[int]  # the criticised topics, the one to fix first first
    comparison: Comparison | None
    earlier_reviews: int | None
    changes: dict[str, Change]  # also of nodes that this input lacks
    notes: list[str]

    def interval(self, count: int) -> tuple[float, float]:
        """Of a share of all reviews."""
        return share_interval(count, self.reviews)


def find(analysis: Analysis) -> Findings:
    counts, total = analysis.counts, len(analysis.counts.reviews)
    tested = np.sort(
        np.argsort(-counts.by_node.mentioned.sum(axis=0), kind="stable")[:_MOST_TESTED]
    )
    nodes = _nodes(analysis, tested)
    criticised = [i for i, node in enumerate(nodes) if node.is_topic and node.criticising]
    priorities = sorted(
        criticised, key=lambda i: (-round(max(nodes[i].cost or 0, 0), 3), -nodes[i].criticising)
    )
    comparison, notes = _comparison(analysis, tested), []
    if comparison and not comparison.segments.is_trend:
        notes += _note_lengths(comparison.words[comparison.reviews > 0], f"by {comparison.column}")
    earlier = analysis.earlier
    if earlier and earlier.bands is None:
        notes.append(
            "Warning: the saved run has no record of its reviews' lengths, and longer reviews "
            "mention more of everything. Rerun `addml group` to allow for that."
        )
    rated = counts.reviews.ratings[np.isfinite(counts.reviews.ratings)]
    return Findings(
        reviews=total,
        rating=float(rated.mean()) if len(rated) else None,
        nodes=nodes,
        priorities=priorities,
        comparison=comparison,
        earlier_reviews=earlier.reviews if earlier else None,
        changes=_changes(counts, earlier, analysis.topics) if earlier else {},
        notes=notes,
    )


def _nodes(analysis: Analysis, tested: np.ndarray) -> list[Node]:
    counts, taxonomy = analysis.counts, analysis.topics.taxonomy
    groups, parents = analysis.topics.groups, set(counts.parents)
    sizes = np.where(np.array(groups) == taxonomy.root, -1, counts.by_group.mentioned.sum(axis=0))
    # A verdict says what the rating says, so allowing for it would hide what a topic costs.
    controls = np.argsort(-sizes, kind="stable")[: min((sizes >= 0).sum(), _MOST_TESTED)]
    effects = np.full((len(counts.names), 3), np.nan)
    effects[tested] = rating_effects(counts, controls, tested)
    rated = np.isfinite(counts.reviews.ratings)
    critics_share = rated.astype(int) @ counts.by_node.criticised / max(rated.sum(), 1)
    topics = set(groups) - {taxonomy.root, taxonomy.other} or set(groups)
    totals = [table.sum(axis=0).tolist() for table in vars(counts.by_node).values()]
    nodes = []
    for i, (name, reviews, praising, criticising) in enumerate(
        zip(counts.names, *totals, strict=True)
    ):
        middle, low, high = effects[i].tolist()
        effect = None if np.isnan(middle) else (middle, low, high)
        cost = None if effect is None else -middle * float(critics_share[i])
        place = name, counts.parents[i], int(counts.depths[i]), name in topics, i in parents
        nodes.append(Node(*place, reviews, praising, criticising, effect, cost))
    return nodes


def _comparison(analysis: Analysis, tested: np.ndarray) -> Comparison | None:
    rows, counts = analysis.mentions.rows, analysis.counts
    if rows.by is None:
        return None
    reviews = counts.reviews
    values = [rows.columns[rows.by][row] for row in reviews.first_row]
    found = segments(rows.by, values, rows.file[reviews.first_row])
    parts = len(found.labels)
    cells = members(np.where(found.of >= 0, found.of * BANDS + reviews.bands, -1), parts * BANDS)
    sizes = cells.sum(axis=1).reshape(parts, BANDS)
    critics = (cells @ counts.by_node.criticised[:, tested]).toarray().T.reshape(-1, parts, BANDS)
    flags = np.zeros((len(counts.names), parts), int)
    flags[tested] = flag_differences(critics, sizes, critics.sum(axis=1), sizes.sum(axis=0))

    within, rated = members(found.of, parts), np.isfinite(reviews.ratings)
    with np.errstate(invalid="ignore"):
        ratings = within @ np.where(rated, reviews.ratings, 0) / (within @ rated.astype(int))
        words = within @ reviews.words / sizes.sum(axis=1)
    criticising = (within @ counts.by_node.criticised).toarray().T
    return Comparison(rows.by, found, sizes.sum(axis=1), ratings, words, criticising, flags)


def _changes(counts: Counts, earlier: Tallies, topics: Topics) -> dict[str, Change]:
    position = {name: i for i, name in enumerate(counts.names)}
    if earlier.bands is None or earlier.critics is None:  # format 1: a group's own count, one band
        with_children = {counts.names[parent] for parent in counts.parents[1:]}
        then = {name: [n] for name, (_, n) in earlier.groups.items() if name not in with_children}
        bands, before = np.zeros(len(counts.reviews), int), np.array([earlier.reviews])
    else:
        then = {name: [0] * BANDS for name in counts.names} | earlier.critics
        bands, before = counts.reviews.bands, np.array(earlier.bands)
    # The saved run never looked for a new theme, and counted any mentions of one under "other".
    themes, taxonomy = topics.new_themes or [], topics.taxonomy
    new = {name for theme in themes for name in lineage(taxonomy.parents, theme)[:-1]}
    then = {
        name: x
        for name, x in then.items()
        if name not in new and not (new and name == taxonomy.other)
    }
    in_band = members(bands, len(before))
    by_band = (in_band @ counts.by_node.criticised).toarray().T
    now = np.array([by_band[position[name]] if name in position else 0 * before for name in then])
    now, sizes = now.reshape(len(then), len(before)), in_band.sum(axis=1)
    both = now + np.reshape(list(then.values()), now.shape)
    flags = flag_differences(now[:, None], sizes[None], both, sizes + before)[:, 0]
    changes = {}
    for name, flag in zip(then, flags.tolist(), strict=True):
        reviews, criticising = earlier.groups.get(name, (0, 0))
        changes[name] = Change(reviews, criticising, {1: "rose", 0: "", -1: "fell"}[flag])
    return changes


def _note_lengths(words: np.ndarray, where: str) -> list[str]:
    if words.max() <= _UNLIKE_LENGTHS * words.min():
        return []
    return [
        f"The reviews' mean length runs from {words.min():.0f} to {words.max():.0f} words {where}. "
        "Longer reviews mention more of everything: the flags allow for that, the shares do not."
    ]
