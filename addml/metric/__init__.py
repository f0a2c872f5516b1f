"""Deep distance metric learning, as small pure functions: arrays and scalars in, arrays out.

Equation numbers are those of Xiong, Zhang, Ji and Lou, "Distance Metric Learning for Aspect Phrase
Grouping", COLING 2016. The names in `__all__` are the public interface.
"""

from addml.metric.composers import (
    Convolution,
    LiteralAttention,
    Max,
    Mean,
    Min,
    PhraseAttention,
    normalise,
    weighted_context,
)
from addml.metric.losses import (
    batch_logistic_loss,
    logistic_loss,
    pairwise_squared_distances,
    squared_distance,
    supervised_contrastive_loss,
    triplet_loss,
    violation,
    weight_penalty,
)
from addml.metric.mentions import MentionArrays
from addml.metric.miners import (
    PairWeights,
    hardest_pairs,
    label_pairs,
    neighbour_pairs,
    same_phrase_pairs,
    with_corrections,
)
from addml.metric.network import MLP, Mention, Network, Output, ViewWeights, gather
from addml.metric.objectives import BatchObjective, PairObjective
from addml.metric.samplers import MaskedBatch, Pairs, masked_batches, sample_by_label, sample_pairs
from addml.metric.training import train

__all__ = [
    "MLP",
    "BatchObjective",
    "Convolution",
    "LiteralAttention",
    "MaskedBatch",
    "Max",
    "Mean",
    "Mention",
    "MentionArrays",
    "Min",
    "Network",
    "Output",
    "PairObjective",
    "PairWeights",
    "Pairs",
    "PhraseAttention",
    "ViewWeights",
    "batch_logistic_loss",
    "gather",
    "hardest_pairs",
    "label_pairs",
    "logistic_loss",
    "masked_batches",
    "neighbour_pairs",
    "normalise",
    "pairwise_squared_distances",
    "same_phrase_pairs",
    "sample_by_label",
    "sample_pairs",
    "squared_distance",
    "supervised_contrastive_loss",
    "train",
    "triplet_loss",
    "violation",
    "weight_penalty",
    "weighted_context",
    "with_corrections",
]
