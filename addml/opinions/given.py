"""Mentions that the input itself marks."""

import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np

from addml.corpus import limits
from addml.corpus.columns import Columns
from addml.corpus.masking import mask
from addml.corpus.reviews import Reviews
from addml.corpus.spelling import find_whole
from addml.corpus.table import one_line_end, unguard
from addml.errors import InputError, some
from addml.opinions.records import Mentions, Search, Spans, collect_mentions


def read_given(reviews: Reviews, search: Search) -> Mentions:
    """A mention for each usable row, with notes on the rows skipped."""
    sentences: dict[str, int] = {}
    found: list[tuple[int, int, int, int]] = []
    repeats: Counter[int] = Counter()
    texts, notes, row = [], [], -1
    for source in reviews.sources:
        (table, columns), skipped = source, defaultdict(list)
        assert columns.phrase is not None
        for number, cells in source.rows():
            row += 1
            sentence, phrase = cells[columns.text], unguard(cells[columns.phrase].strip())
            texts.append(mask(one_line_end(unguard(sentence))))
            where = f"{table.name}, row {number}"
            if not sentence.strip() or not phrase.strip():
                skipped["have no sentence or no phrase"].append(number)
                continue
            if len(phrase) > limits.PHRASE_CHARACTERS:
                raise InputError(
                    f"{where}: the phrase is longer than {limits.PHRASE_CHARACTERS} characters. "
                    "Check that the columns are not swapped."
                )
            if offsets := _offsets(cells, columns, where):
                sentence, start, end = _checked(sentence, phrase, *offsets, where)
            elif places := list(find_whole(phrase, sentence := one_line_end(unguard(sentence)))):
                # Rows that repeat a phrase in one sentence take its occurrences in turn.
                use = hash((columns.id is not None and cells[columns.id], sentence, phrase.lower()))
                ordinal = "" if columns.ordinal is None else cells[columns.ordinal].strip()
                turn = int(ordinal[:9]) if ordinal.isdecimal() else repeats[use]
                start, end = places[turn % len(places)]
                repeats[use] += len(places) > 1
            else:
                skipped["have a phrase that is not a whole word of the sentence"].append(number)
                continue
            texts[row] = sentence = mask(sentence, same_length=True)
            found.append((sentences.setdefault(sentence, len(sentences)), start, end, row))
        notes += [
            f"{table.name}: skipped {len(numbers):,} row(s) that {why} ({some(numbers, 20)})."
            for why, numbers in skipped.items()
        ]
    if not found:
        raise InputError(f"There are no usable rows. {' '.join(notes)} Mend those rows.")
    sentence_of, starts, ends, rows = np.array(found, np.int32).T
    spans = Spans(list(sentences), sentence_of, starts, ends)
    if search.listed:
        notes.append("The input marks its own phrases, so the list was not used.")
    return collect_mentions(reviews, texts, spans, rows, notes, search)


def _offsets(cells: list[str], columns: Columns, where: str) -> tuple[int, int | None] | None:
    start, end = ("" if i is None else cells[i].strip() for i in (columns.start, columns.end))
    if not start and not end:
        return None
    numbers = [re.fullmatch(r"(\d{1,9})(?:[.,]0*)?", cell) for cell in (start, end)]
    if not numbers[0] or (end and not numbers[1]):
        raise InputError(
            f"{where}: the offsets {start[:20]!r} and {end[:20]!r} are not whole numbers from 0. "
            "Correct them, or leave both empty to have the phrase searched for."
        )
    return int(numbers[0][1]), int(numbers[1][1]) if numbers[1] else None


def _checked(
    sentence: str, phrase: str, start: int, end: int | None, where: str
) -> tuple[str, int, int]:
    """The sentence as the offsets count it, which saving may have padded, guarded or decomposed."""
    phrase, composed = (unicodedata.normalize("NFC", text) for text in (phrase, sentence))
    end = start + len(phrase) if end is None else end
    for text in (one_line_end(sentence), sentence, unguard(sentence), sentence.strip(), composed):
        span = text[start:end]
        if unicodedata.normalize("NFC", span).lower().split() == phrase.lower().split():
            first = start + len(span) - len(span.lstrip())
            return text, first, first + len(span.strip())
    raise InputError(
        f"{where}: the offsets {start} to {end} give {sentence[start:end][:60]!r}, not the phrase "
        f"{phrase!r}. Count code points from 0 with the end left out, or leave both empty."
    )
