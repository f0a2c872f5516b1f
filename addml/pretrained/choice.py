"""Which encoder and which pretrained weights a recipe uses. Nothing here needs JAX."""

from dataclasses import dataclass

from addml.config import SHIPPED, Config
from addml.encoder.hub import Source, locate, locate_again
from addml.errors import InputError
from addml.pretrained.weights import Weights, load_weights


@dataclass(frozen=True)
class Chosen:
    """Weights, the base encoder that they fit, and why there are none if that is worth saying."""

    weights: Weights | None = None
    base: Source | None = None
    note: str = ""


def choose_encoder(config: Config) -> Source | None:
    return locate(config.encoder) if config.needs_encoder else None


def choose_adapter(config: Config, encoder: Source | None, english: bool = True) -> Chosen:
    """The metric's adapter, if the recipe has one and it fits the encoder."""
    if not config.adapter:
        return Chosen()
    if encoder is None or config.word_vectors:
        return Chosen(note="The pretrained metric is not used: it does not apply to word vectors.")
    if not english and config.adapter == SHIPPED:
        return Chosen(note="The pretrained metric is not used: it knows English alone.")
    weights = load_weights(config.adapter, "metric")
    if weights.base.fingerprint == encoder.fingerprint:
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


def base_of(weights: Weights, at_hand: Source | None) -> Source:
    """The encoder that the weights fit: the one at hand, or else the one that they name."""
    if at_hand and at_hand.fingerprint == weights.base.fingerprint:
        return at_hand
    return locate_again(weights.base)
