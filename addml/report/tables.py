"""The CSV files, and the summary on the terminal."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from addml.analysis import Analysis
from addml.corpus.rows import NEGATIVE, POSITIVE, SENTIMENTS
from addml.corpus.table import distinct_names
from addml.errors import printable, some
from addml.progress import track
from addml.report.nodes import Outline, outline
from addml.topics.taxonomy import Taxonomy

GROUP_COLUMNS = ("phrase", "group", "mentions")
ISSUE_COLUMNS = ("group", "sentiment", "issue", "reviews", "quote")
_MENTION_COLUMNS = ("review", "sentence", "phrase", "start", "end", "group", "sentiment")
_FORMULA = tuple("=+-@\t\r")
_SUMMARY_LINES = 30


def group_rows(taxonomy: Taxonomy, counts: Mapping[str, int]) -> list[tuple[str, str, int]]:
    """The most mentioned group first, and in each the most mentioned spelling."""
    totals = dict.fromkeys(taxonomy.parents, 0)
    for spelling, group in taxonomy.group_of.items():
        totals[group] += counts[spelling]
    rows = [(spelling, group, counts[spelling]) for spelling, group in taxonomy.group_of.items()]
    return sorted(rows, key=lambda row: (-totals[row[1]], row[1], -row[2], row[0]))


def mention_columns(analysis: Analysis) -> list[str]:
    return distinct_names([*_MENTION_COLUMNS, *analysis.mentions.rows.columns])


def mention_rows(analysis: Analysis) -> Iterator[list[Any]]:
    """In the input's order. An ignored phrase keeps any rows that the input had, ungrouped."""
    mentions, names = analysis.mentions, [*analysis.topics.groups, ""]
    ids, others = mentions.rows.ids, list(mentions.rows.columns.values())
    parts = (
        mentions.spans,
        mentions.row,
        analysis.topics.labels[mentions.phrase],
        analysis.opinions.polarity,
    )
    for (text, start, end), row, label, sentiment in zip(*parts, strict=True):
        if label >= 0 or mentions.given:
            ours = [
                ids[row],
                text,
                text[start:end],
                start,
                end,
                names[label],
                SENTIMENTS[sentiment],
            ]
            yield ours + [column[row] for column in others]


def issue_rows(analysis: Analysis) -> list[tuple[str, str, str, int, str]]:
    """Complaints first, and of each kind the one in most reviews."""
    spans, groups = analysis.mentions.spans, analysis.topics.groups
    return [
        (
            groups[x.group],
            SENTIMENTS[x.polarity],
            x.text,
            x.reviews,
            spans.sentences[spans.sentence[x.mention]],
        )
        for x in sorted(
            analysis.issues,
            key=lambda issue: (issue.polarity, -issue.reviews, issue.text, groups[issue.group]),
        )
    ]


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """CSV for Excel: the byte-order mark keeps accents, an apostrophe keeps text."""

    def guarded(row: Sequence[Any]) -> list[Any]:
        return ["'" + c if type(c) is str and c.startswith(_FORMULA) else c for c in row]

    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(guarded(header))
        writer.writerows(map(guarded, track(rows, f"Writing {path.name}, rows")))


def summary(analysis: Analysis) -> str:
    """The totals and the top of the tree, safe to print."""
    nodes = outline(analysis)
    levels = np.cumsum(np.bincount(nodes.depths))
    deepest = max(int(np.searchsorted(levels, _SUMMARY_LINES, side="right")) - 1, 1)
    shown = np.flatnonzero(nodes.depths <= deepest)
    phrases, groups = (analysis.topics.labels >= 0).sum(), len(analysis.topics.groups)
    lines = [
        f"{nodes.feelings[0].sum():,} mentions of {phrases:,} phrases in {groups:,} groups",
        "",
        f"{'mentions':>9} {'praise':>7} {'blame':>6}",
        *(_line(nodes, node) for node in shown[:_SUMMARY_LINES]),
    ]
    if left := len(nodes.names) - len(shown[:_SUMMARY_LINES]):
        lines.append(f"{'':25}and {left:,} more")
    if analysis.topics.new_themes:
        lines += ["", f"New themes: {some(analysis.topics.new_themes)}"]
    if suggestions := analysis.topics.suggestions:
        offered = (f"{each.topic} ({each.mentions:,})" for each in suggestions)
        lines += ["", f"Topics that the codebook lacks, with their mentions: {some(offered)}"]
    return "\n".join(printable(line).replace("\n", " ") for line in lines)


def _line(nodes: Outline, node: int) -> str:
    feelings, indent = nodes.feelings[node], "  " * nodes.depths[node]
    praise, blame = feelings[[POSITIVE, NEGATIVE]] / feelings.sum()
    return f"{feelings.sum():>9,} {praise:>7.0%} {blame:>6.0%} {indent} {nodes.names[node][:70]}"
