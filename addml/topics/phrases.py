"""The phrases to be grouped, with all that grouping asks about each."""

import re
from dataclasses import dataclass

import numpy as np

from addml.learning.record import Embedded
from addml.opinions import lexicons
from addml.opinions.records import Mentions, Opinions
from addml.opinions.rules import parts_of_speech
from addml.topics import subject
from addml.topics.clustering import phrase_weights
from addml.vectors import mean_by, unit

_SAMPLE = 50_000
_COMMONEST = 60
_NOUN_PHRASE = re.compile(r"((JJ|VBG|NNS?) ){0,2}NNS?")  # in Penn tags
_NAMED_IF_CAPITALISED = 0.3  # of its uses inside a sentence


@dataclass(frozen=True)
class Phrases:
    """The most mentioned first."""

    texts: np.ndarray  # [phrases] of str objects
    counts: np.ndarray  # [phrases] mentions
    vectors: np.ndarray  # [phrases, width] of the learned metric
    meanings: np.ndarray  # [phrases, encoder's width] comparable with the names of topics
    pointed: np.ndarray  # [phrases] how often reviews call it "this X"
    general: np.ndarray  # [phrases] whether it names or judges only the thing as a whole
    capitalised: np.ndarray  # [phrases] whether it is mostly written as a proper name

    def __len__(self) -> int:
        return len(self.counts)

    def take(self, which: np.ndarray) -> "Phrases":
        return Phrases(*(column[which] for column in vars(self).values()))

    def centres(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """[groups, width] the direction of each group's rows; those labelled -1 are left out."""
        kept = labels >= 0
        return unit(mean_by(labels[kept], rows[kept] * phrase_weights(self.counts[kept])[:, None]))

    def are_english(self) -> bool:
        """Whether the commonest are, for the most part."""
        return parts_of_speech.is_english(" ".join(self.texts[:_COMMONEST]).split())

    def could_be_a_name(self, phrase: int) -> bool:
        """Whether it is a plain noun phrase: no brand, model number, misspelling or verdict."""
        words = self.texts[phrase].split()
        vague = lexicons.word_list("vague") | {"work"}  # as in "works well"
        tags = " ".join(lexicons.parts_of_speech().get(word, "unknown") for word in words)
        return (
            not self.general[phrase]
            and not self.capitalised[phrase]
            and all(word.isalpha() for word in words)
            and bool(_NOUN_PHRASE.fullmatch(tags))
            and not all({word, word.removesuffix("s")} & vague for word in words)
            and not any(abs(lexicons.opinion_words().get(word, 0)) > 1.5 for word in words)
        )


def describe_phrases(
    opinions: Opinions,
    embedded: Embedded,
    which: np.ndarray | slice = slice(None),
) -> Phrases:
    """The phrases `which`, to which the rows of `embedded` belong."""
    mentions = opinions.mentions
    pointed = subject.pointed_at(mentions)
    return Phrases(
        texts=np.array(mentions.phrases, object)[which],
        counts=mentions.counts[which],
        vectors=embedded.vectors,
        meanings=embedded.meanings,
        pointed=pointed[which],
        general=subject.general_phrases(opinions, pointed)[which],
        capitalised=_capitalised(mentions)[which],
    )


def _capitalised(mentions: Mentions) -> np.ndarray:
    """[phrases] whether each often has a capital where the word before it has none."""
    step = len(mentions.phrase) // _SAMPLE + 1
    uses = np.zeros((len(mentions.phrases), 2))
    spans = mentions.spans.take(slice(None, None, step))
    for phrase, (text, start, end) in zip(mentions.phrase[::step], spans, strict=True):
        before = text[max(start - 20, 0) : start].split()[-1:]
        if before and before[0].isalpha() and before[0].islower():
            uses[phrase, int(not text[start:end].islower())] += 1
    return uses[:, 1] > _NAMED_IF_CAPITALISED * uses.sum(axis=1)
