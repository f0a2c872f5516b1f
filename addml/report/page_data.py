"""What the page holds, as JSON values."""

from dataclasses import asdict, astuple
from typing import Any, NamedTuple

import numpy as np

from addml.arrays import digest
from addml.edits.settings import TeachingSettings
from addml.report.analysis import Analysis
from addml.report.comparisons import Change, Comparison
from addml.report.evidence import choose_reviews, evidence
from addml.report.findings import Findings
from addml.report.issue_tables import URGENT_RECALL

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
    return {
        "run": digest([mentions.phrases, topics.groups, topics.labels, asdict(analysis.edits)])[
            :16
        ],
        "input": digest(mentions.texts)[:16],
        "reviews": findings.reviews,
        "rating": findings.rating,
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
        "urgent": _urgent(analysis),
        "held": evidence(analysis, findings, chosen, use),
        "complete": len(chosen) == findings.reviews and bool(is_held.all()),
        "by": findings.comparison and _comparison(findings.comparison, shown),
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
        "questions": [analysis.question(quotes) for quotes in (False, True)],
    }


def _issues(analysis: Analysis, findings: Findings) -> list[dict[str, Any]]:
    entries = []
    for number, (issue, figures) in enumerate(
        zip(analysis.issues.found, findings.issues, strict=True)
    ):
        topic = analysis.topics.groups[issue.group]
        entry = {"label": issue.label, "polarity": issue.polarity, "topic": topic} | asdict(figures)
        if comparison := findings.comparison:
            row = len(findings.nodes) + number
            entry["bySegment"] = comparison.raising[row].tolist()
            entry["flags"] = comparison.flags[row].tolist()
        entries.append(
            entry | {"isNew": issue.is_new, "isNamed": analysis.title(issue) == issue.label}
        )
    return entries


def _urgent(analysis: Analysis) -> dict[str, Any] | None:
    if (urgent := analysis.opinions.urgent) is None:
        return None
    ids = analysis.mentions.rows.ids
    shown = [[ids[x.row][:60], x.sentence, x.kind] for x in urgent[:_MOST_URGENT]]
    return {"count": len(urgent), "sentences": shown, "recall": URGENT_RECALL}


def _comparison(comparison: Comparison, shown: list[int]) -> dict[str, Any]:
    def numbers(values: np.ndarray) -> list[float | None]:
        return [None if np.isnan(value) else round(value, 2) for value in values.tolist()]

    return {
        "column": comparison.column[:100],
        "trend": comparison.segments.is_trend,
        "labels": comparison.segments.labels,
        "note": comparison.segments.note,
        "reviews": comparison.reviews.tolist(),
        "ratings": numbers(comparison.ratings),
        "words": numbers(comparison.words),
        "criticising": comparison.raising[shown].tolist(),
        "flags": comparison.flags[shown].tolist(),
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
