"""The Python interface. JAX is imported only once the input has been read and checked."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from addml.config import Config, resolve, whole_number
from addml.corpus.columns import Reading
from addml.corpus.reviews import read_reviews
from addml.corpus.sources import open_sources, usual_by
from addml.edits.reading import read_corrections
from addml.edits.teacher import sentences_to_read
from addml.encoder.description import Source
from addml.encoder.hub import locate_again
from addml.errors import InputError
from addml.opinions.listed import read_phrases
from addml.recipes.choice import choose_models
from addml.result import Result, Rows, group_table
from addml.store.answers import CachedTeacher
from addml.store.cache import whole_run
from addml.store.earlier import going_on_from
from addml.store.folder import publishing
from addml.store.models import Model, load_model, save_model
from addml.topics.codebook import read_codebook

if TYPE_CHECKING:
    import numpy as np

    from hierarchy import Tree


@dataclass(eq=False, kw_only=True)
class AspectModel:
    """Groups the aspect phrases of reviews and arranges the groups in a tree.

    Args:
        groups: how many groups; chosen from the data by default.
        depth: the most levels below the tree's root.
        recipe: "default", "untrained", "paper", or a `Config`.
        encoder: a Hugging Face name or a folder, in place of the recipe's.
        seed: in place of the recipe's 0.
        finder: "tagger" or "rules", in place of the recipe's choice.
        tagger: what `launch.pretrain` wrote, in place of the tagger that comes with addml.
        read_all: whether every review is read, whatever `tagger_budget` the recipe has.
        quotes: whether the report holds the reviews' sentences. Without them it has the counts.
        llm: a language model that teaches the taxonomy: its name on the server at `llm_url`, or
            any function from a question to an answer.
        llm_url: the address of an OpenAI-compatible server.
        llm_sentences: whether the question quotes a short use of each phrase.
        llm_timeout: the seconds to wait for each of the server's answers.
        llm_read: how many whole sentences the language model codes, in place of grouping phrases.
    """

    groups: int | None = None
    depth: int = 3
    recipe: str | Config = "default"
    encoder: str | os.PathLike[str] | None = None
    seed: int | None = None
    finder: str | None = None
    tagger: str | os.PathLike[str] | None = None
    read_all: bool = False
    llm: str | Callable[[str], str] | None = None
    llm_url: str | None = None
    llm_sentences: bool = True
    llm_timeout: float = 600
    llm_read: int = 0
    quotes: bool = True

    @whole_run()
    def fit(
        self,
        data: Any,
        y: None = None,
        *,
        edits: Any = None,
        phrases: Any = None,
        topics: Any = None,
        earlier: str | os.PathLike[str] | None = None,
        **reading: Any,
    ) -> Self:
        """Learn from reviews, or from a table of mentions.

        Args:
            data: a path or a pattern, a list of paths, texts or rows, named columns, or a frame.
            y: unused; scikit-learn's pipelines pass it.
            edits: corrections, as a path, a frame or a {phrase: group} dictionary; a chat model's
                answer, as a path or its text; or a list of paths and answers.
            phrases: the phrases to look for, as a path or a list, in place of those found.
            topics: your own codebook, as a path, a frame, a list of names or of rows, or a
                {topic: description} dictionary.
            earlier: a run's folder, whose corrections and codebook stay in force under these.
            **reading: `text_column` and `by` (one, or a list), `title_column`, `rating_column`,
                `id_column`, `encoding`, `date_order` and `best_rating`, as the command's flags.
        """
        options = {name: getattr(self, name) for name in ("encoder", "seed", "finder", "tagger")}
        config = self._within_budget(resolve(self.recipe, **options))
        groups = None if self.groups is None else whole_number("groups", self.groups, least=1)
        depth = whole_number("depth", self.depth, least=1)
        how = Reading(**reading)
        corrections, answers = read_corrections(edits)
        teacher = CachedTeacher.of(
            answers, self.llm, self.llm_url, self.llm_timeout, self.llm_sentences, self.llm_read
        )
        listed = None if phrases is None else read_phrases(phrases)
        codebook = None if topics is None else read_codebook(topics)
        if codebook and self.groups:
            raise InputError("The codebook says which groups there are. Leave out --groups.")
        kept, notes = going_on_from(earlier, corrections, with_codebook=not (codebook or groups))
        _check_resources(config)
        reviews = read_reviews(open_sources(data, how), how)
        models = choose_models(config, reviews, bool(listed), is_encoder_named=bool(self.encoder))

        from addml import pipeline

        asked = pipeline.Request(
            groups=groups,
            depth=depth,
            codebook=codebook or kept.codebook,
            edits=kept.own_after(corrections),
            answered=kept.answered,
            listed=listed,
            reading=how,
            teacher=teacher,
            notes=notes,
        )
        self._model, analysis = pipeline.fit(reviews, asked, models)
        self._result = Result(
            self._model, analysis, self.quotes, None if earlier is None else Path(earlier)
        )
        return self

    @whole_run()
    def transform(self, data: Any, **reading: Any) -> Result:
        """Read new data with no training. It takes the same data and `reading` as `fit`.

        It compares by the columns that `fit` did, where the data has them; `by=""` turns that off.
        """
        model, how = self._fitted(), Reading(**reading)
        sources, source = open_sources(data, how, model.reading), self._encoder_source()
        by = usual_by(sources, model.reading.by_columns) if how.by is None else how.by
        date_order = how.date_order or model.reading.date_order
        reviews = read_reviews(sources, dataclasses.replace(how, by=by, date_order=date_order))

        from addml import pipeline

        budget = self._within_budget(model.network.config).tagger_budget
        return Result(model, pipeline.apply(reviews, model, source, budget), self.quotes)

    def encode(self, items: Any) -> np.ndarray:
        """[items, width] vectors of length 1 in the learned space.

        Args:
            items: a list or a frame. An item is a phrase, or a mention: a (sentence, phrase) pair,
                or a row with `sentence`, `phrase` and perhaps `start`. A phrase that the model
                learned has the vector that it was grouped by; another is read as its own sentence.
        """
        from addml.opinions.items import encode_items
        from addml.store.stages import saved_recipe

        model = self._fitted()
        return encode_items(
            items, saved_recipe(model.network, self._encoder_source()).encode, model.phrases
        )

    def fit_transform(self, data: Any, y: None = None, **options: Any) -> Result:
        """`fit`, and return `result_`."""
        return self.fit(data, y, **options).result_

    @property
    def result_(self) -> Result:
        """What the fitted data says. A loaded model has none: it does not keep the reviews."""
        self._fitted()
        if not hasattr(self, "_result"):
            raise AttributeError("A loaded model keeps no reviews. Call transform on them.")
        return self._result

    @property
    def groups_(self) -> Rows:
        """Each phrase with its group and its count."""
        return group_table(self._fitted().topics.taxonomy, self._fitted().counts)

    @property
    def mentions_(self) -> Rows:
        """Each fitted mention with its group and its sentiment."""
        return self.result_.mentions

    @property
    def tree_(self) -> Tree:
        """The named tree, with the phrases as its leaves."""
        return self._fitted().topics.taxonomy.tree()

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a run's folder. A loaded model writes only `model/`."""
        if hasattr(self, "_result"):
            return self._result.save(folder)
        model = self._fitted()
        with publishing(Path(folder)) as draft:
            save_model(model, draft)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as scikit-learn's `clone` asks for them."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments."""
        vars(self).update(dataclasses.replace(self, **params).get_params())
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        takes = InputTags(one_d_array=True, string=True, dict=True, allow_nan=True)
        return Tags(None, TargetTags(False), TransformerTags(preserves_dtype=[]), input_tags=takes)

    def _fitted(self) -> Model:
        if not hasattr(self, "_model"):
            from sklearn.exceptions import NotFittedError  # an AttributeError too

            raise NotFittedError("This model is not fitted. Call fit first, or use addml.load.")
        return self._model

    def _within_budget(self, config: Config) -> Config:
        return dataclasses.replace(config, tagger_budget=0) if self.read_all else config

    def _encoder_source(self) -> Source | None:
        """The encoder that the model needs to read new text."""
        network = self._fitted().network
        if network.encoder is None or network.word_vectors:
            return None
        return locate_again(network.encoder, str(self.encoder) if self.encoder else None)

    def _repr_html_(self) -> str | None:
        return self._result._repr_html_() if hasattr(self, "_result") else None


def load(
    folder: str | os.PathLike[str],
    *,
    encoder: str | os.PathLike[str] | None = None,
    composer: Callable[..., Any] | None = None,
) -> AspectModel:
    """The model in a run's folder.

    Args:
        folder: the run's folder.
        encoder: where the model's encoder is now, if that has moved.
        composer: your own composer, if the model was learned with one.
    """
    saved = load_model(Path(folder), composer)
    model = AspectModel(recipe=saved.network.config, encoder=encoder)
    model._model = saved
    return model


def ask(folder: str | os.PathLike[str], *, sentences: bool = True, read: int = 0) -> str:
    """The question for a chat model about the run in a folder. Nothing is sent anywhere.

    With `read`, it asks for the codes of so many whole sentences, and not for groups of phrases.
    """
    from addml.store.questions import coding_question, phrase_question

    if read := sentences_to_read(read, sentences):
        return coding_question(Path(folder), read)
    return phrase_question(Path(folder), sentences)


def _check_resources(config: Config) -> None:
    """Fail on a missing WordNet or vector file now, not after the encoding."""
    if (
        config.word_vectors not in ("", "encoder", "corpus")
        and not Path(config.word_vectors).is_file()
    ):
        raise InputError(
            f"There is no file {config.word_vectors}. Give a path, 'encoder' or 'corpus'."
        )
    if config.pairs == "wordnet" and config.steps:
        from addml.metric.wordnet import load_wordnet

        load_wordnet()
