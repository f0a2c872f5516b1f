"""Mentions as arrays of fixed shape."""

from typing import NamedTuple

import numpy as np


class MentionArrays(NamedTuple):
    """Mentions of some phrases. Tokens are rows of `table`, and -1 is padding."""

    table: np.ndarray  # [rows, width] token states or word vectors
    context: np.ndarray  # [mentions, tokens] rows of the table
    in_span: np.ndarray  # [mentions, tokens] whether the token is part of the phrase
    phrase_index: np.ndarray  # [mentions] each one's phrase, in rising order
    phrase_tokens: np.ndarray  # [phrases, tokens] rows whose mean is the phrase on its own
    spelling: np.ndarray  # [phrases, spelling width]
