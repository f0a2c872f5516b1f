"""One training run for each set, with checkpoints. The same workdir resumes.

python -m launch.train --data data/sets --sets crd-dc --config paper --workdir work/dc
"""

from absl import flags

from addml.errors import InputError
from addml.metric.inference import initial_metric
from addml.research import protocol
from addml.research.checkpoints import train_in
from addml.research.sets import load_set
from launch import harness
from launch.harness import FLAGS

flags.DEFINE_string("config", "paper", "A recipe, or a file in configs/.")


def main() -> None:
    config, rows = harness.adjust(harness.variant(FLAGS.config)), []
    for folder in harness.set_folders(harness.PAPER_SETS[:1]):
        data = load_set(folder)
        (split,), features = protocol.make_splits(data, 1), protocol.features_of(data, config)
        metric = initial_metric(config, features.arrays)
        if (pairs := protocol.pairs_within(metric, features, split.train)) is None:
            raise InputError(f"{folder.name} gives no pairs of one kind. Try another --eta or set.")
        metric = train_in(harness.workdir() / folder.name, metric, features.arrays, pairs)
        found = protocol.group_scored(metric, features, data.mentions.counts, split, runs=10)
        rows.append({"set": folder.name} | protocol.score_runs(data, split, found))
    harness.publish(rows)


if __name__ == "__main__":
    harness.run(main)
