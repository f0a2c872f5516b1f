"""The table in a language model's answer, wherever it stands among the chatter."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_COLUMNS = ("phrase", "group", "parent")
_THINKING = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
_FENCE = re.compile(r"\s*(?:```|~~~)")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")  # under the header of a Markdown table
_BAR = re.compile(r"(?<!\\)\|")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_EMPHASIS = re.compile(r"""(\*\*|__|[*`"“])(.+)(?:\1|”)""")
_PROSE = re.compile(r"\s*#+ [^:]*|\S+ .*[.:!?…][\s*_)]*")
_SAVED_ROW = re.compile(r"[^\s,;][^,;\t|.:!]*(?:[,;\t][^\s,;][^,;\t|.:!]*)+")
_NOTHING = ("-", "–", "—", "none", "n/a", "null", "(none)", "(empty)")
_LONGEST_LINE = 2000


class Row(NamedTuple):
    phrase: str
    group: str
    parent: str


@dataclass(frozen=True)
class Answer:
    """Rows as the model wrote them. None of them is checked yet."""

    rows: list[Row]
    is_cut_short: bool = False  # whether it broke off, so that its last row was left out


def is_answer(lines: Iterable[str]) -> bool:
    """Whether text looks pasted from a chat, and not saved from a spreadsheet.

    >>> is_answer(["phrase,group", "mic,Calls"]), is_answer(["Here it is:", "phrase,group"])
    (False, True)
    >>> is_answer(["id,text", "1,It is a review."])
    False
    """
    separator, after_gap = "", False
    for number, line in enumerate(lines):
        line = line.strip()[:_LONGEST_LINE]
        if number == 0 and _SAVED_ROW.fullmatch(line) and not _header_separator(line):
            return False  # a spreadsheet of something else
        if _FENCE.match(line):
            return True
        if not separator and (line.startswith("|") or " | " in line):
            return True
        is_outside = not separator or after_gap or separator not in line
        if is_outside and _PROSE.fullmatch(line):
            return True
        separator, after_gap = separator or _header_separator(line), not line
    return False


def parse_answer(text: str, is_cut_short: bool = False) -> Answer:
    """The rows of every Markdown or CSV table of phrases.

    >>> parse_answer("Sure!\\n| Phrase | Group |\\n|--|--|\\n| **mic** | Calls |\\nBye.").rows
    [Row(phrase='mic', group='Calls', parent='')]
    """
    lines = [line.strip()[:_LONGEST_LINE] for line in _THINKING.sub("", text).strip().splitlines()]
    separator, header, rows, last_row = "|", list(_COLUMNS), [], None
    for number, line in enumerate(lines):
        if found := _header_separator(line):
            separator, header = found, _names(line, found)
        elif "|" in line and _is_rule(lines[number + 1 : number + 2]):
            header = []  # a table of something else
        elif header and _is_row(line, separator, len(header)):
            cells = dict(zip(header, _cells(line, separator), strict=False))
            phrase, group, parent = (cells.get(name, "") for name in _COLUMNS)
            rows.append(Row(phrase, group, "" if parent.lower() in _NOTHING else parent))
            last_row = number
    if last_row == len(lines) - 1 and (is_cut_short or _breaks_off(lines, separator)):
        return Answer(rows[:-1], is_cut_short=True)
    return Answer(rows, is_cut_short)


def _is_rule(lines: list[str]) -> bool:
    return any("|" in line and _RULE.fullmatch(line) for line in lines)


def _is_row(line: str, separator: str, width: int) -> bool:
    if separator not in line or _RULE.fullmatch(line):
        return False
    is_prose = _PROSE.fullmatch(line) and len(_cells(line, separator)) != width
    return not is_prose


def _breaks_off(lines: list[str], separator: str) -> bool:
    """Whether a code fence is left open, or the last row lacks what the one before it has."""
    if sum(bool(_FENCE.match(line)) for line in lines) % 2:
        return True
    before, last = ["", *lines][-2:]
    if last.startswith("|") and before.startswith("|") and before.endswith("|"):
        return not last.endswith("|") or last.count("|") < before.count("|")
    return (
        False if separator == "|" else len(_cells(last, separator)) < len(_cells(before, separator))
    )


def _header_separator(line: str) -> str:
    """What parts the cells of this line, if it is the table's header; else nothing."""
    return next((mark for mark in "|,\t;" if {"phrase", "group"} <= set(_names(line, mark))), "")


def _names(line: str, separator: str) -> list[str]:
    return [cell.lower().removesuffix("s") for cell in _cells(line, separator)]


def _cells(line: str, separator: str) -> list[str]:
    if separator == "|":
        inner = _BULLET.sub("", line)
        if (inner.startswith("|") and inner.endswith("|")) or inner.count("|") > 2:
            inner = inner.removeprefix("|")
        cells = [cell.replace("\\|", "|") for cell in _BAR.split(inner)]
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [_plain(cell) for cell in cells]


def _plain(cell: str) -> str:
    """A cell without Markdown's emphasis, or quotation marks around it."""
    cell = " ".join(cell.split())
    return match[2].strip() if (match := _EMPHASIS.fullmatch(cell)) else cell
