"""What the report says, as plain data."""

from collections import Counter
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from addml.analysis import Analysis, reviews_by_group, tally
from addml.corpus.rows import NEGATIVE, NEUTRAL, POSITIVE
from addml.opinions.records import Spans
from addml.report.nodes import outline
from addml.report.segments import segments

_CONTEXT_CHARACTERS = 130
_CANDIDATES = 60
_COMFORTABLE_LENGTH = 90


class Detail(NamedTuple):
    """How much of the largest groups the report holds. The tables always hold everything."""

    nodes: int
    spellings: int
    examples: int


def findings(analysis: Analysis, detail: Detail) -> dict[str, Any]:
    """Counts are in the order negative, neutral, positive."""
    mentions, nodes = analysis.mentions, outline(analysis)
    first_rows = np.unique(mentions.rows.review, return_index=True)[1]
    ratings = mentions.rows.ratings[first_rows]
    mentioned, blamed = (
        reviews_by_group(mentions, analysis.topics.labels, which)
        for which in (True, analysis.opinions.polarity == NEGATIVE)
    )
    totals = nodes.feelings.sum(axis=1)
    shown = np.sort(np.argsort(-totals, kind="stable")[: detail.nodes])  # parents rank first
    place = {int(node): position for position, node in enumerate(shown)} | {-1: -1}
    node_mentioned, node_blamed = (
        mentioned @ nodes.covers[:, shown],
        blamed @ nodes.covers[:, shown],
    )
    by_node = _review_counts(node_mentioned, node_blamed, ratings)
    entries = [
        {
            "name": nodes.names[n],
            "parent": place[nodes.parents[n]],
            "counts": nodes.feelings[n].tolist(),
        }
        | by_node[position]
        for position, n in enumerate(shown)
    ]
    own = _group_details(analysis, detail, nodes.own, _review_counts(mentioned, blamed, ratings))
    for entry in entries:
        entry["own"] = own.get(entry["name"])
    notes = [note[:1000] for note in analysis.notes[:50]]
    if len(shown) < len(totals) or len(analysis.topics.taxonomy.group_of) > detail.spellings:
        notes.append("This page holds the most mentioned groups and phrases; groups.csv has all.")
    return {
        "reviews": len(first_rows),
        "rating": _mean(np.nansum(ratings), np.isfinite(ratings).sum()),
        "phrases": int((analysis.topics.labels >= 0).sum()),
        "groups": len(analysis.topics.groups),
        "nodes": entries,
        "by": _comparison(analysis, first_rows, node_mentioned, node_blamed),
        "doubts": [
            [mentions.phrases[d.phrase], [analysis.topics.groups[g] for g in d.alternatives]]
            for d in analysis.topics.doubts
        ],
        "other": analysis.topics.taxonomy.other,
        "suggestions": list(map(asdict, analysis.topics.suggestions)),
        "changes": _changes(analysis, detail),
        "edits": asdict(analysis.model.edits),
        "notes": notes,
    }


def _mean(total: float, count: int) -> float | None:
    return round(float(total / count), 2) if count else None


def _review_counts(mentioned: Any, blamed: Any, ratings: np.ndarray) -> list[dict[str, Any]]:
    """For each column: its reviews, those that criticise it, and the mean rating of those."""
    sums, rated = np.nan_to_num(ratings) @ blamed, np.isfinite(ratings).astype(int) @ blamed
    columns = zip(
        mentioned.sum(axis=0).tolist(), blamed.sum(axis=0).tolist(), sums, rated, strict=True
    )
    return [{"reviews": a, "critics": b, "rating": _mean(total, n)} for a, b, total, n in columns]


def _group_details(
    analysis: Analysis, detail: Detail, own: np.ndarray, reviews: list[dict[str, Any]]
) -> dict[str, dict[str, Any]]:
    mentions = analysis.mentions
    phrases: list[list[Any]] = [[] for _ in analysis.topics.groups]
    words: list[Counter[str]] = [Counter() for _ in analysis.topics.groups]
    room = detail.spellings
    for i, (label, forms) in enumerate(zip(analysis.topics.labels, mentions.forms, strict=True)):
        if label >= 0 and (room := room - len(forms)) >= 0:
            phrases[label].append([mentions.phrases[i], int(mentions.counts[i]), list(forms)[1:]])
            words[label].update(analysis.attended.get(i, {}))
    cell = 3 * analysis.topics.labels[mentions.phrase] + analysis.opinions.polarity
    order = np.lexsort((-analysis.opinions.confidence, cell))
    bounds = np.searchsorted(cell[order], np.arange(3 * len(own) + 1))

    issues: list[list[Any]] = [[] for _ in analysis.topics.groups]
    for issue in analysis.issues:
        (quote,) = _quotes(mentions.spans.take(np.array([issue.mention])), 1)
        issues[issue.group].append([issue.polarity, issue.text[:100], issue.reviews, quote])

    def examples(group: int, sentiment: int) -> list[list[str]]:
        ranked = order[bounds[3 * group + sentiment] : bounds[3 * group + sentiment + 1]]
        clearest = ranked[: max(len(ranked) // 3, _CANDIDATES)]
        spread = clearest[:: max(len(clearest) // _CANDIDATES, 1)]
        return _quotes(mentions.spans.take(spread), detail.examples)

    return {
        name: reviews[g]
        | {
            "counts": own[g].tolist(),
            "phrases": phrases[g],
            "issues": issues[g],
            "words": [word[:40] for word, _ in words[g].most_common(12)],
            "examples": [examples(g, sentiment) for sentiment in (NEGATIVE, NEUTRAL, POSITIVE)],
        }
        for g, name in enumerate(analysis.topics.groups)
    }


def _quotes(spans: Spans, most: int) -> list[list[str]]:
    """Distinct sentences of a readable length, each as the text before, of and after the phrase."""
    distinct = {text.lower(): (text, start, end) for text, start, end in spans}
    chosen = sorted(distinct.values(), key=lambda s: abs(len(s[0]) - _COMFORTABLE_LENGTH) // 30)
    quotes = []
    for text, start, end in chosen[:most]:
        first, last = max(start - _CONTEXT_CHARACTERS, 0), end + _CONTEXT_CHARACTERS
        before, after = (
            "…" * (first > 0) + text[first:start],
            text[end:last] + "…" * (last < len(text)),
        )
        quotes.append([before, text[start:end], after])
    return quotes


def _comparison(analysis: Analysis, first_rows: np.ndarray, mentioned: Any, blamed: Any) -> Any:
    rows = analysis.mentions.rows
    if rows.by is None:
        return None
    found = segments(rows.by, [rows.columns[rows.by][row] for row in first_rows])
    reviews = np.flatnonzero(found.of >= 0)
    shape = len(found.labels), len(first_rows)
    members = sparse.csr_array((np.ones(len(reviews), int), (found.of[reviews], reviews)), shape)
    return {
        "column": rows.by[:100],
        "trend": found.is_trend,
        "labels": found.labels,
        "note": found.note,
        "reviews": members.sum(axis=1).tolist(),
        "said": (members @ mentioned).toarray().T.tolist(),
        "blamed": (members @ blamed).toarray().T.tolist(),
    }


def _changes(analysis: Analysis, detail: Detail) -> Any:
    """Each group's reviews and critics, in the saved run and now."""
    if analysis.topics.new_themes is None:
        return None
    then = analysis.model.tallies
    now = tally(analysis.opinions, analysis.topics)
    rows = [
        (name, then.groups.get(name, [0, 0]), now.groups.get(name, [0, 0]))
        for name in then.groups | now.groups
    ]
    rows.sort(key=lambda row: -abs(row[2][0] / now.reviews - row[1][0] / then.reviews))
    themes = analysis.topics.new_themes[: detail.nodes]
    return {"reviews": then.reviews, "groups": rows[: detail.nodes], "themes": themes}
