"""An example of a new loss: the hinge that Eq. 14 smooths.

python -m launch.baselines --methods ADDML --variants configs/hinge_loss.py
"""

from dataclasses import replace

import jax

from addml import RECIPES, Config


def hinge(distance: jax.Array, label: jax.Array, config: Config) -> jax.Array:
    return jax.nn.relu(1 - label * (config.threshold - distance)) / 2


VARIANT = replace(RECIPES["paper"], loss=hinge)
