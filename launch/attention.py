"""Figure 2 of the grouping paper: one sentence's weights for each of its two phrases.

python -m launch.attention --data data/sets
"""

import functools
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from absl import flags

from addml.config import RECIPES, Config
from addml.corpus.spelling import find_whole
from addml.errors import InputError
from addml.recipes.windows.features import featurise
from addml.recipes.windows.fitting import Learner
from addml.recipes.windows.inference import embed_phrases
from addml.recipes.windows.windows import Window
from addml.research.protocol import features_of, recipe_embedder
from addml.research.sets import load_set
from launch import harness
from launch.harness import FLAGS
from launch.tables import Row

flags.DEFINE_string("sentence", "the picture is sharp and clear but the battery drains fast", "")
flags.DEFINE_list("phrases", "picture,battery", "Phrases of that sentence.")

CONFIGS = {
    "paper, literal": RECIPES["paper"],
    "paper, phrase-aware": replace(RECIPES["paper"], composer="attention"),
    "pretrained windows": replace(RECIPES["default"], vectors="windows"),
}


def weights(folder: Path, config: Config) -> dict[str, Any]:
    """The sentence's words and each phrase's weights, from a metric trained on one set."""
    places = [next(find_whole(phrase, FLAGS.sentence), None) for phrase in FLAGS.phrases]
    windows = [Window(FLAGS.sentence, *place) for place in places if place]
    if len(windows) < max(len(places), 1):
        raise InputError(f"{FLAGS.phrases} are not all in the sentence. Change --phrases.")
    data = load_set(folder)
    shown = featurise(
        recipe_embedder(data, config), FLAGS.phrases, windows, np.arange(len(windows))
    )
    metric = Learner(config).learn(features_of(data, config))
    attention = embed_phrases(metric, shown.arrays).attention
    return {"words": shown.words[0], "weights": attention[:, : len(shown.words[0])].tolist()}


def main() -> None:
    rows: list[Row] = []
    for folder in harness.set_folders(harness.PAPER_SETS[:1]):
        canvas, axes = harness.figure(1, (9, 4.2), rows=len(CONFIGS))
        for axis, (name, config) in zip(axes[:, 0], CONFIGS.items(), strict=True):
            key = [config, FLAGS.sentence, FLAGS.phrases]
            found = harness.cell(
                folder, name, key, functools.partial(weights, folder, harness.adjust(config))
            )
            canvas.colorbar(axis.imshow(found["weights"], cmap="Blues", aspect="auto", vmin=0))
            axis.set_xticks(range(len(found["words"])), found["words"])
            axis.set_yticks(range(len(FLAGS.phrases)), FLAGS.phrases)
            axis.set_title(name, fontsize=10, loc="left")
            gap = float(np.ptp(found["weights"], axis=0).sum() / 2)
            rows.append({"set": folder.name, "model": name, "weight moved by the phrase": gap})
        canvas.savefig(harness.workdir() / f"attention-{folder.name}.png")
    harness.publish(rows, configs={name: harness.adjust(x) for name, x in CONFIGS.items()})


if __name__ == "__main__":
    harness.run(main)
