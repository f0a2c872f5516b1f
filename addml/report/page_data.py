"""What the page holds, as JSON values."""

from collections import Counter
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from addml.analysis import Analysis
from addml.arrays import digest
from addml.report.evidence import choose_reviews, evidence
from addml.report.findings import Comparison, Findings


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
    node_of = np.array([*(place.get(name, -2) for name in topics.groups), -1])[topics.labels]
    held = {
        phrase: i for i, phrase in enumerate(np.flatnonzero(node_of > -2)[: room.phrases].tolist())
    }
    chosen = choose_reviews(analysis, room.reviews)
    notes = [note[:1000] for note in [*analysis.notes, *findings.notes][:50]]
    if len(held) < len(node_of):
        notes.append("This page holds the most mentioned groups and phrases; groups.csv has all.")
    words = _attended_words(analysis)
    return {
        "run": digest(
            [mentions.phrases, topics.groups, topics.labels, asdict(analysis.model.edits)]
        )[:16],
        "reviews": findings.reviews,
        "rating": findings.rating,
        "nodes": [
            asdict(node)
            | {"parent": place[findings.nodes[node.parent].name] if node.depth else -1}
            | {"words": words.get(node.name, [])}
            for node in (findings.nodes[i] for i in shown)
        ],
        "other": topics.taxonomy.other,
        "phrases": [[int(node_of[i]), int(mentions.counts[i]), *mentions.forms[i]] for i in held],
        "issues": [
            [place.get(topics.groups[x.group], -1), x.polarity, x.text[:100], x.reviews]
            for x in analysis.issues
        ],
        "held": evidence(analysis, findings, chosen, held),
        "complete": len(chosen) == findings.reviews and len(held) == len(node_of),
        "by": findings.comparison and _comparison(findings.comparison, shown),
        "earlier": findings.earlier_reviews and _earlier(analysis, findings, room),
        "doubts": [
            [held[d.phrase], [topics.groups[g] for g in d.alternatives]]
            for d in topics.doubts
            if d.phrase in held
        ],
        "suggestions": list(map(asdict, topics.suggestions)),
        "moved": [[move.phrase, move.was, move.now] for move in topics.moved[: room.phrases]],
        "edits": asdict(analysis.model.edits),
        "notes": notes,
        "questions": [analysis.question(quotes).text for quotes in (False, True)],
    }


def _attended_words(analysis: Analysis) -> dict[str, list[str]]:
    words: dict[str, Counter[str]] = {name: Counter() for name in analysis.topics.groups}
    for phrase, attended in analysis.attended.items():
        if (label := analysis.topics.labels[phrase]) >= 0:
            words[analysis.topics.groups[label]].update(attended)
    return {name: [word[:40] for word, _ in found.most_common(12)] for name, found in words.items()}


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
        "criticising": comparison.criticising[shown].tolist(),
        "flags": comparison.flags[shown].tolist(),
    }


def _earlier(analysis: Analysis, findings: Findings, room: Room) -> dict[str, Any]:
    changed = [
        [name, x.criticising, x.direction] for name, x in findings.changes.items() if x.direction
    ]
    themes = (analysis.topics.new_themes or [])[: room.nodes]
    return {"reviews": findings.earlier_reviews, "changes": changed, "themes": themes}
