"""The table in a language model's answer, wherever it stands among the chatter."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

_ID = re.compile(r"[0-9a-f]{7}")
# Some servers leave out the opening tag, which their template has already written.
_THINKING = re.compile(r"<think>.*?(?:</think>|$)|\A(?:(?!<think>).)*</think>", re.DOTALL)
_FENCE = re.compile(r"\s*(?:```|~~~)")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")  # under the header of a Markdown table
_BAR = re.compile(r"(?<!\\)\|")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_EMPHASIS = re.compile(r"""(\*\*|__|[*`"“])(.+)(?:\1|”)""")
_PROSE = re.compile(r"\s*#+ [^:]*|\S+ .*[.:!?…][\s*_)]*")
_SAVED_ROW = re.compile(r"[^\s,;][^,;\t|.:!]*(?:[,;\t][^\s,;][^,;\t|.:!]*)+")
_NOTHING = ("-", "–", "—", "none", "n/a", "null", "(none)", "(empty)")
_LONGEST_LINE, _TITLE_LINES = 2000, 5


class PhraseRow(NamedTuple):
    phrase: str
    group: str
    parent: str


class CodeRow(NamedTuple):
    id: str  # of its sentence
    phrase: str
    group: str
    sentiment: str
    issue: str


@dataclass(frozen=True)
class Answer:
    """Rows as the model wrote them. None of them is checked yet."""

    rows: list[PhraseRow]
    codes: list[CodeRow] = field(default_factory=list)
    is_cut_short: bool = False  # whether it broke off, so that its end was left out

    def __add__(self, other: "Answer") -> "Answer":
        is_cut_short = self.is_cut_short or other.is_cut_short
        return Answer(self.rows + other.rows, self.codes + other.codes, is_cut_short)


def is_answer(lines: Sequence[str]) -> bool:
    """Whether text looks pasted from a chat, and not saved from a spreadsheet.

    >>> is_answer(["phrase,group", "mic,Calls"]), is_answer(["Here it is:", "phrase,group"])
    (False, True)
    >>> is_answer(["id,text", "1,It is a review."])
    False
    """
    if any(_is_of_sentences(line[:_LONGEST_LINE]) for line in lines[:_TITLE_LINES]):
        return False  # whose cells are prose
    separator, after_gap = "", False
    for number, line in enumerate(lines):
        line = line.strip()[:_LONGEST_LINE]
        if number == 0 and _SAVED_ROW.fullmatch(line) and not _header_separator(line):
            return False  # a spreadsheet of something else
        if number == 0 and (mark := _header_separator(line)) and "id" in _names(line, mark):
            return "sentence" not in _names(line, mark) and "sentiment" in _names(line, mark)
        if _FENCE.match(line) or "</think>" in line:
            return True
        if not separator and (line.startswith("|") or " | " in line):
            return True
        is_outside = not separator or after_gap or separator not in line
        if is_outside and _PROSE.fullmatch(line):
            return True
        separator, after_gap = separator or _header_separator(line), not line
    return False


def parse_answer(text: str, is_cut_short: bool = False) -> Answer:
    """The rows of every Markdown or CSV table of phrases or of codes.

    >>> parse_answer("Sure!\\n| Phrase | Group |\\n|--|--|\\n| **mic** | Calls |\\nBye.").rows
    [PhraseRow(phrase='mic', group='Calls', parent='')]
    """
    lines = [line.strip()[:_LONGEST_LINE] for line in _THINKING.sub("", text).strip().splitlines()]
    separator, header = "|", list(PhraseRow._fields)
    found: dict[int, PhraseRow | CodeRow] = {}  # by line
    for number, line in enumerate(lines):
        if mark := _header_separator(line):
            separator, header = mark, _names(line, mark)
            header *= "id" in header or "sentence" not in header  # its rows are of no whole phrase
        elif "|" in line and _is_rule(lines[number + 1 : number + 2]):
            header = []  # a table of something else
        elif header and _is_row(line, separator, len(header)):
            found[number] = _row(header, _cells(line, separator))
    last = found.get(len(lines) - 1)
    if last and (is_cut_short or _breaks_off(lines, separator)):
        del found[len(lines) - 1]
        is_cut_short = True
    rows = [row for row in found.values() if isinstance(row, PhraseRow)]
    codes = [row for row in found.values() if isinstance(row, CodeRow)]
    if codes and is_cut_short:  # the last sentence may lack some of its rows
        codes = [
            row for row in codes if row.id != (last if isinstance(last, CodeRow) else codes[-1]).id
        ]
    return Answer(rows, codes, is_cut_short)


def _row(header: list[str], cells: list[str]) -> PhraseRow | CodeRow:
    """A row that starts with a sentence's id is a code, also where the header was left out."""
    if "id" not in header and len(cells) > 2 and _ID.fullmatch(cells[0]):
        header = list(CodeRow._fields)
    named = dict.fromkeys([*PhraseRow._fields, *CodeRow._fields], "") | dict(
        zip(header, cells, strict=False)
    )
    named |= {name: "" for name in ("parent", "issue") if named[name].lower() in _NOTHING}
    if "id" in header and ("sentiment" in header or _ID.fullmatch(named["id"])):
        return CodeRow(*(named[name] for name in CodeRow._fields))
    return PhraseRow(*(named[name] for name in PhraseRow._fields))


def _is_of_sentences(line: str) -> bool:
    """Whether it is the header of a table of coded sentences."""
    return any(len(names := _names(line, mark)) > 1 and "sentence" in names for mark in ",\t;")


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
