"""Research corpora whose phrases are tagged, as tables of mentions: SemEval, and Hu and Liu."""

import re
from collections.abc import Iterable
from typing import Any

from defusedxml import DefusedXmlException, ElementTree

from addml.corpus import files
from addml.corpus.spelling import find_variant
from addml.corpus.table import Row, Table
from addml.errors import InputError, some

HEADER = ["review", "sentence", "phrase", "start", "end", "polarity"]
_HU_LIU_TAG = re.compile(r"([^,\[\]{}]+)[\[{]([+-]?)\d?[\]}\[]")


def read_semeval(path: files.File) -> Table:
    """SemEval-2014 aspect terms, or SemEval-2015 and 2016 opinion targets with their category."""
    try:
        root = ElementTree.fromstring(files.read_whole(path))
    except DefusedXmlException as error:
        raise InputError(
            f"{path} declares XML entities, which are refused. Remove them."
        ) from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path} is not well-formed XML ({error}). Mend it there.") from error
    if root.find(".//sentence/text") is None:
        raise InputError(f"{path} is XML, but not SemEval's. Save the reviews as CSV.")
    review_of = {s: r.get("rid") for r in root.iter("Review") for s in r.iter("sentence")}
    rows: list[Row] = []
    implicit = 0
    for number, sentence in enumerate(root.iter("sentence"), 1):
        review, text = review_of.get(sentence) or sentence.get("id", ""), sentence.findtext("text")
        for tag in [*sentence.iter("aspectTerm"), *sentence.iter("Opinion")]:
            phrase = tag.get("term") or tag.get("target", "NULL")
            if phrase == "NULL":
                implicit += 1
            else:
                place = _semeval_place(text or "", phrase, tag)
                labels = tag.get("polarity", ""), tag.get("category", "")
                rows.append((number, [review, text or "", phrase, *place, *labels]))
    notes = (f"{path}: {implicit:,} opinions name no phrase and were skipped.",) if implicit else ()
    return Table(str(path), [*HEADER, "category"], lambda: rows, notes)


def _semeval_place(text: str, phrase: str, tag: Any) -> tuple[str, str]:
    """The published files have a few wrong offsets; those phrases are searched for instead."""
    start, end = tag.get("from", ""), tag.get("to", "")
    sound = (
        re.fullmatch(r"\d{1,9} \d{1,9}", f"{start} {end}") and text[int(start) : int(end)] == phrase
    )
    return (start, end) if sound else ("", "")


def is_hu_liu(top: list[str]) -> bool:
    """Whether a file's first lines are in the form `phrase[+2]##sentence`."""
    marked = [line.partition("##")[0] for line in top if "##" in line]
    tagged = any(_HU_LIU_TAG.search(tags[:500]) for tags in marked)
    return tagged and 3 * len(marked) >= sum(line[:1] not in "*\r\n" for line in top)


def read_hu_liu(name: str, lines: Iterable[str]) -> Table:
    """Each tagged phrase as it is spelled in its sentence. `[t]` starts a review."""
    rows: list[Row] = []
    review, implicit = 0, []
    for number, line in enumerate(lines, 1):
        review += line.lstrip("* ").startswith("[t]")
        tags, _, sentence = line.partition("#")
        sentence = sentence.removeprefix("#").strip()
        for phrase, sign in _HU_LIU_TAG.findall(tags[:2000]) if sentence else []:
            if found := find_variant(phrase.strip(), sentence):
                place = [str(found[0]), str(found[1])]
                cells = [str(review or number), sentence, sentence[slice(*found)], *place, sign]
                rows.append((number, cells))
            elif len(phrase.strip()) > 2:  # not the rest of a mistyped tag
                implicit.append(number)
    note = f"{name}: {len(implicit):,} tagged phrases are not in their sentence and were skipped"
    notes = (f"{note} (lines {some(implicit)}).",) if implicit else ()
    return Table(name, HEADER, lambda: rows, notes)
