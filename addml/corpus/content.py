"""What a column holds, judged from a sample of the whole table."""

import random
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from addml.corpus.masking import mask
from addml.corpus.ratings import is_rating_label
from addml.corpus.spelling import UNSPACED
from addml.corpus.table import SAMPLE_ROWS, Table, check_rows
from addml.errors import InputError

_LATER_ROWS = 1500  # drawn at random, besides the first rows
_ENOUGH_CELLS = 20
_PLACEHOLDER = re.compile(
    r"\W*(?:n[./]?a|null|nan|deleted|removed|empty|undefined|blank|unknown|(?:see|as) above"
    r"|no (?:improvements?|changes?) (?:needed|required|necessary)"
    r"|(?:the|this) (?:user|guest) (?:didn.t|did not) (?:write|leave) a (?:review|comment).*)\W*"
    r"|[-–—.?_/\s]*",
    re.I,
)
_DENIALS = frozenset(
    """no not none nothing nil nope dont didnt cant cannot couldnt havent unsure idk skipped
    unanswered nichts keine nada ninguna ninguno ningún sin rien aucun aucune niente""".split()
)
_DECLINING = _DENIALS | frozenset(
    """i im we there is are was that this the a any anything at all really much else more further
    so far yet now right moment time to for of in on comes come springs mind can could do did have
    has had think know sure idea say add report mention note particular specific major whatsoever
    answer answered respond response given provided stated specified supplied recorded available
    applicable comment comments complain about complaint complaints issues problems concerns
    suggestions feedback opinion review text title negative negatives positive cons dislike dislikes
    prefer thank thanks you sorry angabe comentarios à dire signaler""".split()
)
_UNANSWERED = frozenset(
    """answer answered unanswered respond response given provided stated specified supplied recorded
    available applicable comment comments feedback opinion review text title skipped idk unsure
    know idea angabe comentarios""".split()
)
_REPLY = re.compile(
    r"\bwe(?:.re| are)? (?:\w+ )?(?:sorry|glad|apologi[sz]e|appreciate your|delighted to hear)\b"
    r"|\bthank(?:s| you)(?: \w+ much)? for (?:your (?:\w+ )?(?:review|feedback|words)"
    r"|telling|taking|sharing|letting)\b"
    r"|\bour (?:team|engineers|help ?desk|support)\b|\bsorry to hear\b"
    r"|\bplease (?:contact|reach out to|e-?mail) us\b"
    r"|^dear (?:customer|guest)\b",
    re.I,
)
_CODE = re.compile(r"(?:https?://|www\.)\S+|\S+@\S+\.\w+|[\W\d_]*(?:[AP]M|[TZ][\W\dZ]*)?")
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W\d_{UNSPACED}]+")


def is_placeholder(cell: str) -> bool:
    """Whether it stands for no answer, as "N/A", "No complaints" and "Did not answer" do."""
    if len(cell) >= 100:
        return False
    said = set(re.findall(r"\w+", re.sub(r"['’]", "", cell.lower())))
    return (said <= _DECLINING and bool(said & _DENIALS)) or bool(_PLACEHOLDER.fullmatch(cell))


def is_no_answer(cell: str) -> bool:
    """Whether a placeholder says nothing at all. "No complaints" does say something."""
    said = set(re.findall(r"\w+", cell.lower()))
    return not said & (_DENIALS - {"not"}) or bool(said & _UNANSWERED)


def words(cell: str) -> list[str]:
    return _WORD.findall(cell[:1000].lower())


@dataclass(frozen=True, eq=False)
class Column:
    position: int
    name: str
    label: str  # from a second header row
    cells: list[str]  # of the same rows in every column of a table

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def answers(self) -> list[str]:
        """The cells that say something."""
        return [cell for cell in self.filled if not is_placeholder(cell)]

    @cached_property
    def variety(self) -> float:
        """The share of the answers that are distinct."""
        return len(set(self.answers)) / max(len(self.answers), 1)

    @cached_property
    def length(self) -> float:
        """The mean number of words in an answer."""
        return statistics.fmean([len(words(cell)) for cell in self.answers] or [0])

    @cached_property
    def is_worded(self) -> bool:
        """Whether it holds words, and not numbers, times, addresses or the steps of a scale."""
        closed = sum(bool(_CODE.fullmatch(cell) or is_rating_label(cell)) for cell in self.answers)
        has_phrase = any(" " in cell or not cell.isascii() for cell in self.answers)
        return has_phrase and closed < 0.9 * len(self.answers)

    @cached_property
    def is_ticked(self) -> bool:
        """Whether its cells are lists of the same few options."""
        lists = [re.split(r"\s*[;,|\n]\s*| / ", cell.strip(";,| ")) for cell in self.answers]
        options = Counter(option for cell in lists for option in cell)
        recurring = sum(
            count for option, count in options.items() if count > 1 and option[-1:] not in ".!"
        )
        is_few = len(options) <= options.total() / 2.5 and recurring > 0.85 * options.total()
        return is_few and any(len(cell) > 1 for cell in lists)

    @cached_property
    def is_for_staff(self) -> bool:
        """Whether it reads as the business's replies, or as ways to reach the reviewer."""
        replies = sum(bool(_REPLY.search(cell)) for cell in self.answers)
        contacts = sum(len(words(cell)) < 20 and mask(cell) != cell for cell in self.answers[:100])
        return replies > 0.4 * len(self.answers) or 2 * contacts > len(self.answers[:100])

    def only_joins(self, others: Sequence["Column"]) -> bool:
        """Whether it is these others again, with the same few words around them in every row."""
        rows = zip(self.cells, *(other.cells for other in others), strict=True)
        extra = Counter(
            word
            for own, *rest in rows
            for word in set(words(own)) - set(words(" ".join(rest)))
            if len(own) < 1000
        )
        usual = sum(count for count in extra.values() if 2 * count > len(self.answers))
        return usual >= extra.total() / 2

    def repeats_beside(self, other: "Column", least_words: int = 0) -> float:
        """The share of its answers that recur beside different cells of the other column."""
        pairs = [
            (cell, beside)
            for cell, beside in zip(self.cells, other.cells, strict=True)
            if cell and len(words(cell)) >= least_words
        ]
        companions = Counter(cell for cell, _ in set(pairs))
        return sum(companions[cell] > 1 for cell, _ in pairs) / max(len(self.filled), 1)

    def follows(self, other: "Column") -> bool:
        """Whether rows that agree in the other column, as many do, also agree in this one."""
        seen = defaultdict(set)
        for cell, beside in zip(self.cells, other.cells, strict=True):
            seen[beside].add(cell)
        return 2 * len(seen) <= len(self.cells) and all(len(x) == 1 for x in seen.values())

    def is_cut_from(self, other: "Column") -> bool:
        """Whether it is the other's opening, or the other in lower case and with less in it."""
        pairs = [(a.rstrip(". …"), b) for a, b in zip(self.cells, other.cells, strict=True) if a]
        is_shorter = sum(len(b) - len(a) for a, b in pairs) > len(pairs)
        is_cleaned = all(a.islower() for a, _ in pairs) and not all(b.islower() for _, b in pairs)
        opens = sum(b.startswith(a) for a, b in pairs) > 0.9 * len(pairs)
        return (is_shorter and opens) or (is_cleaned and self.copies(other))

    def copies(self, other: "Column") -> bool:
        """Whether most of its words are the other's, as in a cleaned or shortened text."""
        pairs = [
            ({word[:4] for word in words(cell)}, {word[:4] for word in words(beside)})
            for cell, beside in zip(self.cells, other.cells, strict=True)
        ]
        shared = sum(len(own & others) for own, others in pairs)
        return shared > 0.85 * sum(len(own) for own, _ in pairs)


def sample_columns(table: Table) -> list[Column]:
    """The first rows, rows from all over the table, and any that fill a nearly empty column."""
    draws = random.Random(0)
    rows: list[list[str]] = []
    scarce = dict.fromkeys(range(len(table.header)), _ENOUGH_CELLS)
    telling: list[list[str]] = []
    for count, (_, cells) in enumerate(table.rows()):
        check_rows(table.name, count + 1)
        if fills := [i for i in scarce if cells[i] and not is_placeholder(cells[i])]:
            telling.append(cells)
            scarce = {i: left for i, lack in scarce.items() if (left := lack - (i in fills))}
        elif len(rows) < SAMPLE_ROWS + _LATER_ROWS:
            rows.append(cells)
        elif (place := int(draws.random() * (count - SAMPLE_ROWS))) < _LATER_ROWS:
            rows[SAMPLE_ROWS + place] = cells
    if not telling + rows:
        raise InputError(f"{table.name} has no rows. Put the reviews under its header.")
    labels = table.labels or [""] * len(table.header)
    return [
        Column(i, table.header[i], labels[i], [cell.strip() for cell in cells])
        for i, cells in enumerate(zip(*telling, *rows, strict=True))
    ]
