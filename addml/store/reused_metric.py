"""Training on the input, wrapped in the cache as the stages in `reuse.py` are."""

from dataclasses import asdict

import numpy as np

from addml import devices
from addml.arrays import Nested
from addml.recipes.windows.fitting import Learner
from addml.recipes.windows.records import Features, Metric
from addml.store.cache import kept


class CachedLearner(Learner):
    """A user's own code has no key, so it always runs."""

    def learn(self, features: Features, labels: np.ndarray | None = None) -> Metric:
        learn = super().learn
        if self.config.code:
            return learn(features, labels)

        def compute() -> Nested:
            learned = learn(features, labels)
            return {"params": learned.params, "views": learned.views}

        inputs = asdict(self.config), features.phrases, *features.arrays, labels, devices.stamp()
        arrays = kept(("learn", *inputs), compute)
        return Metric(self.config, arrays["params"], arrays.get("views", {}))
