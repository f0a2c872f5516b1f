"""A file's column of dates, however its tool writes them."""

import datetime
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from dateutil import parser

from addml.corpus.table import name_words
from addml.errors import InputError

_ABOUT_TIME = re.compile(
    r"time|dat[eau]|created|updated|posted|published|submitted|\b(?:at|on|day|month|when|ts)\b"
    r"|millis|epoch|unix|fecha|zeit|period|日|时间"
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
    rf"\b({_MONTH})(?:(?: de)?,?[ -](\d{{4}})|(?:-| ?')(\d\d)$)|(\d{{4}})[ -]({_MONTH})"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[./年-] ?)(\d{1,2})(?:(?:[./月-] ?)(\d{1,2})(?!\d)|月?$)")
_MONTH_FIRST = re.compile(r"(\d{1,2})[./-](\d{4})")
_THREE_NUMBERS = re.compile(
    r"(?:[A-Za-z]{2,9}\.?,? )?(\d{1,2})([./ -])(\d{1,2})(?:\2|, )(\d{4}|\d\d)(?![\d.])"
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(?:(\d\d)(?:t?\d{4}(?:\d\d)?z?)?)?")
_NUMBER = re.compile(r"\d{5,19}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime.date(1899, 12, 30)  # of spreadsheets
_AGO = re.compile(
    r"(?:edited |about |over )*(an?|one|\d{1,3}) ?(mo|[smhdwy])[a-z]* ago\b"
    r"|last (w|mo|y)(?:eek|nth|ear)\b|(today|yesterday|just now)\b"
)
_ABOUT_FETCHING = re.compile(r"retriev|scrap|crawl|fetch|collect|export|extract", re.I)
_DAYS = {"s": 0, "m": 0, "h": 0, "d": 1, "w": 7, "mo": 30.44, "y": 365.25}
_DATED_SHARE = 0.7
_LEAST_DAYS, _FAR_DENSER = 5, 10

DATE_ORDERS = {"mdy": (2, 0, 1), "dmy": (2, 1, 0), "ymd": (0, 1, 2)}
"""For each order, where the year, the month and the day stand."""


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


def names_time(column: str) -> bool:
    return bool(_ABOUT_TIME.search(" ".join(name_words(column))))


def read_dates(
    name: str, column: str, columns: Mapping[str, Sequence[str]], order: str | None
) -> list[Dated | None] | None:
    """Each row's date, if most values of the column are dates. `name` is the file's."""
    words, values = " ".join(name_words(column)), columns[column]
    is_time, distinct = names_time(column), dict.fromkeys(values)
    if _ABOUT_VERSION.search(words) and not is_time:
        return None
    numeric = {value: match for value in distinct if (match := _THREE_NUMBERS.match(value))}
    if not is_time and any(m[2] == "." and len(m[0]) < 8 for m in numeric.values()):
        return None  # versions, such as 4.10.12
    known = {x: _valid(_date, x[:200].lower(), is_time) for x in distinct if x not in numeric}
    ago = {value: match for value in distinct if (match := _AGO.match(value.lower()))}
    dated = sum(value in numeric or value in ago or bool(known[value]) for value in values)
    if not dated or dated < _DATED_SHARE * sum(map(bool, values)):
        return None
    known |= _in_one_order(name, numeric, order) if numeric else {}
    if not ago:
        return list(map(known.get, values))

    others = (x for x in columns if x != column and _ABOUT_FETCHING.search(x))
    fetched = next(
        filter(None, (read_dates(name, x, {x: columns[x]}, order) for x in others)), None
    )
    if not fetched:
        raise InputError(
            f"{name}: {column!r} has dates such as {next(iter(ago))!r}, and nothing says how long "
            "ago that was written. Add a column 'retrieved' with that day, or give --by another."
        )
    return [
        _before(then, ago[x]) if x in ago else known.get(x)
        for x, then in zip(values, fetched, strict=True)
    ]


def _before(then: Dated | None, ago: re.Match[str]) -> Dated | None:
    count, unit = ago[1] or "", ago[2] or ago[3] or {"yesterday": "d"}.get(ago[4], "s")
    days = _DAYS[unit] * (int(count) if count.isdigit() else 1)
    return then and Dated(then.day - datetime.timedelta(round(days)), unit in ("mo", "y"))


def _in_one_order(
    name: str, numeric: dict[str, re.Match[str]], given: str | None
) -> dict[str, Dated]:
    """In the order that is given; or that fits most values; or else that is far the likeliest."""
    readings = {
        order: {
            value: dated
            for value, match in numeric.items()
            if (dated := _valid(_day, *(match.group(1, 3, 4)[i] for i in places)))
        }
        for order, places in DATE_ORDERS.items()
    }
    example, most = next(iter(numeric.values())), max(map(len, readings.values()))
    fitting = [order for order, dates in readings.items() if len(dates) == most]
    if given in fitting:  # another file may need another order
        return readings[given]
    next_year = datetime.date.today() + datetime.timedelta(366)
    fitting = [
        x for x in fitting if all(d.day < next_year for d in readings[x].values())
    ] or fitting
    days = {order: sorted({dated.day for dated in readings[order].values()}) for order in fitting}
    spans = {order: (own[-1] - own[0]).days + 1 if own else 0 for order, own in days.items()}
    if "ymd" in spans and example[2] != "-":  # two digits of a year seldom stand first there
        spans["ymd"] *= _FAR_DENSER
    best = min(fitting, key=spans.__getitem__)
    rivals = [order for order in fitting if readings[order] != readings[best]]

    def is_unlikely(order: str) -> bool:
        """Whether its days would hardly be spread so thinly. The first of each month may be."""
        is_telling = len(days[order]) >= _LEAST_DAYS and any(day.day > 1 for day in days[order])
        return (is_telling or "ymd" in (order, best)) and spans[order] >= _FAR_DENSER * spans[best]

    if all(map(is_unlikely, rivals)):
        return readings[best]
    if "dmy" in fitting and example[2] == ".":
        return readings["dmy"]
    raise InputError(
        f"{name}: in dates such as {example[0]}, nothing tells the day from the month or the year. "
        f"Give --date-order {' or '.join([best, *rivals])}."
    )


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
