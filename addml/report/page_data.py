"""What the page holds, as JSON values."""

import contextlib
from collections import Counter
from dataclasses import asdict, astuple
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from addml.arrays import digest
from addml.corpus.dates import names_time, read_dates
from addml.corpus.masking import mask_name
from addml.corpus.rows import Rows
from addml.corpus.scales import LOW, on_one_scale
from addml.edits.settings import TeachingSettings
from addml.errors import InputError, some
from addml.report.analysis import Analysis
from addml.report.comparisons import Change, Comparison
from addml.report.evidence import choose_reviews, evidence
from addml.report.findings import Findings
from addml.report.issue_tables import URGENT_RECALL
from addml.report.segments import THIN_PERIOD
from addml.report.statistics import FALSE_FLAG
from addml.report.trends import LEAST_RAISING

_MOST_URGENT = 200


class Room(NamedTuple):
    """How much the page holds of each, the largest first. The tables always hold everything."""

    nodes: int
    phrases: int
    reviews: int


def page_data(analysis: Analysis, findings: Findings, room: Room) -> dict[str, Any]:
    topics, mentions = analysis.topics, analysis.mentions
    sizes = np.array([node.reviews for node in findings.nodes])
    shown = np.sort(np.argsort(-sizes, kind="stable")[: room.nodes]).tolist()  # parents rank first
    place = {findings.nodes[node].name: position for position, node in enumerate(shown)}
    node_of = np.array([*(place.get(name, -2) for name in topics.groups), -1])  # -1 is ignored
    phrase_node = node_of[topics.of_phrase]
    held = np.flatnonzero(phrase_node > -2)[: room.phrases]
    position = dict(zip(held.tolist(), range(len(held)), strict=True))
    # A use is a phrase in one group.
    is_held = np.isin(mentions.phrase, held) & (node_of[topics.labels] > -2)
    keys = mentions.phrase[is_held].astype(np.int64) * len(node_of) + topics.labels[is_held] % len(
        node_of
    )
    keys, held_use, use_counts = np.unique(keys, return_inverse=True, return_counts=True)
    use = np.full(len(is_held), -1)
    use[is_held] = held_use
    uses = np.searchsorted(held, keys // len(node_of)), node_of[keys % len(node_of)], use_counts
    chosen = choose_reviews(analysis, room.reviews)
    notes = [note[:1000] for note in [*analysis.notes, *findings.notes][:50]]
    if not is_held.all():
        notes.append("This page holds the most mentioned groups and phrases; groups.csv has all.")
    words = {
        name: [word[:40] for word, _ in found.most_common(12)]
        for name, found in zip(topics.groups, analysis.attended, strict=True)
    }
    issue_items = range(len(findings.nodes), len(findings.nodes) + len(findings.issues))
    trend_bar = -float(ndtri(FALSE_FLAG / 2 / (len(shown) + len(issue_items))))
    values = {
        "run": digest([mentions.phrases, topics.groups, topics.labels, asdict(analysis.edits)])[
            :16
        ],
        "input": digest(mentions.texts)[:16],
        "reviews": findings.reviews,
        "title": _title(mentions.rows),
        "quotes": analysis.quotes,
        "leftOut": findings.left_out,
        "rating": findings.rating,
        "scale": on_one_scale(mentions.rows.scales)[1],
        "isTurned": any(scale.best == LOW for scale in mentions.rows.scales),
        "nodes": [
            asdict(node)
            | {"parent": place[findings.nodes[node.parent].name] if node.depth else -1}
            | {"words": words.get(node.name, [])}
            for node in (findings.nodes[i] for i in shown)
        ],
        "other": topics.taxonomy.other,
        "phrases": [[int(phrase_node[i]), *mentions.forms[i]] for i in held],
        "uses": np.column_stack(uses).tolist(),
        "issues": _issues(analysis, findings),
        "ranked": {name: getattr(findings, name) for name in ("complaints", "wishes", "praise")},
        "urgent": _urgent(analysis, chosen),
        "held": evidence(analysis, findings, chosen, use),
        "complete": len(chosen) == findings.reviews and bool(is_held.all()),
        "by": [_comparison(each, [*shown, *issue_items]) for each in findings.comparisons],
        "trendTest": {"leastRaising": LEAST_RAISING, "z": trend_bar, "thin": THIN_PERIOD},
        "earlier": findings.earlier_reviews and _earlier(analysis, findings, room),
        "doubts": [
            [position[d.phrase], [topics.groups[g] for g in d.alternatives]]
            for d in analysis.doubts
            if d.phrase in position
        ],
        "doubtful": [[topics.groups[g] for g in d.alternatives] for d in analysis.doubtful],
        "teachesFrom": TeachingSettings().least_sentences,
        "suggestions": list(map(asdict, topics.suggestions)),
        "moved": [astuple(move) for move in topics.moved[: room.phrases // 5 + 1]],
        "edits": asdict(analysis.edits),
        "notes": notes,
        "questions": [analysis.question(quotes) for quotes in (False, analysis.quotes)],
    }
    return values if analysis.quotes else values | _without_quotes(values, analysis)


def _without_quotes(values: dict[str, Any], analysis: Analysis) -> dict[str, Any]:
    """What takes the place of each value that holds a reviewer's sentence."""
    mentions, issues, names = analysis.mentions, analysis.issues, {}
    for number, entry in enumerate(values["issues"]):
        uses = Counter(mentions.phrase[issues.of == number].tolist())
        phrases = " / ".join(mentions.phrases[phrase] for phrase, _ in uses.most_common(2))
        names[entry["label"]] = entry["label"] if entry["isNamed"] else phrases
    openings = {code.sentence[:20] for code in analysis.edits.codes}
    earlier = values["earlier"]
    return {
        "issues": [x | {"label": names[x["label"]], "isNamed": True} for x in values["issues"]],
        "urgent": values["urgent"] and values["urgent"] | {"sentences": []},
        "earlier": earlier
        and earlier
        | {"issues": [[names[x], *rest] for x, *rest in earlier["issues"] if x in names]},
        "moved": [move for move in values["moved"] if not move[3]],
        "edits": values["edits"] | {"codes": []},
        "doubtful": [],
        "notes": [note for note in values["notes"] if not any(text in note for text in openings)],
    }


def _title(rows: Rows) -> str:
    """The files' names without their folders, and their first and last dates."""
    files = [scale.name.partition(", sheet ")[0] for scale in rows.scales]
    names = dict.fromkeys(PurePath(name).name for name in files if not name.startswith("the "))
    dates = next(iter(rows.dates.values()), None)
    for column in () if dates else filter(names_time, rows.columns):
        with contextlib.suppress(InputError):
            dates = dates or read_dates("", column, rows.columns, None)
    days = [date.day for date in dates or () if date]
    span = dict.fromkeys(
        f"{day.day} {day:%b %Y}" for day in ((min(days), max(days)) if days else ())
    )
    return ", ".join(filter(None, (some(names, 3)[:200], " to ".join(span))))


def _issues(analysis: Analysis, findings: Findings) -> list[dict[str, Any]]:
    entries = []
    for issue, figures in zip(analysis.issues.found, findings.issues, strict=True):
        topic = analysis.topics.groups[issue.group]
        entry = {"label": issue.label, "polarity": issue.polarity, "topic": topic} | asdict(figures)
        entries.append(
            entry | {"isNew": issue.is_new, "isNamed": analysis.title(issue) == issue.label}
        )
    return entries


def _urgent(analysis: Analysis, chosen: np.ndarray) -> dict[str, Any] | None:
    if (urgent := analysis.opinions.urgent) is None:
        return None
    ids = analysis.mentions.rows.ids
    rows = analysis.counts.reviews.first_row[chosen].tolist()
    held = {row: position for position, row in enumerate(rows)}  # so that a filter can find it
    shown = [
        [mask_name(ids[x.row])[:60], x.sentence, x.kind, held.get(x.row, -1)]
        for x in urgent[:_MOST_URGENT]
    ]
    return {"count": len(urgent), "sentences": shown, "recall": URGENT_RECALL}


def _comparison(comparison: Comparison, shown: list[int]) -> dict[str, Any]:
    def numbers(values: np.ndarray) -> list[float | None]:
        return [None if np.isnan(value) else round(value, 2) for value in values.tolist()]

    return {
        "column": comparison.column[:100],
        "trend": comparison.segments.is_trend,
        "labels": comparison.segments.labels,
        "choices": comparison.segments.choices,
        "reviews": comparison.reviews.tolist(),
        "ratings": numbers(comparison.ratings),
        "words": numbers(comparison.words),
        "raising": comparison.raising[shown].tolist(),
        "flags": comparison.flags[shown].tolist(),
        "trends": comparison.trends[shown].tolist(),
        "spikes": [np.flatnonzero(row).tolist() for row in comparison.spikes[shown]],
    }


def _earlier(analysis: Analysis, findings: Findings, room: Room) -> dict[str, Any]:
    def changed(changes: dict[str, Change]) -> list[Any]:
        return [[name, x.raising, x.direction] for name, x in changes.items() if x.direction]

    return {
        "reviews": findings.earlier_reviews,
        "changes": changed(findings.changes),
        "issues": changed(findings.issue_changes),
        "themes": (analysis.topics.new_themes or [])[: room.nodes],
    }
