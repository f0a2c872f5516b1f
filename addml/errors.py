"""The one error that users are meant to see, and the helpers that word it."""

import re
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class InputError(ValueError):
    """A file, option or model cannot be used. The message names the cause and the mend."""


def printable(text: str) -> str:
    """Spell out control characters, so that text from a file cannot steer a terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def some(items: Iterable[object], most: int = 8) -> str:
    """List the first few items and count the rest: "3, 9, 12 and 40 more"."""
    shown = [str(item) for item in items]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest
