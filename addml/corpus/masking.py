"""E-mail addresses, telephone numbers and card numbers, taken out of text. Names are not."""

import re
from collections.abc import Iterator

_EMAIL = re.compile(
    r"(?<![\w.+%-])[\w.+%'-]{1,64}@[^\W_][\w-]{0,62}(?:\.[\w-]{1,63})*\.[^\W\d_]{2,24}"
)
_CARD = re.compile(
    r"(?<![\d.])(?:\d{4}([ .-])\d{4}\1\d{4}\1\d{4}(?:\1\d{3})?"
    r"|\d{4}([ -])\d{6}\2\d{4,5}|(\d{13,19}))(?!\d)"
)
_DIGITS = re.compile(r"[+(]{0,2}\d(?:[ \xa0()./-]{0,3}\d){6,24}")
_DATE = re.compile(r"\d{4}([./-])\d\d?\1\d\d?(?!\d)|\d\d?([./-])\d\d?\2(?:19|20)\d\d(?!\d)")
_LEAST_NATIONAL = 9  # digits; shorter numbers with no country code are too like prices and dates
_REGIONS = "US GB DE FR ES IT IN AU BR MX NL CN JP RU".split()


def mask(text: str, same_length: bool = False) -> str:
    """With `same_length`, spaces keep every offset.

    >>> mask("Mail kim@example.org, or call +44 20 7946 0123 by 12.03.2024 about the $1,299.")
    'Mail [email], or call [phone] by 12.03.2024 about the $1,299.'
    """
    for name, find in (("[email]", _emails), ("[card]", _cards), ("[phone]", _phones)):
        for start, end in reversed(list(find(text))):
            text = (
                text[:start]
                + (name.ljust(end - start)[: end - start] if same_length else name)
                + text[end:]
            )
    return text


def mask_name(name: str) -> str:
    """An id or a segment. A run of bare digits there is a number of the file's own."""
    return (
        name if name.isdecimal() or not ("@" in name or name.startswith(("+", "("))) else mask(name)
    )


def _emails(text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in (_EMAIL.finditer(text) if "@" in text else ()))


def _cards(text: str) -> Iterator[tuple[int, int]]:
    """Digits in a card's groups, or in one run that passes Luhn's check."""
    for match in _CARD.finditer(text):
        doubled = (int(digit) * (1 + i % 2) for i, digit in enumerate(reversed(match[3] or "")))
        if sum(sum(divmod(number, 10)) for number in doubled) % 10 == 0:
            yield match.span()


def _phones(text: str) -> Iterator[tuple[int, int]]:
    """The library finds them, in the stretches that have enough digits."""
    for stretch in _DIGITS.finditer(text):
        import phonenumbers

        digits = _DATE.sub(lambda date: "x" * len(date[0]), stretch[0])
        found: dict[int, int] = {}
        for region in _REGIONS:
            # A number may be mistyped, or from a range that the library does not know as in use.
            leniency = (
                phonenumbers.Leniency.POSSIBLE
                if region in ("US", "GB")
                else phonenumbers.Leniency.VALID
            )
            for match in phonenumbers.PhoneNumberMatcher(digits, region, leniency):
                if (
                    "+" in match.raw_string
                    or sum(map(str.isdigit, match.raw_string)) >= _LEAST_NATIONAL
                ):
                    found[match.start] = max(match.end, found.get(match.start, 0))
        done = 0
        for start, end in sorted(found.items()):
            if end > done:
                yield stretch.start() + max(start, done), stretch.start() + end
                done = end
