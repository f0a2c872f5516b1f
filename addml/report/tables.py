"""The CSV files."""

import csv
import heapq
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, repeat
from pathlib import Path
from typing import Any

from scipy import sparse

from addml.corpus.ratings import SENTIMENTS
from addml.corpus.table import distinct_names
from addml.progress import track
from addml.report.analysis import Analysis
from addml.report.counting import ReviewTable
from addml.report.findings import Findings
from addml.topics.taxonomy import Taxonomy

GROUP_COLUMNS = ("phrase", "group", "mentions")
_REVIEW_COLUMNS = (
    "review",
    "rating",
    "segment",
    "praised",
    "criticised",
    "text",
    "mentioned",
    "words",
    "counted",
)
_MENTION_COLUMNS = ("review", "sentence", "phrase", "start", "end", "group", "sentiment")
_LAST_MENTION_COLUMNS = ("issue", "wish", "confidence")
DIGITS = 4
_FORMULA = tuple("=+-@\t\r")


def group_rows(taxonomy: Taxonomy, counts: Mapping[str, int]) -> list[tuple[str, str, int]]:
    """The most mentioned group first, and in each the most mentioned spelling."""
    totals = dict.fromkeys(taxonomy.parents, 0)
    for spelling, group in taxonomy.group_of.items():
        totals[group] += counts[spelling]
    rows = [(spelling, group, counts[spelling]) for spelling, group in taxonomy.group_of.items()]
    return sorted(rows, key=lambda row: (-totals[row[1]], row[1], -row[2], row[0]))


def mention_columns(analysis: Analysis) -> list[str]:
    """The input's other columns keep their names and their places."""
    return distinct_names(
        [*_MENTION_COLUMNS, *analysis.mentions.rows.columns, *_LAST_MENTION_COLUMNS]
    )


def mention_rows(analysis: Analysis) -> Iterator[list[Any]]:
    """In the input's order. An ignored phrase keeps any rows that the input had, ungrouped."""
    mentions, names = analysis.mentions, [*analysis.topics.groups, ""]
    ids, others = mentions.rows.ids, list(mentions.rows.columns.values())
    opinions, issues = analysis.opinions, [*(x.label for x in analysis.issues.found), ""]
    places = zip(mentions.spans, mentions.row, analysis.topics.labels, strict=True)
    judged = opinions.polarity, analysis.issues.of, opinions.wish, opinions.confidence
    for (span, row, label), polarity, issue, wish, confidence in zip(places, *judged, strict=True):
        if label >= 0 or mentions.given:
            text, start, end = span
            first = ids[row], text, text[start:end], start, end, names[label], SENTIMENTS[polarity]
            last = issues[issue], int(wish), round(float(confidence), 2)
            yield [*first, *(column[row] for column in others), *last]


def review_columns(analysis: Analysis) -> list[str]:
    """`segment` is the first column of `--by`, and `segment_2` the second."""
    return [
        *_REVIEW_COLUMNS,
        *(f"segment_{n + 1}" for n in range(1, len(analysis.mentions.rows.by))),
    ]


def review_rows(analysis: Analysis) -> Iterator[list[Any]]:
    """A row for every review. It names the groups alone, without the nodes above them."""
    counts, groups, rows = analysis.counts, analysis.topics.groups, analysis.mentions.rows

    def names(table: sparse.csr_array) -> Iterator[str]:
        columns, bounds = table.indices.tolist(), table.indptr.tolist()
        return ("; ".join(sorted(groups[g] for g in columns[a:b])) for a, b in pairwise(bounds))

    def segment(column: str, row: int) -> str:
        if column not in rows.dates:
            return rows.columns[column][row]
        return date.day.isoformat() if (date := rows.dates[column][row]) else ""

    def table(
        reviews: ReviewTable, found: Iterable[Sequence[str]]
    ) -> Iterator[tuple[int, list[Any]]]:
        columns = (
            reviews.first_row.tolist(),
            reviews.ratings.tolist(),
            reviews.texts,
            reviews.words.tolist(),
        )
        for row, rating, text, words, (praised, criticised, mentioned, why) in zip(
            *columns, found, strict=True
        ):
            rated = (
                None
                if math.isnan(rating)
                else int(rating)
                if rating.is_integer()
                else round(rating, DIGITS)
            )
            first, *others = [segment(column, row) for column in rows.by] or [""]
            yield (
                row,
                [
                    rows.ids[row],
                    rated,
                    first,
                    praised,
                    criticised,
                    text.strip(),
                    mentioned,
                    words,
                    why,
                    *others,
                ],
            )

    judged = counts.by_group
    found = zip(*map(names, (judged.praised, judged.criticised, judged.mentioned)), repeat(""))
    reasons = (("", "", "", why) for why in counts.reasons)
    return (
        cells
        for _, cells in heapq.merge(table(counts.reviews, found), table(counts.uncounted, reasons))
    )


def topic_rows(findings: Findings) -> list[dict[str, Any]]:
    """A row for every node, as the tree is read. Shares are of all reviews."""
    rows = []
    for item, node in enumerate(findings.nodes):
        counts = {name: getattr(node, name) for name in ("reviews", "praising", "criticising")}
        row = {
            "topic": node.name,
            "parent": findings.nodes[node.parent].name if node.depth else "",
        } | counts
        for name, count in counts.items():
            row |= with_interval(
                f"{name}_share", (count / findings.reviews, *findings.interval(count))
            )
        row |= with_interval("rating_effect", node.effect)
        row |= {
            "rating_cost": node.cost and round(node.cost, DIGITS),
            "includes_children": node.has_children,
        }
        if total := findings.earlier_reviews:
            change = findings.changes.get(node.name)
            row["earlier_reviews_share"] = change and round(change.reviews / total, DIGITS)
            row["earlier_criticising_share"] = change and round(change.raising / total, DIGITS)
            row["change"] = change.direction if change else ""
        rows.append(row | {"trend": findings.trend_of(item)})
    return rows


def with_interval(name: str, values: Sequence[float] | None) -> dict[str, float | None]:
    rounded = [None] * 3 if values is None else [round(value, DIGITS) for value in values]
    return dict(zip((name, f"{name}_low", f"{name}_high"), rounded, strict=True))


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """CSV for Excel: the byte-order mark keeps accents, an apostrophe keeps text."""

    def guarded(row: Sequence[Any]) -> list[Any]:
        return ["'" + c if type(c) is str and c.startswith(_FORMULA) else c for c in row]

    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(guarded(header))
        writer.writerows(map(guarded, track(rows, f"Writing {path.name}, rows")))
