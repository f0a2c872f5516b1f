"""Which encoder and which pretrained weights a recipe uses on an input. Nothing here needs JAX."""

from dataclasses import dataclass, replace

from addml.config import MULTILINGUAL_ENCODER, SHIPPED, Config
from addml.corpus.reviews import Reviews
from addml.encoder.description import Source
from addml.encoder.hub import locate, locate_again
from addml.errors import InputError
from addml.recipes.languages import describe_languages, is_multilingual, sample_languages
from addml.tagger.weights import Weights, load_weights, multilingual_base


@dataclass(frozen=True)
class Models:
    config: Config  # with the encoder that the input's language calls for, and `vectors` decided
    encoder: Source | None
    tagger: Weights | None  # None for the rules
    adapter: Weights | None  # the pretrained metric, which fits `encoder`
    notes: list[str]  # on the languages, and on the models that are not used


def choose_models(
    config: Config, reviews: Reviews, has_list: bool = False, is_encoder_named: bool = False
) -> Models:
    """Text in other languages gets the multilingual tagger, unless the user chose other models."""
    languages = sample_languages(reviews)
    foreign, notes = is_multilingual(languages), []
    is_default = config.encoder == Config.encoder and not is_encoder_named
    if foreign:
        notes.append(f"The reviews are in {describe_languages(languages)}.")
    if foreign and is_default and not config.word_vectors and config.finder != "rules":
        try:
            locate(MULTILINGUAL_ENCODER)
        except InputError as error:
            notes.append(f"Warning: only the English ones can be read. {error}")
        else:
            config = replace(config, encoder=MULTILINGUAL_ENCODER)
            notes[-1] += f" They are read with {MULTILINGUAL_ENCODER}."
    # The finders tell each raw review's language by themselves.
    models = models_of(config, english=not foreign or not (reviews.given or has_list))
    return replace(models, notes=notes + models.notes)


def models_of(config: Config, english: bool = True) -> Models:
    """The tagger's head gives the vectors, unless a setting or another encoder rules that out."""
    encoder = locate(config.encoder) if config.needs_encoder else None
    tagger, on_tagger = _choose_tagger(config, encoder, english)
    adapter, on_adapter = _choose_adapter(config, encoder, tagger, english)
    if config.asks_for_windows:
        config = replace(config, vectors="windows")
    elif not (adapter and adapter.gives_vectors):
        config = replace(config, vectors="windows", steps=0)
    return Models(config, encoder, tagger, adapter, list(filter(None, (on_tagger, on_adapter))))


def base_of(weights: Weights, at_hand: Source | None) -> Source:
    """The encoder that the weights fit: the one at hand, or else the one that they name."""
    return at_hand if at_hand and at_hand.fits(weights.base) else locate_again(weights.base)


def _choose_tagger(
    config: Config, encoder: Source | None, english: bool
) -> tuple[Weights | None, str]:
    """The tagger, which has its own base encoder whichever one the metric has; or why not."""
    asked_for = config.finder == "tagger" or config.tagger != SHIPPED
    if config.finder == "rules" or (config.word_vectors and not asked_for):
        return None, ""
    weights = _load(config.tagger, "tagger", encoder)
    if not (english or asked_for or weights.base.name == MULTILINGUAL_ENCODER):
        return None, "The text does not look English, so the tagger does not judge it."
    try:
        base_of(weights, encoder)
    except InputError as error:
        if asked_for:
            raise
        return (
            None,
            f"Warning: the rules find the phrases, since the tagger lacks its encoder. {error}",
        )
    return weights, ""


def _choose_adapter(
    config: Config, encoder: Source | None, tagger: Weights | None, english: bool
) -> tuple[Weights | None, str]:
    """The pretrained metric, if the recipe has one and it fits the encoder; or why not."""
    unused = "The pretrained metric is not used:"
    if not config.adapter:
        return None, ""
    if encoder is None or config.word_vectors:
        return None, f"{unused} it does not apply to word vectors."
    if config.adapter == SHIPPED and tagger and tagger.gives_vectors and encoder.fits(tagger.base):
        return tagger, ""
    weights = _load(config.adapter, "metric", encoder)
    if config.adapter == SHIPPED and not english and weights.base.name != MULTILINGUAL_ENCODER:
        return None, f"{unused} the text does not look English."
    if encoder.fits(weights.base):
        return weights, ""
    misfit = f"it fits {weights.base.name}, and {encoder.name} is a different encoder"
    if config.adapter != SHIPPED:
        raise InputError(
            f"The adapter {config.adapter} cannot be used: {misfit}. Change --encoder."
        )
    return None, f"{unused} {misfit}."


def _load(where: str, kind: str, encoder: Source | None) -> Weights:
    """Of the shipped weights, the multilingual ones if this is their encoder."""
    if where == SHIPPED and encoder and encoder.name != Config.encoder:
        return load_weights(SHIPPED, kind, encoder.fits(multilingual_base()))
    return load_weights(where, kind)
