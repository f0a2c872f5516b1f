"""What a question or a heading asks for, and which sentences of a review stand under one."""

import functools
import re
from collections.abc import Iterator

from addml.corpus.content import is_placeholder
from addml.corpus.ratings import NEGATIVE, NOT_GIVEN, POSITIVE
from addml.corpus.sentences import plain_text, split_sentences
from addml.corpus.table import name_words

_PROS = (
    r"pros?|positives?|advantages?|strengths?|likes|plus(?:s?es| points?)|upsides?|vorteile?"
    r"|ventajas|avantages|points? forts?|vantagens|pregi|voordelen|плюсы|достоинства"
)
_CONS = (
    r"cons?|negatives?|disadvantages?|weakness(?:es)?|dislikes|minus(?:es| points?)|downsides?"
    r"|drawbacks?|contras?|nachteile?|desventajas|inconv[eé]nients|points? faibles?|desvantagens"
    r"|difetti|nadelen|минусы|недостатки"
)
_ASKS_FOR_PRAISE = re.compile(
    rf"\b(?:{_PROS}|liked?|loved?|enjoy(?:ed)?|good|great|best|well|favou?rite|highlights?"
    r"|appreciated?|praise|compliments?|impressed|pleased|keep doing|gefallen|gut|gust[oóa]"
    r"|aimé|plu|apprécié)\b"
)
_ASKS_FOR_COMPLAINTS = re.compile(
    rf"\b(?:{_CONS}|better|improv\w+|differently|(?:you|we|to) (?:could |would )?change|fix|bad"
    r"|worst|wrong|dislik\w+|hated?|problems?|complaints?|frustrat\w+|disappoint\w+|annoy\w+"
    r"|missing|lack\w*|suggestions?|wish\w*|unhappy|dissatisf\w+|concerns|stop doing|besser"
    r"|verbesser\w+|mejorar\w*|amélior\w+|melhorar|migliorare|verbeter\w+)\b"
)
_PRAISED = _ASKS_FOR_PRAISE.pattern
_PRAISE_DENIED = re.compile(
    rf"\b(?:not|\w+n t|least|less|nicht|no|menos|pas|moins) (?:\w+ ){{0,2}}?{_PRAISED}"
    rf"|{_PRAISED} (?:\w+ )?(?:least|less|to see|us to)\b"
)
_ASKS_FOR_EITHER = re.compile(
    r"\b(?:would|d)(?: you)? like\b|\bas well\b|\bbest describes\b"
    r"|\bhow (?:well|good|much|(?:did|do) you)\b.*"
    r"|.*\b(?:comments?|feedback|thoughts) (?:or|and)\b.*|.*\b(?:or|and) (?:\w+ )?comments?\b.*"
)
_HEADING = re.compile(
    rf"\b(?:the )?(?:{_PROS}|{_CONS}|overall|verdict|conclusion|summary|update) ?(?::-?|-(?=\s))"
    rf"|^\W{{0,4}}(?:{_PROS}|{_CONS})[^\w\n]*$"
    r"|(?:^|(?<=[.!] ))what\b[^.!?:\n]{3,40}:|^[\w' ]{3,25}:(?= *$)"
    r"|^(?:the )?(?:good|bad|liked?|disliked?) ?:",
    re.IGNORECASE | re.MULTILINE,
)
_MAY_HAVE_HEADING = re.compile(r":|-\s|^\W{0,4}\w+(?: \w+)?[^\w\n]*$", re.MULTILINE)  # far quicker
_BULLET = re.compile(r"(?:^|\s)(?:[-*+–]\s|[•·▪✔✓✗]|\d{1,2}[.)]\s)\s*|^\s*[-*+]")
_SIGNED = re.compile(r"^\s*\(?([-+–])\)?\s*(?=[^\W\d])", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n\s*\n")
_DECLINES = re.compile(r"\W*(?:nothing|none|no|not much|n/a)\b(?: \w+){0,2} ?[,.!;:–-]", re.I)


@functools.lru_cache(maxsize=1024)
def leaning_of(question: str) -> int:
    """The sentiment that a question, a column's name or a heading asks for, or NOT_GIVEN.

    >>> [leaning_of(q) for q in ("What didn't you like?", "liked_most", "Likes and dislikes")]
    [0, 2, -1]
    """
    words = _PRAISE_DENIED.sub("bad", " ".join(name_words(question)))
    words = _ASKS_FOR_EITHER.sub("", words)
    praise, complaints = _ASKS_FOR_PRAISE.search(words), _ASKS_FOR_COMPLAINTS.search(words)
    if bool(praise) == bool(complaints):
        return NOT_GIVEN
    return POSITIVE if praise else NEGATIVE


def leaning_sentences(text: str, leaning: int) -> Iterator[tuple[str, int]]:
    """Each sentence, with what it was asked for: by a heading in the text, or else as `leaning`.

    >>> list(leaning_sentences("Fine. Pros: - pay - team Cons: none", NOT_GIVEN))
    [('Fine.', -1), ('pay', 2), ('team', 2)]
    """
    text = plain_text(text)
    headings = list(_HEADING.finditer(text)) if _MAY_HAVE_HEADING.search(text) else []
    if all(leaning_of(heading[0]) == NOT_GIVEN for heading in headings):
        headings = []
    starts = [*(heading.start() for heading in headings), len(text)]
    yield from _unheaded(text[: starts[0]], leaning)
    for heading, end in zip(headings, starts[1:], strict=True):
        if (asked := leaning_of(heading[0])) == NOT_GIVEN:
            yield from _unheaded(text[heading.start() : end], leaning)
            continue
        items, *later = _BLANK_LINE.split(text[heading.end() : end].strip(), maxsplit=1)
        for item in _BULLET.split(items):
            yield from _answer(item, asked)
        yield from _unheaded("".join(later), leaning)


def _unheaded(text: str, leaning: int) -> Iterator[tuple[str, int]]:
    """A minus is a mere bullet, unless another line starts with a plus."""
    if "+" not in text or "+" not in _SIGNED.findall(text):
        yield from _answer(text, leaning)
        return
    for line in text.splitlines():
        if sign := _SIGNED.match(line):
            yield from _answer(line[sign.end() :], POSITIVE if sign[1] == "+" else NEGATIVE)
        else:
            yield from _answer(line, leaning)


def _answer(text: str, leaning: int) -> Iterator[tuple[str, int]]:
    """After "Nothing, ..." the rest no longer answers the question."""
    asked = NOT_GIVEN if leaning == NOT_GIVEN or _DECLINES.match(text) else leaning
    for sentence in split_sentences(text):
        if leaning == NOT_GIVEN or not is_placeholder(sentence):
            yield sentence, asked
