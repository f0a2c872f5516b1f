"""From addml's own topics to the edits that a language model gives."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Self

from addml.config import whole_number
from addml.edits.answer import Answer, parse_answer
from addml.edits.codes import Code, sentences_of
from addml.edits.coding_question import CodingQuestion, choose_sentences
from addml.edits.coding_vetting import vet_codes, within_count
from addml.edits.prompts import count_tokens
from addml.edits.question import PhraseQuestion
from addml.edits.server import NoAnswerError, Reply, Server
from addml.edits.table import Edits
from addml.edits.vetting import Vetted, vet
from addml.errors import InputError
from addml.opinions.records import Opinions
from addml.progress import announce, log
from addml.topics.records import Topics
from addml.topics.taxonomy import IGNORE, TOP

if TYPE_CHECKING:
    from addml.edits.steps import Read
    from addml.topics.discovery import TopicRequest

_LEAST_ANSWERED = 0.1  # of the phrases or sentences that were asked about
_MOST_FAILURES = 3  # useless answers in a row


@dataclass(frozen=True)
class Teacher:
    """Answers that were saved from a chat, and a model to ask. It may have neither."""

    saved: Sequence[Answer] = ()
    model: Server | Callable[[str], str] | None = None
    quotes: bool = True  # whether the question shows short uses of the phrases
    read: int = 0  # how many sentences the model codes; with none, it groups the phrases

    @classmethod
    def of(
        cls,
        saved: Sequence[Answer],
        llm: object,
        url: object,
        timeout: float,
        quotes: bool,
        read: int,
    ) -> Self:
        """`llm` is the name of a model at `url`, a function, or None."""
        read = sentences_to_read(read, quotes)
        if isinstance(llm, str) and llm.strip():
            return cls(saved, Server(llm, str(url or ""), timeout), quotes, read)
        if url or (llm is not None and not callable(llm)) or (llm is None and (read or not quotes)):
            raise InputError("Give --llm the model's name, with --llm-url, or leave them all out.")
        return cls(saved, llm, quotes, read)

    def answers(
        self, read: "Read", asked: "TopicRequest", own: Edits, earlier: Edits
    ) -> tuple[Edits, list[str]]:
        """The edits of all answers, and notes. Sentences of the person's `own` are not sent.

        Each answer overrules those before it: an `earlier` run's, the model's, and the saved ones.
        """
        opinions, topics, codebook = (
            read.opinions,
            read.topics,
            asked.codebook.topics if asked.codebook else [],
        )
        mentions, seen = opinions.mentions, topics.taxonomy
        results: list[Vetted] = []
        if self.model is not None and self.read:
            results += self._code_sentences(opinions, topics, codebook, own.codes)
        elif self.model is not None:
            results += self._group_phrases(opinions, topics, codebook)
        if codebook:  # a saved answer is to a question about the topics as edits left them
            codebook = [*codebook, *sorted(set(own.in_force().names()) - {IGNORE, TOP})]
        for answer in self.saved:
            if answer.codes:
                sentences = (sentence for text in mentions.texts for sentence in sentences_of(text))
                results.append(vet_codes(answer, sentences, seen, codebook))
            if answer.rows or not answer.codes:
                results.append(vet(answer, seen, mentions.fold, codebook))
        edits = Edits()
        for result in results:
            edits = edits.overruled_by(result.edits, mentions.fold)
        if asked.groups:
            edits = within_count(edits, asked.groups, seen)
        if edits.groups:  # two taxonomies would not mix
            earlier = Edits(codes=earlier.codes)
        return earlier.overruled_by(edits, mentions.fold), announce([x.note for x in results])

    def consult(self, question: str, is_useful: Callable[[Answer], bool]) -> Answer:
        """Ask the model once."""
        reply = self._reply(question)
        return parse_answer(reply.text, not reply.is_complete)

    def _group_phrases(
        self, opinions: Opinions, topics: Topics, codebook: Sequence[str]
    ) -> Iterator[Vetted]:
        """A server gets the phrases in parts, each with the groups that it has named so far."""
        mentions, seen = opinions.mentions, topics.taxonomy
        spans = mentions.spans if self.quotes else ()
        question = PhraseQuestion.of(seen, mentions.spelling_counts, spans, codebook)
        self._say_what_is_sent(
            f"{len(question.phrases):,} phrases, their groups and {len(question.uses):,} short "
            "quotations from the reviews",
            question.text(),
        )
        left, whole = question.phrases, Answer([])

        def is_useful(answer: Answer) -> bool:
            return bool(vet(answer, seen, mentions.fold, codebook).edits)

        try:
            while left:
                named = vet(whole, seen, mentions.fold, codebook).edits
                some = (
                    question.next_request(left, named) if isinstance(self.model, Server) else left
                )
                whole += self.consult(question.text(some, named), is_useful)
                left = left[len(some) :] if is_useful(whole) else []
        except NoAnswerError as error:  # half a taxonomy would stand beside half of addml's
            yield Vetted(Edits(), f"Warning: the language model was not used. {error}")
        else:
            least = max(round(_LEAST_ANSWERED * len(question.phrases)), 1)
            yield vet(whole, seen, mentions.fold, codebook, least)

    def _code_sentences(
        self, opinions: Opinions, topics: Topics, codebook: Sequence[str], coded: Sequence[Code]
    ) -> Iterator[Vetted]:
        mentions, seen = opinions.mentions, topics.taxonomy
        question = CodingQuestion(seen, mentions.spelling_counts, topics.groups, codebook)
        chosen = sentences_to_code(opinions, topics, coded, self.read)
        self._say_what_is_sent(
            f"{len(chosen):,} whole sentences of the reviews, and the groups with a few phrases",
            question.text(chosen),
        )
        left, whole, failures = chosen, Answer([]), 0

        def is_useful(answer: Answer) -> bool:
            return bool(vet_codes(answer, chosen, seen, codebook).edits)

        try:
            while left:
                log.info("Asking the language model; %s sentences are left", f"{len(left):,}")
                codes = vet_codes(whole, chosen, seen, codebook).edits.codes
                added = sorted({code.group for code in codes} - {*seen.parents, IGNORE})
                issues = [
                    name for name, _ in Counter(x.issue for x in codes if x.issue).most_common()
                ]
                some = question.next_request(left, added, issues)
                answer = self.consult(question.text(some, added, issues), is_useful)
                failures = 0 if is_useful(answer) else failures + 1
                if failures == _MOST_FAILURES:
                    raise NoAnswerError("Its answers hold no table of codes. Choose another model.")
                left, whole = left[len(some) :], whole + answer
        except NoAnswerError as error:
            yield Vetted(
                Edits(),
                f"Warning: the language model was not asked about {len(left):,} of {len(chosen):,} "
                f"sentences. {error} The same command goes on from there.",
            )
        if len(left) < len(chosen):
            yield vet_codes(whole, chosen, seen, codebook)

    def _say_what_is_sent(self, what: str, text: str) -> None:
        if isinstance(server := self.model, Server):
            tokens = f"{count_tokens(text):,}"
            log.warning(
                "Sending %s (about %s tokens) to %s at %s", what, tokens, server.model, server.url
            )

    def _reply(self, question: str) -> Reply:
        if isinstance(self.model, Server):
            return self.model.ask(question)
        assert self.model is not None
        try:
            text = self.model(question)
        except Exception as error:  # a failing client must not cost the run its own result
            raise NoAnswerError(
                f"Its function raised {type(error).__name__}. Mend that."
            ) from error
        if not isinstance(text, str):
            raise NoAnswerError(f"Its function returned {type(text).__name__}. Return the text.")
        return Reply(text)


def sentences_to_read(count: object, quotes: bool) -> int:
    """The checked number of sentences that a language model is to code."""
    if (read := whole_number("the number of sentences to read", count)) and not quotes:
        raise InputError("A model that reads gets whole sentences. Choose that or no sentences.")
    return read


def sentences_to_code(
    opinions: Opinions, topics: Topics, coded: Sequence[Code], most: int
) -> list[str]:
    """`choose_sentences`, with the opinions as mentions.csv has them."""
    mentions = opinions.mentions
    rows = zip(mentions.spans, topics.names, opinions.confidence.tolist(), strict=True)
    found = ((span[0], name, round(sure, 2)) for span, name, sure in rows if name != IGNORE)
    is_read = mentions.rows.uncounted == ""
    is_read[mentions.unread] = False
    return choose_sentences(
        list(compress(mentions.texts, is_read)), found, (code.sentence for code in coded), most
    )
