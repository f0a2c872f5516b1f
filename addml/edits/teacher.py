"""From addml's own topics to the edits that a language model teaches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from addml.edits.answer import Answer, parse_answer
from addml.edits.question import Question, write_question
from addml.edits.server import NoAnswerError, Server
from addml.edits.table import Edits
from addml.edits.vetting import Vetted, vet
from addml.errors import InputError
from addml.opinions.records import Mentions
from addml.progress import announce
from addml.topics.taxonomy import Taxonomy

_LEAST_ANSWERED = 0.1  # of the phrases that were asked about


@dataclass(frozen=True)
class Taught:
    edits: Edits
    notes: list[str]


@dataclass(frozen=True)
class Teacher:
    """Answers that were saved from a chat, and a model to ask. It may have neither."""

    saved: Sequence[Answer] = ()
    model: Server | Callable[[str], str] | None = None
    quotes: bool = True  # whether the question shows short uses of the phrases

    @classmethod
    def of(
        cls, saved: Sequence[Answer], llm: object, url: object, timeout: float, quotes: bool
    ) -> Self:
        """`llm` is the name of a model at `url`, a function, or None."""
        if isinstance(llm, str) and llm.strip():
            return cls(saved, Server(llm, str(url or ""), timeout), quotes)
        if url or (llm is not None and not callable(llm)) or (llm is None and not quotes):
            raise InputError("Give --llm the model's name, with --llm-url, or leave them all out.")
        return cls(saved, llm, quotes)

    def teach(self, mentions: Mentions, seen: Taxonomy, codebook: Sequence[str] = ()) -> Taught:
        """A saved answer overrules the model's, and a later one an earlier one."""
        results = [vet(answer, seen, mentions.fold, codebook) for answer in self.saved]
        if self.model is not None:
            spans = mentions.spans if self.quotes else ()
            question = write_question(seen, mentions.spelling_counts, spans, codebook)
            least = max(round(_LEAST_ANSWERED * question.phrases), 1)
            try:
                asked = self.consult(
                    question, lambda x: vet(x, seen, mentions.fold, codebook, least)
                )
            except NoAnswerError as error:
                asked = Vetted(Edits(), f"Warning: the language model was not used. {error}")
            results.insert(0, asked)
        edits = Edits()
        for result in results:
            edits = edits.overruled_by(result.edits, mentions.fold)
        return Taught(edits, announce([result.note for result in results]))

    def consult(self, question: Question, check: Callable[[Answer], Vetted]) -> Vetted:
        """Ask the model, and check its answer."""
        if isinstance(self.model, Server):
            return check(self.model.ask(question))
        assert self.model is not None
        try:
            text = self.model(question.text)
        except Exception as error:  # a failing client must not cost the run its own result
            raise NoAnswerError(
                f"Its function raised {type(error).__name__}. Mend that."
            ) from error
        if not isinstance(text, str):
            raise NoAnswerError(f"Its function returned {type(text).__name__}. Return the text.")
        return check(parse_answer(text))
