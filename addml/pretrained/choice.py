"""Which encoder and which pretrained weights a recipe uses on an input. Nothing here needs JAX."""

from dataclasses import dataclass, replace

from addml.config import MULTILINGUAL_ENCODER, SHIPPED, Config
from addml.corpus.reviews import Reviews
from addml.encoder.description import Source
from addml.encoder.hub import locate, locate_again
from addml.errors import InputError
from addml.pretrained.languages import describe_languages, is_multilingual, sample_languages
from addml.pretrained.weights import Weights, load_weights


@dataclass(frozen=True)
class Chosen:
    """Weights, the base encoder that they fit, and why there are none if that is worth saying."""

    weights: Weights | None = None
    base: Source | None = None
    note: str = ""


@dataclass(frozen=True)
class Models:
    config: Config  # with the encoder that the input's language calls for
    encoder: Source | None
    tagger: Chosen
    adapter: Chosen
    notes: list[str]


def choose_models(
    config: Config, reviews: Reviews, has_list: bool = False, is_encoder_named: bool = False
) -> Models:
    """Text in other languages gets the multilingual models, unless the user chose others."""
    languages = sample_languages(reviews)
    foreign, notes = is_multilingual(languages), []
    is_default = config.encoder == Config.encoder and not is_encoder_named
    if foreign:
        notes.append(f"The reviews are in {describe_languages(languages)}.")
    if foreign and is_default and not config.word_vectors and config.finder != "rules":
        try:
            locate(MULTILINGUAL_ENCODER)
        except InputError as error:
            notes.append(f"Warning: the English models are used, and will read them badly. {error}")
        else:
            config = replace(config, encoder=MULTILINGUAL_ENCODER)
            notes[-1] += f" They are read with {MULTILINGUAL_ENCODER}."
    encoder = choose_encoder(config)
    # The finders tell each raw review's language by themselves.
    english = not foreign or not (reviews.given or has_list)
    tagger, adapter = (
        choose_tagger(config, encoder, english),
        choose_adapter(config, encoder, english),
    )
    return Models(
        config, encoder, tagger, adapter, [*notes, *filter(None, (tagger.note, adapter.note))]
    )


def choose_encoder(config: Config) -> Source | None:
    return locate(config.encoder) if config.needs_encoder else None


def choose_adapter(config: Config, encoder: Source | None, english: bool = True) -> Chosen:
    """The metric's adapter, if the recipe has one and it fits the encoder."""
    if not config.adapter:
        return Chosen()
    if encoder is None or config.word_vectors:
        return Chosen(note="The pretrained metric is not used: it does not apply to word vectors.")
    if weights := _multilingual(config.adapter, "metric", encoder):
        return Chosen(weights, encoder)
    if not english and config.adapter == SHIPPED:
        return Chosen(note="The pretrained metric is not used: the text does not look English.")
    weights = load_weights(config.adapter, "metric")
    if encoder.fits(weights.base):
        return Chosen(weights, encoder)
    misfit = f"it fits {weights.base.name}, and {encoder.name} is a different encoder"
    if config.adapter != SHIPPED:
        raise InputError(
            f"The adapter {config.adapter} cannot be used: {misfit}. Change --encoder."
        )
    return Chosen(note=f"The pretrained metric is not used: {misfit}.")


def choose_tagger(config: Config, encoder: Source | None, english: bool) -> Chosen:
    """The tagger, on its own base encoder whichever one the metric has; or none, for the rules."""
    asked_for = config.finder == "tagger" or config.tagger != SHIPPED
    if config.finder == "rules" or (config.word_vectors and not asked_for):
        return Chosen()
    if weights := _multilingual(config.tagger, "tagger", encoder):
        return Chosen(weights, encoder)
    if not english and not asked_for:
        return Chosen(note="The text does not look English, so the tagger does not judge it.")
    weights = load_weights(config.tagger, "tagger")
    try:
        return Chosen(weights, base_of(weights, encoder))
    except InputError as error:
        if asked_for:
            raise
        return Chosen(
            note=f"Warning: the rules find the phrases, since the tagger lacks its encoder. {error}"
        )


def _multilingual(where: str, kind: str, encoder: Source | None) -> Weights | None:
    """The shipped multilingual weights, if this is their encoder."""
    if where != SHIPPED or encoder is None or encoder.name == Config.encoder:
        return None
    weights = load_weights(SHIPPED, kind, multilingual=True)
    return weights if encoder.fits(weights.base) else None


def base_of(weights: Weights, at_hand: Source | None) -> Source:
    """The encoder that the weights fit: the one at hand, or else the one that they name."""
    return at_hand if at_hand and at_hand.fits(weights.base) else locate_again(weights.base)
