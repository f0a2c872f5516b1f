"""How a tagger is built and trained. Its weights keep a copy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TaggerSettings:
    """The defaults are those of the shipped English tagger."""

    seed: int = 0

    # The network
    depth: int = 6  # of the encoder's layers
    frozen_layers: int = 0  # the first of those, which are not trained
    composer: str = "attention"  # a name in `COMPOSERS`
    hidden: int = 384  # the width of the MLP's hidden layer; 0 for no MLP
    threshold: float = 0.2  # the least probability of an opinion that is kept
    urgent_threshold: float = 0.2  # and that of an urgent sentence

    # The steps
    steps: int = 2200
    rows: int = 28  # of 64 tokens, in each step
    learning_rate: float = 1.5e-4  # of the layers
    head_learning_rate: float = 1e-3
    dropout: float = 0.0
    masked: float = 0.04  # the share of words that are hidden
    written_share: float = 0.25  # of the rows: synthetic sentences
    loose_share: float = 0.08  # sets that were labelled by other rules
    templated_share: float = 0.08  # phrases of the taxonomies, alone and in templates

    # The loss
    loss: str = "contrastive"  # or "pair", the grouping paper's Eq. 14
    temperature: float = 0.08
    span_weight: float = 0.5
    urgent_weight: float = 0.5
    topic_weight: float = 1.0
    issue_weight: float = 0.4
    hold: float = 4.0  # the weight of 1 - cosine between a vector and its anchor


@dataclass(frozen=True)
class TuningSettings:
    """How a trained tagger learns from a few hundred sentences. Chosen on held-out domains."""

    sentences_per_step: int = 6  # which makes about six passes over them
    most_steps: int = 400
    rows: int = 14
    learning_rate: float = 3e-4
    kept: float = 0.6  # of the change to each weight; the whole of it overfits
    threshold_share: float = 0.65  # of the earlier threshold, since it ends surer of "no opinion"
