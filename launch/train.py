"""One training run for each set, with checkpoints. The same workdir resumes.

python -m launch.train --data data/sets --sets crd-dc --config paper --workdir work/dc
"""

import functools
import json
from dataclasses import replace
from pathlib import Path

from absl import flags

from addml.arrays import Nested
from addml.config import Config
from addml.errors import InputError
from addml.metric.checkpoints import SETTINGS_FILE
from addml.recipes.windows.fitting import Learner, fit
from addml.research import protocol
from addml.research.scores import SCORES
from addml.research.sets import load_set
from addml.store.migrations import FORMAT_1_SETTINGS
from launch import harness
from launch.harness import FLAGS
from launch.monitor import monitor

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


def train_and_score(folder: Path, config: Config, workdir: Path) -> dict[str, float]:
    """The scores of the test phrases. Those of the development phrases are logged on the way."""
    data = load_set(folder)
    (test,), (development,) = (protocol.make_splits(data, 1, part) for part in ("test", "dev"))
    features = protocol.features_of(data, config)
    start, mined = Learner(config).prepare(features)

    def score(split: protocol.Split, params: Nested) -> dict[str, float]:
        points = protocol.metric_points(replace(start, params=params), data)
        runs = protocol.group_scored(points, config, data, split, runs=10)
        scores = protocol.score_runs(data, split, runs)
        return {name: scores[name] for name in SCORES}

    if mined is None:
        return score(test, start.params)
    pairs = protocol.pairs_within(mined, test.train)
    if not pairs.positive.any() or not pairs.negative.any():
        raise InputError(f"{folder.name} gives no pairs of one kind. Try another --eta or set.")
    on_round = monitor(workdir, config.steps, functools.partial(score, development))
    trained = fit(start, features, pairs, workdir=workdir, on_round=on_round)
    return score(test, trained.params)


def main() -> None:
    rows, configs = [], {}
    for folder in harness.set_folders(harness.PAPER_SETS[:1]):
        workdir = harness.workdir() / folder.name
        config = configs[folder.name] = as_begun(
            harness.adjust(harness.recipe(FLAGS.config)), workdir
        )
        rows.append({"set": folder.name, "split": 0} | train_and_score(folder, config, workdir))
    harness.publish(rows, configs=configs)


if __name__ == "__main__":
    harness.run(main)
