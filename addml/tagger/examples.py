"""Labelled sentences as tokens, with all that each should teach."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from addml.encoder.encoding import Encoder
from addml.encoder.packing import ROW
from addml.tagger.labels import OVERALL, Domain, Label, Sentence, run_together
from addml.tagger.outputs import OUTPUTS, URGENT_KINDS
from addml.tagger.targets import Targets, span_targets
from addml.tagger.words import MOST_WORDS, first_tokens, mark_emoji, passages, word_places
from addml.vectors import unit

_RUN_TOGETHER_SHARE = 0.1


class TaughtMention(NamedTuple):
    """A span of an example, whose vectors are trained."""

    in_span: np.ndarray  # [tokens]
    topic: str  # empty where it is not known
    issue: str
    anchors: np.ndarray  # [3, width] for its topic's vector, for its issue's, and the issue's name


class Example(NamedTuple):
    """One passage."""

    ids: np.ndarray
    word_tokens: np.ndarray  # the first token of each word
    targets: Targets
    urgent: int  # 0 for not, a position in URGENT_KINDS counted from 1, or -1 for unknown
    mentions: list[TaughtMention]


class DomainExamples(NamedTuple):
    sentences: list[Example]
    names: dict[str, Example]  # each topic's name, read as if it were a mention


def domain_examples(encoder: Encoder, domain: Domain, seed: int) -> DomainExamples:
    """A domain's sentences, some of them also run together; and the names of its topics."""
    random = np.random.default_rng(seed)
    firsts = np.flatnonzero(random.random(len(domain.sentences)) < _RUN_TOGETHER_SHARE)
    run_ons = [run_together(domain.sentences[i : i + random.integers(2, 4)]) for i in firsts]
    sentences = [*domain.sentences, *run_ons]
    topics = sorted({label.topic for s in domain.sentences for label in s.labels} - {""})

    # The frozen encoder knows words that no label teaches, so each vector is held near its view.
    texts = {"", *topics}
    for sentence in domain.sentences:
        for label in _taught(sentence, domain.exact):
            texts |= {label.issue, sentence.text * domain.exact, *_phrases(sentence, label)}
    frozen = dict(zip(sorted(texts), unit(encoder.embed(sorted(texts))), strict=True))
    frozen[""] = 0 * frozen[""]

    def view(text: str) -> np.ndarray:
        return frozen.get(text, frozen[""])

    examples = [x for s in sentences for x in _examples(encoder, s, domain.exact, view)]
    return DomainExamples(examples, {name: _name(encoder, name, view(name)) for name in topics})


def _taught(sentence: Sentence, exact: bool) -> list[Label]:
    """What a loose set calls overall is often a topic that it has no name for."""
    return [x for x in sentence.labels if x.phrase and (exact or x.topic not in ("", OVERALL))]


def _phrases(sentence: Sentence, label: Label) -> list[str]:
    return [sentence.text[slice(*place)].lower() for place in (label.phrase, label.also) if place]


def _examples(
    encoder: Encoder, sentence: Sentence, exact: bool, view: Callable[[str], np.ndarray]
) -> Iterator[Example]:
    text = mark_emoji(sentence.text)
    places = word_places(text, encoder.tokens)
    whole, cut = span_targets(sentence, places, exact), list(passages(text, places))
    is_known = sentence.urgent is not None and len(cut) == 1
    urgent = ("", *URGENT_KINDS).index(sentence.urgent or "") if is_known else -1
    for passage, encoding in zip(cut, encoder.tokens([p.text for p in cut]), strict=True):
        tokens = first_tokens(passage, encoding)
        if len(encoding) > ROW or (tokens < 0).any():
            continue
        words = np.arange(len(tokens)) + passage.first
        weights = whole.weights[words] * np.isin(words, passage.scored)[:, None, None]
        starts, ends = np.array(encoding.offsets).T + passage.offset
        mentions = []
        for label in _taught(sentence, exact):
            anchors = _anchors(view, sentence, label)
            for start, end in filter(None, (label.phrase, label.also if exact else None)):
                if (in_span := (starts < end) & (ends > start) & (ends > starts)).any():
                    mentions.append(TaughtMention(in_span, label.topic, label.issue, anchors))
        targets = Targets(whole.values[words], weights)
        yield Example(np.array(encoding.ids), tokens, targets, urgent, mentions)


def _anchors(view: Callable[[str], np.ndarray], sentence: Sentence, label: Label) -> np.ndarray:
    phrase, context = view(_phrases(sentence, label)[0]), view(sentence.text)
    topic, issue = view(label.topic), view(label.issue)
    context = context / len(sentence.labels) ** 0.5  # it speaks of the other opinions too
    of_topic = phrase + 0.6 * context + 0.8 * topic + 0.3 * issue
    of_issue = 0.6 * phrase + context + 0.3 * topic + issue
    return unit(np.array([of_topic, of_issue, issue])).astype(np.float16)


def _name(encoder: Encoder, name: str, frozen: np.ndarray) -> Example:
    (encoding,) = encoder.tokens([name.lower()])
    in_span = np.array([end > start for start, end in encoding.offsets])
    anchors = np.array([frozen, frozen, 0 * frozen], np.float16)
    nothing = Targets(*np.zeros((2, 0, MOST_WORDS, OUTPUTS), np.float16))
    mention = TaughtMention(in_span, name, "", anchors)
    return Example(np.array(encoding.ids), np.zeros(0, int), nothing, -1, [mention])


def stream(examples: Sequence[Example], random: np.random.Generator) -> Iterator[Example]:
    """The examples without end, in a new order each time round."""
    while True:
        yield from (examples[i] for i in random.permutation(len(examples)))
