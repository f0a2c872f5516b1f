"""An answer that codes sentences is untrusted too: which of its rows can be used."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from addml.corpus.ratings import read_sentiments
from addml.edits.answer import Answer
from addml.edits.codes import Code, text_key
from addml.edits.coding_question import sentence_id
from addml.edits.table import Edits
from addml.edits.vetting import Vetted, losses, name_fault
from addml.topics.taxonomy import IGNORE, OTHER, Taxonomy

_LEAST_USABLE = 0.5  # of the rows
_NO_OPINION = ("ignore", "none", "no opinion", "")


def vet_codes(
    answer: Answer, sentences: Iterable[str], seen: Taxonomy, codebook: Sequence[str]
) -> Vetted:
    """The codes that an answer gives to some of these sentences.

    They stand for a sentence wholly, unless one of its rows is dropped.
    """
    ids = {row.id for row in answer.codes}
    sentence_of = {name: text for text in sentences if (name := sentence_id(text)) in ids}
    known = [*seen.parents, seen.other or OTHER, *codebook]
    spelled = {name.lower(): name for name in known}
    issues: dict[str, str] = {}
    sentiments = read_sentiments({row.sentiment for row in answer.codes})
    codes: dict[Code, None] = {}
    dropped: Counter[str] = Counter()
    whole = dict.fromkeys(sentence_of, True)
    for number, phrase, group, sentiment, issue in answer.codes:
        if (sentence := sentence_of.get(number)) is None:
            dropped["unknown id(s)"] += 1
            continue
        if group.lower().strip("()") in _NO_OPINION and (group or not phrase):
            continue
        if group.lower() not in spelled:
            group = group.partition(" (")[0]  # with the phrases that the question showed
        fault = name_fault(group) or (issue and name_fault(issue))
        if not sentiments.get(sentiment):
            fault = "missing sentiment(s)"
        elif codebook and group.lower() not in spelled:
            fault = "group(s) outside the codebook"
        elif not text_key(phrase) or text_key(phrase) not in text_key(sentence):
            fault = "phrase(s) that the sentence lacks"
        if fault:
            dropped[fault] += 1
            whole[number] = False
            continue
        group, issue = (
            spelled.setdefault(group.lower(), group),
            issues.setdefault(issue.lower(), issue),
        )
        codes[Code(sentence, phrase, group, sentiments[sentiment], issue)] = None

    if dropped.total() > _LEAST_USABLE * len(answer.codes) or not sentence_of:
        reason = "most of its rows cannot be used" if answer.codes else "it holds no table of codes"
        return Vetted(
            Edits(), f"Warning: the answer was set aside, since {reason}.{losses(dropped)}"
        )
    if answer.is_cut_short:
        dropped["sentence(s) where a table was cut short"] += 1
    rest = [
        Code(sentence_of[number], group=IGNORE) for number, is_whole in whole.items() if is_whole
    ]
    added = {code.group for code in codes} - set(known)
    return Vetted(
        Edits(codes=[*codes, *rest]),
        f"{'Warning: the' if dropped else 'The'} language model's answer codes {len(codes):,} "
        f"opinions in {len(sentence_of):,} sentences, and adds {len(added):,} group(s)."
        + losses(dropped),
    )


def within_count(edits: Edits, most: int, seen: Taxonomy) -> Edits:
    """With no more groups than were asked for. The codes of the rarest ones go to "other"."""
    other = seen.other or OTHER
    uses = Counter(
        code.group for code in edits.codes if code.group not in (IGNORE, seen.root, other)
    )
    rare = {group for group, _ in uses.most_common()[most - 1 :]}
    return replace(
        edits, codes=[x._replace(group=other) if x.group in rare else x for x in edits.codes]
    )
