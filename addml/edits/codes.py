"""Rows of edits that speak of a sentence, and which of its opinions each one means."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from addml.corpus.questions import leaning_sentences
from addml.corpus.ratings import NOT_GIVEN
from addml.corpus.spelling import find_variant, find_whole, lower_in_place
from addml.tagger.words import repair
from addml.topics.taxonomy import IGNORE

_PUNCTUATION = re.compile(r"[\s!-/:-@\[-`{-~¡«´»¿\u2000-\u206f\u3000-\u303f！，？]+")
_WITHOUT_FULL_STOP = re.compile(r"[\s.!?…]*$")


class Code(NamedTuple):
    """What one opinion of a sentence is. An empty field leaves that as it was found."""

    sentence: str  # or a whole answer of several
    phrase: str = ""  # empty for the sentence as a whole
    group: str = ""  # IGNORE strikes the opinion
    sentiment: str = ""  # one of SENTIMENTS
    issue: str = ""
    start: int | None = None  # of the phrase, where the sentence has it twice

    @property
    def has_group(self) -> bool:
        return self.group not in ("", IGNORE)


class Spot(NamedTuple):
    """A stretch of a sentence."""

    sentence: str
    start: int
    end: int

    def overlaps(self, other: "Spot") -> bool:
        return self.sentence == other.sentence and self.start < other.end and other.start < self.end


class Decision(NamedTuple):
    """A code, and the opinion that it speaks of."""

    code: Code
    spot: Spot
    found: int | None  # a position among the opinions that were found; None for one that it adds
    is_sure: bool = True  # False where it merely shares a sentence with the opinion that was meant


def text_key(text: str) -> str:
    """What a sentence keeps however it is copied or typed. The page has the same function.

    >>> text_key("It won’t fit!") == text_key(" it wont  fit")
    True
    """
    return _PUNCTUATION.sub("", text).lower() or text.strip()


def sentences_of(text: str) -> list[str]:
    """A text's sentences, as the tagger reads them."""
    return [sentence for sentence, _ in leaning_sentences(repair(text), NOT_GIVEN)] or [text]


def by_sentence(codes: Iterable[Code]) -> dict[str, list[Code]]:
    """The codes of each sentence, under its `text_key`."""
    groups = defaultdict(list)
    for code in codes:
        groups[text_key(code.sentence)].append(code)
    return dict(groups)


def overruled(earlier: Iterable[Code], later: Iterable[Code]) -> list[Code]:
    """The earlier codes that no later one speaks against, and the later ones.

    A later code with no phrase speaks of the whole sentence. One with a phrase keeps what an
    earlier code said of that phrase, where it says nothing itself.
    """
    merged = by_sentence(earlier)
    for key, codes in by_sentence(later).items():
        before = merged.get(key, []) if all(code.phrase for code in codes) else []
        kept = [old for old in before if not any(_same_phrase(old, code) for code in codes)]
        merged[key] = [*kept, *(_completed(code, before) for code in codes)]
    return [code for codes in merged.values() for code in codes]


def _same_phrase(a: Code, b: Code) -> bool:
    return text_key(a.phrase) == text_key(b.phrase) and (
        a.start == b.start or None in (a.start, b.start)
    )


def _completed(code: Code, earlier: Sequence[Code]) -> Code:
    old = next((old for old in earlier if old.group != IGNORE and _same_phrase(old, code)), code)
    return code._replace(
        group=code.group or old.group,
        sentiment=code.sentiment or old.sentiment,
        issue=code.issue or old.issue * (code.sentiment in ("", old.sentiment)),
    )


def decide(
    codes: Sequence[Code],
    sentences: Sequence[str],
    found: Sequence[Spot],
    fit: Callable[[int, Code], float],
) -> list[Decision]:
    """What one text's codes do to the opinions that were found in it.

    A code with a phrase takes the opinions that the phrase overlaps, or adds one. The codes with no
    phrase share out the rest, so that each has at least one. `(ignore)` strikes what is left.

    Args:
        codes: of one text.
        sentences: that text's.
        found: its opinions.
        fit: how well a code suits the opinion at a position of `found`.
    """
    free = list(range(len(found)))
    decisions: list[Decision] = []
    of_the_whole = [code for code in codes if not code.phrase]
    for code in sorted((code for code in codes if code.phrase), key=lambda code: len(code.phrase)):
        places = list(_places(code, sentences))
        if not places:  # the phrase runs over a sentence's end
            of_the_whole += [code] * (code.group != IGNORE)
            continue
        overlapping = (place for place in places if any(place.overlaps(found[i]) for i in free))
        unused = (place for place in places if all(place != other.spot for other in decisions))
        spot = next(overlapping, None) or next(unused, places[0])
        taken = [i for i in free if spot.overlaps(found[i])]
        free = [i for i in free if i not in taken]
        decisions += [Decision(code, spot, i) for i in taken]
        if not taken and code.group != IGNORE:
            decisions.append(Decision(code, spot, None))

    if giving := [code for code in of_the_whole if code.group != IGNORE]:
        return decisions + _shared_out(giving, max(sentences, key=len), found, free, fit)
    return decisions + [Decision(code, found[i], i) for code in of_the_whole[:1] for i in free]


def _places(code: Code, sentences: Sequence[str]) -> Iterator[Spot]:
    """Where the code's phrase may stand."""
    phrase = lower_in_place(repair(code.phrase))
    for sentence in sentences:
        lowered = lower_in_place(sentence)
        if (
            code.start is not None
            and len(sentences) == 1
            and lowered.startswith(phrase, code.start)
        ):
            yield Spot(sentence, code.start, code.start + len(phrase))
        elif whole := list(find_whole(phrase, sentence)):
            yield from (Spot(sentence, *place) for place in whole)
        elif variant := find_variant(phrase, sentence):
            yield Spot(sentence, *variant)
        elif phrase in lowered and len(sentences) == 1:
            yield Spot(sentence, lowered.index(phrase), lowered.index(phrase) + len(phrase))


def _shared_out(
    codes: Sequence[Code],
    longest: str,
    found: Sequence[Spot],
    free: Sequence[int],
    fit: Callable[[int, Code], float],
) -> list[Decision]:
    """Each code gets the opinion that suits it best, and each other opinion its best code."""
    from scipy.optimize import linear_sum_assignment

    fits = np.array([[fit(i, code) for code in codes] for i in free]).reshape(len(free), len(codes))
    code_of = dict(zip(*linear_sum_assignment(fits, maximize=True), strict=True))
    decisions = [
        Decision(codes[code_of.get(row, fits[row].argmax())], found[i], i, row in code_of)
        for row, i in enumerate(free)
    ]
    whole = Spot(longest, 0, len(_WITHOUT_FULL_STOP.sub("", longest) or longest))
    unmet = (code for number, code in enumerate(codes) if number not in code_of.values())
    return decisions + [Decision(code, whole, None) for code in unmet]
