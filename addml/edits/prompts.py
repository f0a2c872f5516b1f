"""What the questions for a language model share: their size, and how reviews stay data in them."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from addml.errors import printable

CONTEXT_TOKENS = 4096
"""What Ollama gives a model by default. A request and its answer fit in that."""

_BYTES_PER_TOKEN = 3.2
_DENSE = re.compile(r"[^a-zA-Z ]")  # digits, marks and other scripts make more tokens
_MARKUP = re.compile(r"[<>|`\s]+")  # what could pass for a question's own marks

Item = TypeVar("Item")


def inert(text: str) -> str:
    """Text on one line, which cannot end the data or steer a terminal."""
    return printable(_MARKUP.sub(" ", text).strip().lstrip("#"))


def count_tokens(text: str) -> int:
    """About how many a model reads, erring high."""
    return round(len(text.encode()) / _BYTES_PER_TOKEN + len(_DENSE.findall(text)) / 3)


def as_many_as_fit(items: Sequence[Item], tokens: Callable[[Item], int], room: int) -> list[Item]:
    """The first of the items, and at least one."""
    count = 0
    while count < len(items) and (room := room - tokens(items[count])) >= 0:
        count += 1
    return list(items[: max(count, 1)])
