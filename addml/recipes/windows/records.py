"""The features of mentions, and a learned metric as plain data that is read without JAX."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from addml.arrays import Nested
from addml.config import Config

if TYPE_CHECKING:
    from addml.metric import MentionArrays

CONTEXT_TOKENS = 48


@dataclass(frozen=True)
class Features:
    """Some phrases, each with at least one mention."""

    phrases: Sequence[str]
    arrays: MentionArrays
    words: list[list[str]]  # [mentions][tokens] the word that each context token belongs to


@dataclass(frozen=True)
class Metric:
    """A network with its variables, as nested dictionaries of NumPy arrays."""

    config: Config
    params: Nested
    views: Nested
