"""The reviews behind the figures, in the compact form that the page holds them in."""

from collections import defaultdict
from typing import Any

import numpy as np

from addml.corpus.masking import mask_name
from addml.edits.codes import sentences_of
from addml.report.analysis import Analysis
from addml.report.findings import Findings

_LONGEST_TEXT = 4000


def choose_reviews(analysis: Analysis, most: int) -> np.ndarray:
    """All reviews, or a seeded random sample, in the input's order."""
    total = len(analysis.counts.reviews)
    return np.sort(np.random.default_rng(0).permutation(total)[:most])


def evidence(
    analysis: Analysis, findings: Findings, chosen: np.ndarray, uses: np.ndarray
) -> list[Any]:
    """For each chosen review: its id, rating, segments, band of length, text, mentions and other
    sentences. Without `quotes` it has no id and no text.

    The mentions are one flat list, with nine numbers for each: the position of its use among those
    that the page holds (`uses`, or -1); as JavaScript counts them, its start in the text, its
    length, and how far its sentence reaches before and after it; its polarity; how good an example
    it is from 0 to 99; its issue or -1; and its rank among the doubtful, -1, or -2 if it is coded.
    A sentence with no mention has two numbers, its start and its length.
    """
    mentions, opinions, table = analysis.mentions, analysis.opinions, analysis.counts.reviews
    review = analysis.counts.review_of
    which = np.flatnonzero(np.isin(review, chosen) & (uses >= 0))
    issue_of = analysis.issues.of
    fit = np.where(issue_of >= 0, analysis.issues.fit, analysis.fit)
    merit = 99 * opinions.confidence**0.5 * fit.clip(0, 1)
    rank = np.where(analysis.is_coded, -2, -1)
    rank[[doubt.mention for doubt in analysis.doubtful]] = range(len(analysis.doubtful))
    columns = (
        x[which].tolist()
        for x in (review, uses, opinions.polarity, merit.astype(int), issue_of, rank)
    )
    own = defaultdict(list)
    for span, number, *rest in zip(mentions.spans.take(which), *columns, strict=True):
        own[number].append((span, *rest))

    entries = []
    for number in chosen.tolist():
        text, flat, at = shortened(table.texts[number], _LONGEST_TEXT), [], 0
        met: set[tuple[str, int]] = set()
        for (sentence, start, end), use, *rest in own[number]:
            if (sentence, start) in met:  # the review has this sentence again
                at, met = at + 1, set()
            met.add((sentence, start))
            at = text.find(sentence, at if sentence in text[at:] else 0)
            if at < 0:  # it lies past the cut
                at, text = len(text) + 1, f"{text}\n{sentence}"
            parts = text[: at + start], sentence[start:end], sentence[:start], sentence[end:]
            flat += [use, *map(_units, parts), *rest]
        rating = None if np.isnan(table.ratings[number]) else float(f"{table.ratings[number]:.4g}")
        segments = [int(each.segments.choice[number]) for each in findings.comparisons]
        name = mask_name(mentions.rows.ids[table.first_row[number]])[:60]
        others = _other_sentences(table.texts[number], text, {span[0] for span, *_ in own[number]})
        if not analysis.quotes:
            name, text, others = "", "", []
        entries.append([name, rating, segments, int(table.bands[number]), text, flat, others])
    return entries


def _other_sentences(whole: str, shown: str, with_mentions: set[str]) -> list[int]:
    if sum(len(sentence) + 1 for sentence in with_mentions) > len(whole):
        return []
    places, at = [], 0
    for sentence in sentences_of(whole):
        if (start := shown.find(sentence, at)) >= 0:
            at = start + len(sentence)
            if sentence not in with_mentions:
                places += [_units(shown[:start]), _units(sentence)]
    return places


def shortened(text: str, most: int) -> str:
    """At most about so many characters, cut between words where there are any."""
    return text if len(text) <= most else text[:most].rsplit(maxsplit=1)[0] + " …"


def _units(text: str) -> int:
    """The length in UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2
