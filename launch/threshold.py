"""Figure 3 of the grouping paper: scores on the development split as η, or any field, varies.

python -m launch.threshold --data data/sets
python -m launch.threshold --data data/sets --field beta --values 1,2,5,10
"""

from absl import flags

from addml.config import parse_settings, resolve
from addml.errors import InputError
from launch import grid, harness, tables
from launch.harness import FLAGS

flags.DEFINE_string("config", "paper", "A recipe, or a file in configs/.")
flags.DEFINE_string("field", "eta", "The config field to vary.")
flags.DEFINE_list("values", "0.05,0.07,0.1,0.2,0.3,0.5,0.85", "Its values.")


def main() -> None:
    if FLAGS.field in FLAGS and FLAGS[FLAGS.field].present:
        raise InputError(f"--{FLAGS.field} would take the place of every one of --values.")
    base, values = harness.recipe(FLAGS.config), FLAGS.values[:: 3 if FLAGS.quick else 1]
    settings = [f"{FLAGS.field}={value}" for value in values]
    methods = {setting: resolve(base, **parse_settings([setting])) for setting in settings}
    rows = grid.run_grid(methods, harness.PAPER_SETS[:1], "dev")
    canvas, axes = harness.figure(2, (9, 3.4))
    for axis, score in zip(axes[0], ("purity", "entropy"), strict=True):
        found = tables.means(rows, score, "set", "method")
        for name in tables.distinct(rows, "set"):
            points = {m.partition("=")[2] or m: y for (s, m), y in found.items() if s == name}
            axis.plot(list(points), list(points.values()), marker="o", label=name)
        axis.set(xlabel=FLAGS.field, ylabel=score)
    canvas.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside right center")
    canvas.savefig(harness.workdir() / "threshold.png")


if __name__ == "__main__":
    harness.run(main)
