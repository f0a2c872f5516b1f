"""Mentions from raw reviews. Only sentences with a candidate phrase stay in memory."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from addml.corpus.reviews import Reviews
from addml.corpus.spelling import fold
from addml.opinions.language import note_foreign
from addml.opinions.listed import PhraseList
from addml.opinions.records import Mentions, Search, Spans, collect_mentions, nothing_found
from addml.recipes.rules import candidates, selection


def choose_mentions(reviews: Reviews, places: Sequence[np.ndarray], search: Search) -> Mentions:
    """The listed phrases or the aspects, among the candidates that `scan_reviews` placed."""
    listed, ids = search.listed, reviews.rows.ids
    phrase_list = PhraseList(listed) if listed else None
    plain: list[str] = []
    sentences: list[str] = []
    texts: dict[str, int] = {}
    tables, foreign, row = [], [], 0
    for found in map(candidates.spell_out, reviews.batches(), places):
        numbers = np.array([texts.setdefault(text, len(texts)) for text in found.texts], np.int32)
        table = found.spans + np.array([row, len(sentences), 0, 0, 0], np.int32)
        table[:, 3] = numbers[table[:, 3]]
        tables.append(table)
        sentences += found.sentences
        foreign += [row + review for review in found.foreign]
        plain += found.reviews
        row = len(plain)
    table = np.concatenate(tables)
    del tables
    rows, sentence, start, text, signs = table[reviews.rows.uncounted[table[:, 0]] == ""].T
    notes = note_foreign([ids[i] for i in foreign], len(np.unique(rows)), row)
    if phrase_list is None:
        keys = selection.choose(_count(list(texts), text, signs)) | set(map(fold, search.also))
        parts = np.array([selection.best_part(run, keys) for run in texts], np.int32).reshape(-1, 2)
    else:
        parts = np.array([(0, len(run)) for run in texts], np.int32).reshape(-1, 2)
        notes += phrase_list.note_unmet(texts)
    keep = (parts[:, 1] > 0)[text]
    if not keep.any():
        raise nothing_found(reviews, search)
    used, sentence = np.unique(sentence[keep], return_inverse=True)
    first, last = (start[keep, None] + parts[text[keep]]).T
    spans = Spans([sentences[i] for i in used], sentence.astype(np.int32), first, last)
    mentions = collect_mentions(reviews, plain, spans, rows[keep], notes, search)
    return replace(mentions, unread=np.array(foreign, int))


def _count(texts: list[str], text: np.ndarray, signs: np.ndarray) -> selection.Runs:
    def having(sign: int) -> np.ndarray:
        return np.bincount(text[signs & sign > 0], minlength=len(texts))

    uses = np.bincount(text, minlength=len(texts))
    adjectival = 2 * having(candidates.OPENS_WITH_ADJECTIVE) > uses
    return selection.Runs(
        texts, uses, having(candidates.JUDGED), having(candidates.PRAISED), adjectival
    )
