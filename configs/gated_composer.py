"""An example of a new composer: each word's weight is a gate of its own, not a softmax share.

python -m launch.baselines --methods ADDML --variants configs/gated_composer.py
"""

from dataclasses import replace

import flax.linen as nn
import jax

from addml import RECIPES, Config


class Gated(nn.Module):
    config: Config

    @nn.compact
    def __call__(self, words: jax.Array, mask: jax.Array, phrase: jax.Array) -> tuple:
        gates = nn.sigmoid(nn.Dense(1)(words * phrase)[:, 0]) * mask
        weights = gates / (gates.sum() + 1e-6)
        return weights @ words, weights


VARIANT = replace(RECIPES["paper"], composer=Gated)
