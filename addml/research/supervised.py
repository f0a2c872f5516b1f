"""The paper's network, trained on pairs from the gold groups.

This is no method: it sees the answers. It shows what the paper's figures would take.
"""

from dataclasses import replace

import numpy as np

from addml.config import Config
from addml.metric import label_pairs
from addml.recipes.windows.fitting import fit
from addml.recipes.windows.inference import initial_metric
from addml.research.protocol import (
    Clusterings,
    Method,
    Trial,
    features_of,
    group_scored,
    metric_points,
    pairs_within,
)


def gold_pairs(recipe: Config, *, sees_test: bool) -> Method:
    """Train on the gold pairs of the training phrases or, if it `sees_test`, of all phrases."""

    def method(trial: Trial) -> Clusterings:
        config, data = trial.adjust(recipe), trial.data
        features, found = features_of(data, config), []
        for split in trial.splits:
            seen = np.arange(len(data.gold)) if sees_test else split.train
            start = initial_metric(replace(config, seed=config.seed + split.seed), features.arrays)
            metric = fit(start, features, pairs_within(label_pairs(data.gold), seen))
            found.append(
                group_scored(
                    metric_points(replace(metric, config=config), data),
                    config,
                    data,
                    split,
                    trial.runs,
                )
            )
        return found

    return method
