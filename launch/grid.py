"""Methods by sets under the grouping paper's protocol, and the tables of their scores."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from absl import flags

from addml.config import RECIPES, Config
from addml.errors import InputError
from addml.progress import log
from addml.research.protocol import UNUSED_FIELDS, Trial, evaluate, make_splits
from addml.research.scores import SCORES
from addml.research.sets import load_set
from launch import harness, tables
from launch.harness import FLAGS
from launch.tables import Row

flags.DEFINE_list("variants", [], "Files in configs/, each run as a further method.")
flags.DEFINE_list("methods", [], "Run only the methods with these names.")
flags.DEFINE_integer("splits", 3, "How many splits of each set's phrases.", lower_bound=1)
flags.DEFINE_integer("seeds", 1, "Runs on each split, from --seed up.", lower_bound=1)


def run_grid(
    methods: Mapping[str, Any],
    usual_sets: Sequence[str],
    part: str = "test",
    reference: str | None = None,
) -> list[Row]:
    """Publish a row for each set, method, split and seed, with the gains over a reference."""
    chosen = {name: m for name, m in methods.items() if name in (FLAGS.methods or methods)}
    chosen |= {Path(file).stem: harness.variant(file) for file in FLAGS.variants}
    if unknown := set(FLAGS.methods) - set(chosen):
        raise InputError(f"There is no method {sorted(unknown)}. Choose from {list(methods)}.")
    for name in (name for name in UNUSED_FIELDS if FLAGS[name].present):
        log.warning("--%s has no effect where marked phrases are only grouped", name)

    rows, splits = [], _count("splits")
    for folder in harness.set_folders(usual_sets):
        data = load_set(folder)
        for (name, method), run in product(chosen.items(), range(_count("seeds"))):
            adjust = functools.partial(_reseeded, run)
            trial = Trial(data, make_splits(data, splits, part), 2 if FLAGS.quick else 10, adjust)
            compute = functools.partial(evaluate, method, trial)
            scores = harness.cell(folder, name, [method, part, splits, run], compute)
            about = {"set": data.name, "method": name}
            rows += [about | row | {"seed": trial.seed} for row in scores]

    text = "\n".join([overall(rows, reference), *(by_set(rows, score) for score in SCORES)])
    configs = {name: method for name, method in chosen.items() if isinstance(method, Config)}
    configs |= {f"recipe {name}": config for name, config in RECIPES.items()}  # the baselines' own
    harness.publish(rows, text, {name: harness.adjust(x) for name, x in configs.items()})
    return rows


def _count(flag: str) -> int:
    return 1 if FLAGS.quick and not FLAGS[flag].present else getattr(FLAGS, flag)


def _reseeded(run: int, config: Config) -> Config:
    config = harness.adjust(config)
    return replace(config, seed=config.seed + run)


def by_set(rows: list[Row], score: str) -> str:
    """One score: a line for each method, a column for each set."""
    found = zip(
        tables.distinct(rows, "method"), tables.crossed(rows, score, "method", "set"), strict=True
    )
    header = [score, *tables.distinct(rows, "set")]
    return tables.markdown(header, ([method, *means] for method, means in found))


def overall(rows: list[Row], reference: str | None) -> str:
    """Means over the sets, their spread over splits or else seeds, and gains over a reference."""
    methods = tables.distinct(rows, "method")
    unit = "split" if len(tables.distinct(rows, "split")) > 1 else "seed"
    values = {score: tables.crossed(rows, score, "method", unit) for score in SCORES}
    columns = {score: list(map(tables.spread, values[score])) for score in SCORES}
    if reference in methods:
        at = methods.index(reference)
        for score, better in (("purity", 1), ("entropy", -1)):
            mean = values[score].mean(axis=1)
            gains = better * (mean / max(mean[at], 1e-9) - 1)
            columns[f"{score} gain"] = [f"{gain + 0:+.1%}" for gain in gains]
        columns["AMI gain"] = [tables.paired(own, values["AMI"][at]) for own in values["AMI"]]
    return tables.markdown(["method", *columns], zip(methods, *columns.values(), strict=True))
