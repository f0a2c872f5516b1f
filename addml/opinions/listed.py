"""A user's own list of phrases, in any language."""

from collections.abc import Iterable, Iterator
from typing import Any

from addml.corpus.lists import clean, listed_rows, open_lists
from addml.corpus.spelling import PIECE, Fold, fold
from addml.errors import InputError, some

_NAMES = ("phrase", "phrases", "term", "terms", "aspect", "aspects", "keyword", "keywords")


class PhraseList:
    """Finds the longest listed phrase at each place, in any of its spellings."""

    def __init__(self, phrases: Iterable[str], key: Fold = fold) -> None:
        self.phrases, self._key = {key(phrase): phrase for phrase in phrases}, key
        self._most_pieces = max(len(PIECE.findall(p)) for p in self.phrases.values()) + 1
        self._initials = {key[0] for key in self.phrases}
        self._initials |= {fold(phrase)[0] for phrase in self.phrases.values()}

    def find(self, sentence: str) -> Iterator[tuple[int, int]]:
        """The start and end of each listed phrase, left to right, none overlapping."""
        pieces, done = [piece.span() for piece in PIECE.finditer(sentence)], 0
        for i, (start, first_end) in enumerate(pieces):
            if start >= done and fold(sentence[start:first_end])[0] in self._initials:
                for _, end in reversed(pieces[i : i + self._most_pieces]):
                    if self._key(sentence[start:end]) in self.phrases:
                        yield start, (done := end)
                        break

    def note_unmet(self, met: Iterable[str]) -> list[str]:
        """A note on the listed phrases that are none of these, if there are any."""
        keys = set(map(self._key, met))
        unmet = [repr(phrase) for key, phrase in self.phrases.items() if key not in keys]
        return (
            [f"{len(unmet):,} listed phrase(s) are in no review: {some(unmet)}."] if unmet else []
        )


def read_phrases(source: Any) -> list[str]:
    """Phrases from a list, or from a file: a plain list, or a table's `phrase` or first column."""
    if isinstance(source, list | tuple | set) and all(isinstance(item, str) for item in source):
        source = [
            {"phrase": item} for item in (sorted if isinstance(source, set) else list)(source)
        ]
    tables = open_lists(source, (*_NAMES, "group", "mentions"), "phrase")
    phrases = [
        phrase
        for table in tables
        for _, cells in listed_rows(table)
        if (phrase := clean(cells[table.find(*_NAMES) or 0]))
    ]
    if not phrases:
        raise InputError(f"{tables[0].name} lists no phrases. Put one on each line.")
    return phrases
