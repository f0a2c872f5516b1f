"""A file's column of dates, however its tool writes them."""

import datetime
import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from dateutil import parser

from addml.corpus.table import name_words

_ABOUT_TIME = re.compile(
    r"time|dat[eau]|created|updated|posted|published|submitted|\b(?:at|on|day|month|when|ts)\b"
    r"|fecha|zeit|period|日|时间"
)
_ABOUT_VERSION = re.compile(r"version|build|firmware|\b(?:ver|os|sdk)\b|release$")
_MONTHS = [
    names.split()
    for names in (
        "jan january januar janvier janv enero ene gennaio janeiro januari",
        "feb february februar février févr febrero febbraio fevereiro februari",
        "mar march märz mär mrz mars marzo março maart",
        "apr april avril avr abril abr aprile",
        "may mai mayo maggio maio mei",
        "jun june juni juin junio giugno junho",
        "jul july juli juillet juil julio luglio julho",
        "aug august août agosto augustus",
        "sep sept september septembre septiembre settembre setembro",
        "oct october okt oktober octobre octubre ottobre outubro",
        "nov november novembre noviembre novembro",
        "dec december dez dezember décembre déc diciembre dic dicembre dezembro",
    )
]
_MONTH = (
    "(?:" + "|".join(sorted((n for x in _MONTHS for n in x), key=len, reverse=True)) + r")\b\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_WORDED_DAY = re.compile(
    rf"\b{_DAY}(?: of| de)?[ /-]?{_MONTH}(?: de)?[ ,/-]+(?:\d{{4}}|\d\d)\b(?!:)"
    rf"|\b{_MONTH}[ -]{_DAY}(?:,? |,|-)(?:\d{{4}}|\d\d)\b(?!:)"
    rf"|\b{_MONTH} \d\d? [\d:]{{8}} \S+ \d{{4}}"  # as Unix's `date` prints it
)
_WORDED_MONTH = re.compile(
    rf"\b({_MONTH})(?:(?: de)?,?[ -](\d{{4}})|[ -]'?(\d\d)$)|(\d{{4}})[ -]({_MONTH})"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[./年-] ?)(\d{1,2})(?:(?:[./月-] ?)(\d{1,2})(?!\d)|月?$)")
_MONTH_FIRST = re.compile(r"(\d{1,2})[./-](\d{4})")
_THREE_NUMBERS = re.compile(r"(\d{1,2})([./ -])(\d{1,2})(?:\2|, )(\d{4}|\d\d)(?![\d.])")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(?:(\d\d)(?:t?\d{4}(?:\d\d)?z?)?)?")
_NUMBER = re.compile(r"\d{5,19}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime.date(1899, 12, 30)  # of spreadsheets
_ORDERS = {"month first": (2, 0, 1), "day first": (2, 1, 0), "year first": (0, 1, 2)}


class _Calendar(parser.parserinfo):
    MONTHS = list(map(tuple, _MONTHS))  # noqa: RUF012
    JUMP = [*parser.parserinfo.JUMP, "de", "er"]  # noqa: RUF012


_CALENDAR = _Calendar()


class Dated(NamedTuple):
    day: datetime.date
    is_month: bool = False  # whether only the month was given


def month_number(value: str) -> int | None:
    """Of a month's name that stands alone."""
    return _CALENDAR.month(value.lower().rstrip("."))


def read_dates(column: str, values: Collection[str]) -> tuple[dict[str, Dated], str]:
    """The date of each value that has one, and a note if their order had to be guessed."""
    name = " ".join(name_words(column))
    is_time = bool(_ABOUT_TIME.search(name))
    if _ABOUT_VERSION.search(name) and not is_time:
        return {}, ""
    numeric = {value: match for value in values if (match := _THREE_NUMBERS.match(value))}
    if not is_time and any(m[2] == "." and len(m[0]) < 8 for m in numeric.values()):
        return {}, ""  # versions, such as 4.10.12
    dates, note = _in_one_order(numeric) if numeric else ({}, "")
    for value in values:
        if value not in numeric and (dated := _valid(_date, value[:200].lower(), is_time)):
            dates[value] = dated
    return dates, note


def _in_one_order(numeric: dict[str, re.Match[str]]) -> tuple[dict[str, Dated], str]:
    """The order that fits most values. The year stands where it varies least."""
    readings = {
        order: {
            value: dated
            for value, match in numeric.items()
            if (dated := _valid(_day, *(match.group(1, 3, 4)[i] for i in places)))
        }
        for order, places in _ORDERS.items()
    }
    most = max(map(len, readings.values()))
    fitting = [order for order, dates in readings.items() if len(dates) == most]
    example = next(iter(numeric.values()))
    if "day first" in fitting and example[2] == ".":
        fitting = [order for order in fitting if order != "month first"]

    def years(order: str) -> int:
        return len({dated.day.year for dated in readings[order].values()})

    order = min(fitting, key=years)
    is_guess = any(readings[other] != readings[order] for other in fitting)
    note = f"Dates such as {example[0]} were read {order}; year-month-day is safer."
    return readings[order], note if is_guess else ""


def _valid(read: Callable[..., Dated | None], *arguments: object) -> Dated | None:
    try:
        dated = read(*arguments)
    except (ValueError, OverflowError, OSError):
        return None
    return dated if dated and 1970 < dated.day.year < 2100 else None


def _day(year: str, month: str | int | None, day: str | None) -> Dated:
    full = int(year) if len(year) != 2 else _CALENDAR.convertyear(int(year))
    return Dated(datetime.date(full, int(month or 0), int(day or 1)), day is None)


def _date(value: str, is_time: bool) -> Dated | None:
    if match := _YEAR_FIRST.match(value):
        return _day(*match.groups())
    if match := _MONTH_FIRST.fullmatch(value):
        return _day(match[2], match[1], None)
    if (match := _COMPACT.fullmatch(value)) and (is_time or match[3]):
        return _day(*match.groups())
    if _NUMBER.fullmatch(value):
        return _from_number(re.split("[.,]", value)[0]) if is_time else None
    if match := _WORDED_DAY.search(value):
        text = match[0].replace(".", " ")
        return Dated(parser.parse(text, _CALENDAR, ignoretz=True, fuzzy=True).date())
    if match := _WORDED_MONTH.search(value):
        return _day(match[2] or match[3] or match[4], month_number(match[1] or match[5]), None)
    return None


def _from_number(digits: str) -> Dated | None:
    """A spreadsheet's count of days, or Unix's count of seconds or of their thousandths."""
    if len(digits) == 5:
        return Dated(_SERIAL_ZERO + datetime.timedelta(int(digits)))
    if len(digits) < 9:
        return None
    seconds = int(digits) // 1000 ** ((len(digits) - 9) // 3)
    return Dated(datetime.datetime.fromtimestamp(seconds, datetime.UTC).date())
