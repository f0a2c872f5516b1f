"""E-mail addresses, telephone numbers and card numbers, taken out of text. Names are not."""

import re
from collections.abc import Iterator

_EMAIL = re.compile(
    r"(?<![\w.+%-])[\w.+%'-]{1,64}@[^\W_][\w-]{0,62}(?:\.[\w-]{1,63})*\.[^\W\d_]{2,24}"
)
_GAP = r"[ \xa0.\u2010-\u2015-]{1,2}"
_CARD = re.compile(
    rf"(?<!\d)(?<!\d\.)(?!(?:(?:19|20)\d\d{_GAP}){{3}})"  # no fraction, and no list of years
    rf"(?:\d{{4}}(?:{_GAP}\d{{4}}){{3}}|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}|(\d{{13,19}}))(?!\d)"
)
_DIGITS = re.compile(r"(?<![#\d])[+(]{0,2}\d(?:[ \xa0()./\u2010-\u2015-]{0,3}\d){6,24}")
_FOUR_DIGITS = re.compile(r"\d(?:\D{0,3}\d){3}")  # as any number has; quick to rule out
_NO_PHONE = re.compile(r"[1-9]\d?(?:\D+\d\d?)+|\d(?:\.\d{3})+|(?:(?:19|20)\d\d\b\D*)+")
_DATE = re.compile(r"\d{4}([./-])\d\d?\1\d\d?(?!\d)|\d\d?([./-])\d\d?\2(?:19|20)\d\d(?!\d)")
_LEAST_NATIONAL = 9  # digits; shorter numbers with no country code are too like prices and dates
_REGIONS = "US GB DE FR ES IT IN AU BR MX NL CN JP RU".split()


def mask(text: str, same_length: bool = False) -> str:
    """With `same_length`, spaces keep every offset.

    >>> mask("Mail kim@example.org, or call +44 20 7946 0123 by 12.03.2024 about the $1,299.")
    'Mail [email], or call [phone] by 12.03.2024 about the $1,299.'
    """
    if "@" not in text and not _FOUR_DIGITS.search(text):
        return text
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
        doubled = (int(digit) * (1 + i % 2) for i, digit in enumerate(reversed(match[1] or "")))
        if sum(sum(divmod(number, 10)) for number in doubled) % 10 == 0:
            yield match.span()


def _phones(text: str) -> Iterator[tuple[int, int]]:
    """Each stretch of enough digits in which the library finds a number."""
    for stretch in _DIGITS.finditer(text):
        digits = _DATE.sub("x", stretch[0])
        # A count may follow it, as in "24 hours a day".
        shorter = digits.rpartition(" ")[0] if digits.count(" ") > 1 else ""
        if not _NO_PHONE.fullmatch(digits) and (_has_phone(digits) or _has_phone(shorter)):
            yield stretch.span()


def _has_phone(digits: str) -> bool:
    from phonenumbers import Leniency, PhoneNumberMatcher

    # In two regions a number of the right length passes, since it may be mistyped or new.
    found = (
        match.raw_string
        for region in _REGIONS
        for match in PhoneNumberMatcher(
            digits, region, Leniency.POSSIBLE if region in ("US", "GB") else Leniency.VALID
        )
    )
    return any("+" in text or sum(map(str.isdigit, text)) >= _LEAST_NATIONAL for text in found)
