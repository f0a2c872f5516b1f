"""Score the `addml` command from outside, against labelled sets.

python -m launch.score --measures grouping,tree,sentiment
python -m launch.score --measures opinions,codebook,issues --sets specific
python -m launch.score --measures grouping --recipe untrained

The command never sees gold groups, and sees polarity only where sentiment is not scored.
"""

import functools
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from absl import flags

from addml.config import RECIPES, Config
from addml.errors import InputError
from launch import harness, tables
from launch.harness import FLAGS
from launch.scoring import phrases, reviews
from launch.scoring.runs import Runs, Scores
from launch.tables import Row

SPECIFIC = "dating-apps energy-suppliers hair-dryers campervan-rentals skincare video-games".split()
_TAXONOMIES = ["headphones", "hotels"]
_MARKED = [*harness.PAPER_SETS, "restaurants", "phone-shop"]
_BROAD = [*_TAXONOMIES, "restaurants", "phone-shop", "courses", "earphones"]

MEASURES: dict[str, tuple[Callable[[Runs], Scores], str, list[str]]] = {
    "grouping": (phrases.grouping, "groups.tsv", _MARKED),
    "unaided": (phrases.unaided, "groups.tsv", _MARKED),
    "guided": (phrases.guided, "groups.tsv", _MARKED),
    "tree": (phrases.tree, "tree.tsv", _TAXONOMIES),
    "extraction": (phrases.extraction, "reviews.csv", _TAXONOMIES),
    "sentiment": (phrases.sentiment, "mentions.tsv", [*_TAXONOMIES, "restaurants"]),
    "opinions": (reviews.opinions, "opinions.tsv", _BROAD),
    "codebook": (reviews.codebook, "opinions.tsv", _BROAD),
    "taught": (reviews.taught, "opinions.tsv", SPECIFIC),
    "issues": (reviews.issues, "opinions.tsv", SPECIFIC),
    "names": (reviews.names, "opinions.tsv", SPECIFIC),
    "urgent": (reviews.urgent, "opinions.tsv", SPECIFIC[:5]),
}
"""Each with the file that a set needs for it, and its usual sets."""

flags.DEFINE_list("measures", ["grouping"], f"Some of {', '.join(MEASURES)}.")
flags.DEFINE_enum("recipe", "default", list(RECIPES), "The command's recipe.")


def command_flags() -> list[str]:
    given = (name for name in vars(Config()) if FLAGS[name].present)
    return [f"--recipe={FLAGS.recipe}", *(f"--set={name}={FLAGS[name].value}" for name in given)]


def table(measure: str, rows: list[Row]) -> str:
    """A line for each set, and their mean."""
    own = [row for row in rows if row["method"] == measure]
    scores = [name for name in list(own[0])[2:] if all(name in row for row in own)]
    lines = [[row["set"], *(row[name] for name in scores)] for row in own]
    mean = [tables.means(own, name)[()] for name in scores]
    return tables.markdown([measure, *scores], [*lines, [f"mean of {len(own)}", *mean]])


def score(measure: Callable[[Runs], Scores], runs: Runs) -> Scores:
    return {name: float(value) for name, value in measure(runs).items()}


def main() -> None:
    if set(FLAGS.measures) - set(MEASURES) or not FLAGS.measures:
        raise InputError(f"Give --measures some of {', '.join(MEASURES)}.")
    if FLAGS.sets == ["specific"]:
        FLAGS["sets"].value = SPECIFIC
    config, rows = harness.recipe(FLAGS.recipe), []
    with tempfile.TemporaryDirectory() as scratch:

        @functools.cache
        def runs_on(folder: Path) -> Runs:
            return Runs(folder, Path(tempfile.mkdtemp(dir=scratch)), command_flags())

        for name in FLAGS.measures:
            measure, file, usual = MEASURES[name]
            for folder in harness.set_folders(harness.at_hand(usual, file) or usual, file):
                key = [command_flags(), os.environ.get("ADDML")]
                compute = functools.partial(score, measure, runs_on(folder))
                about = {"method": name, "set": folder.name}
                rows.append(about | harness.cell(folder, name, key, compute))
    text = "\n".join(table(name, rows) for name in FLAGS.measures)
    harness.publish(rows, text, {FLAGS.recipe: harness.with_flags(config)})


if __name__ == "__main__":
    harness.run(main)
