"""The rows of `recurring-issues.csv` and of `urgent.csv`."""

from collections.abc import Iterator
from itertools import chain, compress
from typing import Any

from addml.corpus.ratings import SENTIMENTS
from addml.report.analysis import Analysis
from addml.report.findings import Findings
from addml.report.tables import DIGITS, with_interval

URGENT_COLUMNS = ("review", "sentence", "kind", "confidence")
URGENT_RECALL = "In tests, this list had about 6 in 10 of such reviews."
"""Stands beside the list wherever it is shown. The tagger's card has the measurement."""

_ISSUE_COLUMNS = """group sentiment issue reviews quote wish share share_low share_high
rating_effect rating_effect_low rating_effect_high rating_cost more_in less_in""".split()


def issue_columns(findings: Findings) -> list[str]:
    return _ISSUE_COLUMNS + ["earlier_share", "change"] * bool(findings.earlier_reviews) + ["trend"]


def issue_rows(analysis: Analysis, findings: Findings) -> Iterator[list[Any]]:
    """Complaints, the one to fix first first; then wishes, and then praise."""
    spans = analysis.mentions.spans
    for number in (*findings.complaints, *findings.wishes, *findings.praise):
        issue, figures = analysis.issues.found[number], findings.issues[number]
        row: dict[str, Any] = {
            "group": analysis.topics.groups[issue.group],
            "sentiment": SENTIMENTS[issue.polarity],
            "issue": issue.label,
            "reviews": figures.reviews,
            "quote": spans.sentences[spans.sentence[issue.quote]],
            "wish": int(issue.is_wish),
            "rating_cost": figures.cost and round(figures.cost, DIGITS),
            "change": "new" if issue.is_new else "",
        }
        share = figures.reviews / findings.reviews
        row |= with_interval("share", (share, *findings.interval(figures.reviews)))
        row |= with_interval("rating_effect", figures.effect)
        item = len(findings.nodes) + number
        for column, flag in (("more_in", 1), ("less_in", -1)) if findings.comparisons else ():
            marked = (
                compress(x.segments.labels, x.flags[item] == flag) for x in findings.comparisons
            )
            row[column] = "; ".join(chain(*marked))
        row["trend"] = findings.trend_of(item)
        if findings.earlier_reviews and (change := findings.issue_changes.get(issue.label)):
            row["earlier_share"] = round(change.raising / findings.earlier_reviews, DIGITS)
            row["change"] = change.direction
        yield [row.get(column) for column in issue_columns(findings)]


def urgent_rows(analysis: Analysis) -> list[tuple[str, str, str, float]]:
    """The surest first."""
    ids = analysis.mentions.rows.ids
    return [(ids[x.row], x.sentence, x.kind, x.confidence) for x in analysis.opinions.urgent or []]
