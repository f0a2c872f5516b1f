"""Every figure of a run, once. The page, the terminal and the tables all show these."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from addml.corpus.ratings import NEGATIVE
from addml.corpus.rows import EMPTY, NOT_READ, REPEAT
from addml.report.analysis import Analysis
from addml.report.comparisons import DIRECTIONS, Change, Comparison, compare_runs, compare_segments
from addml.report.counting import Counts
from addml.report.statistics import rating_effects, share_interval, steadied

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
class IssueFigures:
    """Of the reviews that raise an issue."""

    reviews: int
    rating: float | None  # their mean
    effect: tuple[float, float, float] | None  # as a node's
    cost: float | None  # likewise, but of the steadied effect


@dataclass(frozen=True)
class Findings:
    reviews: int  # that count
    uncounted: dict[str, int]  # rows, by the reason
    rating: float | None
    nodes: list[Node]
    priorities: list[int]  # the criticised topics, the one to fix first first
    issues: list[IssueFigures]  # in the order of the analysis
    complaints: list[int]  # issues, the one to fix first first
    wishes: list[int]  # the most raised first
    praise: list[int]  # likewise
    comparisons: list[Comparison]  # one for each column of `--by`
    earlier_reviews: int | None
    changes: dict[str, Change]  # also of nodes that this input lacks
    issue_changes: dict[str, Change]  # likewise, by label
    notes: list[str]

    @property
    def over_time(self) -> Comparison | None:
        return next((each for each in self.comparisons if each.segments.is_trend), None)

    @property
    def left_out(self) -> str:
        """A sentence on the rows that are in no count, if there are any."""
        words = {REPEAT: "repeat another", EMPTY: "have no text", NOT_READ: "were not read"}
        parts = [
            f"{self.uncounted[x]:,} that {what}" for x, what in words.items() if x in self.uncounted
        ]
        return f"Rows left out of every figure: {', '.join(parts)}." if parts else ""

    def trend_of(self, item: int) -> str:
        """ "rose", "fell" or nothing. Items are nodes, then issues."""
        return DIRECTIONS[self.over_time.trends[item]] if self.over_time else ""

    def interval(self, count: int) -> tuple[float, float]:
        """Of a share of all reviews."""
        return share_interval(count, self.reviews)


def find(analysis: Analysis) -> Findings:
    counts, earlier, found = analysis.counts, analysis.earlier, analysis.issues.found
    most_mentioned = np.argsort(-counts.by_node.mentioned.sum(axis=0), kind="stable")
    tested = np.sort(most_mentioned[:_MOST_TESTED])
    nodes, issues = _nodes(analysis, tested), _issues(analysis)
    criticised = [i for i, node in enumerate(nodes) if node.is_topic and node.criticising]
    most_raised = sorted(range(len(found)), key=lambda i: (-issues[i].reviews, found[i].label))
    faults = [i for i in most_raised if found[i].polarity == NEGATIVE and not found[i].is_wish]
    comparisons = [compare_segments(analysis, x, tested) for x in analysis.mentions.rows.by]
    changes, issue_changes = compare_runs(analysis, earlier) if earlier else ({}, {})

    notes = []
    for each in comparisons:
        if not each.segments.is_trend:
            notes += _note_lengths(each.words[each.reviews > 0], f"by {each.column}")
        elif undated := len(counts.reviews) - each.reviews.sum():
            notes.append(f"{undated:,} review(s) have no date in {each.column}.")
    if earlier and earlier.bands is None:
        notes.append(
            "Warning: the saved run has no record of its reviews' lengths, and longer reviews "
            "mention more of everything. Rerun `addml group` to allow for that."
        )
    rated = counts.reviews.ratings[np.isfinite(counts.reviews.ratings)]
    return Findings(
        reviews=len(counts.reviews),
        uncounted=dict(Counter(counts.reasons)),
        rating=float(rated.mean()) if len(rated) else None,
        nodes=nodes,
        priorities=sorted(criticised, key=lambda i: (-_harm(nodes[i].cost), -nodes[i].criticising)),
        issues=issues,
        complaints=sorted(faults, key=lambda i: -_harm(issues[i].cost)),
        wishes=[i for i in most_raised if found[i].is_wish],
        praise=[i for i in most_raised if found[i].polarity != NEGATIVE],
        comparisons=comparisons,
        earlier_reviews=earlier.reviews if earlier else None,
        changes=changes,
        issue_changes=issue_changes,
        notes=notes,
    )


def _harm(cost: float | None) -> float:
    """What ranks first. Where it is too small to tell, the count decides."""
    return round(max(cost or 0, 0), 3)


def _controls(analysis: Analysis) -> np.ndarray:
    """A verdict says what the rating says, so allowing for it would hide what a topic costs."""
    is_root = np.array(analysis.topics.groups) == analysis.topics.taxonomy.root
    sizes = np.where(is_root, -1, analysis.counts.by_group.mentioned.sum(axis=0))
    return np.argsort(-sizes, kind="stable")[: min((sizes >= 0).sum(), _MOST_TESTED)]


def _nodes(analysis: Analysis, tested: np.ndarray) -> list[Node]:
    counts, taxonomy = analysis.counts, analysis.topics.taxonomy
    groups, parents = analysis.topics.groups, set(counts.parents)
    critics, covers = counts.by_node.criticised, counts.covers[:, tested].toarray()
    effects = np.full((len(counts.names), 3), np.nan)
    effects[tested] = rating_effects(counts, _controls(analysis), critics[:, tested], covers)
    costs = -effects[:, 0] * _rated_share(counts, critics)
    topics = set(groups) - {taxonomy.root, taxonomy.other} or set(groups)
    totals = zip(
        *(table.sum(axis=0).tolist() for table in vars(counts.by_node).values()), strict=True
    )
    nodes = []
    for i, (name, (reviews, praising, criticising)) in enumerate(
        zip(counts.names, totals, strict=True)
    ):
        place = name, counts.parents[i], int(counts.depths[i]), name in topics, i in parents
        figures = reviews, praising, criticising, _effect(effects[i]), _number(costs[i])
        nodes.append(Node(*place, *figures))
    return nodes


def _issues(analysis: Analysis) -> list[IssueFigures]:
    counts, found, raised = analysis.counts, analysis.issues.found, analysis.counts.by_issue
    covers = np.arange(len(analysis.topics.groups))[:, None] == [issue.group for issue in found]
    effects = rating_effects(counts, _controls(analysis), raised, covers)
    is_complaint = np.array([issue.polarity == NEGATIVE for issue in found], bool)
    costs = -_rated_share(counts, raised)
    for side in (is_complaint, ~is_complaint):
        costs[side] *= steadied(effects[side])
    rated = np.isfinite(counts.reviews.ratings)
    with np.errstate(invalid="ignore"):
        ratings = np.where(rated, counts.reviews.ratings, 0) @ raised / (rated.astype(int) @ raised)
    return [
        IssueFigures(reviews, _number(ratings[i]), _effect(effects[i]), _number(costs[i]))
        for i, reviews in enumerate(raised.sum(axis=0).tolist())
    ]


def _rated_share(counts: Counts, table: sparse.csr_array) -> np.ndarray:
    rated = np.isfinite(counts.reviews.ratings)
    return rated.astype(int) @ table / max(rated.sum(), 1)


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def _effect(row: np.ndarray) -> tuple[float, float, float] | None:
    middle, low, high = row.tolist()
    return None if np.isnan(middle) else (middle, low, high)


def _note_lengths(words: np.ndarray, where: str) -> list[str]:
    if words.max() <= _UNLIKE_LENGTHS * words.min():
        return []
    return [
        f"The reviews' mean length runs from {words.min():.0f} to {words.max():.0f} words {where}. "
        "Longer reviews mention more of everything: the flags allow for that, the shares do not."
    ]
