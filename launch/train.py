"""One training run for each set, with checkpoints. The same workdir resumes.

python -m launch.train --data data/sets --sets crd-dc --config paper --workdir work/dc
"""

import json
from dataclasses import replace
from pathlib import Path

from absl import flags

from addml.config import Config
from addml.errors import InputError
from addml.metric.checkpoints import SETTINGS_FILE
from addml.recipes.windows.fitting import Learner, fit
from addml.research import protocol
from addml.research.sets import load_set
from addml.store.migrations import FORMAT_1_SETTINGS
from launch import harness
from launch.harness import FLAGS

flags.DEFINE_string("config", "paper", "A recipe, or a file in configs/.")


def as_begun(config: Config, workdir: Path) -> Config:
    """A run that an earlier release began goes on with the settings that it had then."""
    path = workdir / SETTINGS_FILE
    begun = json.loads(path.read_bytes()) if path.exists() else vars(config)
    if "finder" in begun:
        return replace(config, tagger_budget=begun["tagger_budget"])  # no matter to this training
    # The defaults of these have changed since.
    then = {name: begun[name] for name in ("start", "neighbours") if FLAGS[name].value is None}
    return replace(config, **FORMAT_1_SETTINGS, **then)


def main() -> None:
    rows = []
    for folder in harness.set_folders(harness.PAPER_SETS[:1]):
        data, workdir = load_set(folder), harness.workdir() / folder.name
        config = as_begun(harness.adjust(harness.recipe(FLAGS.config)), workdir)
        (split,), features = protocol.make_splits(data, 1), protocol.features_of(data, config)
        metric, mined = Learner(config).prepare(features)
        if mined is not None:
            pairs = protocol.pairs_within(mined, split.train)
            if not pairs.positive.any() or not pairs.negative.any():
                raise InputError(
                    f"{folder.name} gives no pairs of one kind. Try another --eta or set."
                )
            metric = fit(metric, features, pairs, workdir=workdir)
        found = protocol.group_scored(
            protocol.metric_points(metric, data), config, data, split, runs=10
        )
        rows.append({"set": folder.name} | protocol.score_runs(data, split, found))
    harness.publish(rows)


if __name__ == "__main__":
    harness.run(main)
