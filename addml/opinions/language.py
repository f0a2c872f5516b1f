"""Which reviews the English models read, and what is said of those that they leave out."""

from collections.abc import Sequence

import numpy as np

from addml.config import MULTILINGUAL_ENCODER
from addml.corpus.languages import ENGLISH, UNKNOWN, language_of
from addml.errors import InputError, some
from addml.opinions import parts_of_speech
from addml.reusable import reusable

_MEND = (
    f"To read other languages too, run `addml group` with --encoder {MULTILINGUAL_ENCODER}, and "
    "with the default recipe or with --phrases FILE."
)


def is_english(text: str) -> bool:
    """A text passes if it is too short to tell, or if most of its words are English."""
    has_english_words = parts_of_speech.is_english(parts_of_speech.TOKEN.findall(text[:600]))
    return has_english_words or language_of(text) in (ENGLISH, UNKNOWN)


@reusable
def are_english(texts: list[str]) -> np.ndarray:
    """[texts] `is_english` of each."""
    return np.array([is_english(text) for text in texts], bool)


def note_foreign(ids: Sequence[str], with_phrases: int, total: int) -> list[str]:
    """A note on the reviews with these ids, or an error if they outnumber those with phrases."""
    if len(ids) > with_phrases:
        raise InputError(
            f"{len(ids):,} of {total:,} reviews do not look English, and this run's models find "
            f"phrases in English only. {_MEND}"
        )
    note = f"{len(ids):,} review(s) do not look English, and are in no count ({some(ids)})."
    return [f"{note} {_MEND}"] if ids else []
