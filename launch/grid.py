"""Methods by sets under the grouping paper's protocol, and the tables of their scores."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from absl import flags
from scipy import stats

from addml.errors import InputError
from addml.research.protocol import Trial, evaluate, make_splits
from addml.research.scores import SCORES
from addml.research.sets import load_set
from launch import harness
from launch.harness import FLAGS, Row

flags.DEFINE_list("variants", [], "Files in configs/, each run as a further method.")
flags.DEFINE_list("methods", [], "Run only the methods with these names.")
flags.DEFINE_integer("splits", None, "How many splits, each with its own seed; 3 by default.", 1)


def run_grid(
    methods: Mapping[str, Any], usual_sets: Sequence[str], part: str = "test"
) -> list[Row]:
    """A row for each set, method and split."""
    chosen = {name: m for name, m in methods.items() if name in (FLAGS.methods or methods)}
    chosen |= {Path(file).stem: harness.variant(file) for file in FLAGS.variants}
    if unknown := set(FLAGS.methods) - set(chosen):
        raise InputError(f"There is no method {sorted(unknown)}. Choose from {list(methods)}.")
    rows, count = [], FLAGS.splits or (1 if FLAGS.quick else 3)
    for folder in harness.set_folders(usual_sets):
        data = load_set(folder)
        splits = make_splits(data, count, part)
        trial = Trial(data, splits, 2 if FLAGS.quick else 10, harness.adjust)
        for name, method in chosen.items():
            compute = functools.partial(evaluate, method, trial)
            scores = harness.cell(folder, name, [method, part, count], compute)
            rows += [{"set": data.name, "method": name} | row for row in scores]
    return rows


def by_set(rows: list[Row], score: str) -> str:
    """One score: a line for each method, a column for each set."""
    found = harness.means(rows, score, "method", "set")
    methods, sets = (list(dict.fromkeys(row[key] for row in rows)) for key in ("method", "set"))
    lines = [[method, *(found[method, name] for name in sets)] for method in methods]
    return harness.markdown([score, *sets], lines)


def overall(rows: list[Row], reference: str | None = None) -> str:
    """Means over the sets ± their standard deviation over splits, and gains over a reference."""
    methods = list(dict.fromkeys(row["method"] for row in rows))
    splits = sorted({row["split"] for row in rows})
    values = {}
    for score in SCORES:
        found = harness.means(rows, score, "method", "split")
        values[score] = np.array([[found[method, split] for split in splits] for method in methods])
    form = "{:.3f} ± {:.3f}" if len(splits) > 1 else "{:.3f}"
    columns = {s: [form.format(x.mean(), x.std()) for x in values[s]] for s in SCORES}
    if reference in methods:
        for score, better in (("purity", 1), ("entropy", -1)):
            mean = values[score].mean(axis=1)
            gains = better * (mean / max(mean[methods.index(reference)], 1e-9) - 1)
            columns[f"{score} gain"] = [f"{gain + 0:+.1%}" for gain in gains]
    if reference in methods and len(splits) > 1:
        gains = values["AMI"] - values["AMI"][methods.index(reference)]
        margins = stats.t.ppf(0.975, len(splits) - 1) * stats.sem(gains, axis=1)
        pairs = zip(gains.mean(axis=1), margins, strict=True)
        columns["AMI gain, paired 95%"] = [f"{x:+.3f} ± {margin:.3f}" for x, margin in pairs]
    return harness.markdown(["method", *columns], zip(methods, *columns.values(), strict=True))


def publish_grid(rows: list[Row], reference: str | None = None) -> None:
    harness.publish(rows, "\n".join([overall(rows, reference), *(by_set(rows, s) for s in SCORES)]))
