"""Train a tagger. The same workdir resumes.

python -m launch.pretrain --hold_out gyms,printers
python -m launch.pretrain --data my/opinions.tsv --init shipped --steps 200
python -m launch.pretrain --data data/train --hold_out medicines --sweep composer=cnn,attention
python -m launch.pretrain --data data/train --multilingual

With no labelled sentences in --data, it learns from the synthetic ones beside this file alone.
Each field of `TaggerSettings` is a flag.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from absl import flags

from addml.config import MULTILINGUAL_ENCODER, Config
from addml.progress import log
from addml.research.held_out import score_tagger
from addml.research.training_data import read_training_data
from addml.tagger.labels import Domain
from addml.tagger.reading import Tagger
from addml.tagger.settings import TaggerSettings
from addml.tagger.training import TrainingData, train_tagger
from addml.tagger.weights import Weights, load_weights, save_weights
from launch import harness, tagger_flags
from launch.harness import FLAGS
from launch.monitor import monitor
from launch.tables import Row

_SHAPE = {"depth", "frozen_layers", "composer", "hidden"}
_MULTILINGUAL = TaggerSettings(depth=12, frozen_layers=7, steps=1000, learning_rate=2e-4)

FLAGS.set_default("validate_every", 250)
flags.DEFINE_bool("multilingual", False, "Train the tagger for other languages, on their encoder.")
flags.DEFINE_string(
    "synthetic", str(tagger_flags.HERE / "synthetic"), "Synthetic sentences; '' for none."
)


def choose_settings(start: Weights | None, layers: int) -> TaggerSettings:
    """For an encoder of so many layers. A tagger that is trained further keeps its shape."""
    usual = _MULTILINGUAL if FLAGS.multilingual else TaggerSettings()
    shape = {name: x for name, x in start.settings.items() if name in _SHAPE} if start else {}
    return tagger_flags.adjust(replace(replace(usual, depth=min(usual.depth, layers)), **shape))


def read_data(seed: int) -> tuple[TrainingData, list[Domain]]:
    """What to train on, and the domains that are held out."""
    has_labels = FLAGS["data"].present or Path(FLAGS.data).exists()
    if not has_labels:
        log.info("There is no %s, so the synthetic sentences alone are learned", FLAGS.data)
    folders = FLAGS.data if has_labels else "", FLAGS.offsets, FLAGS.synthetic
    labelled, offsets, synthetic = (Path(name) if name else None for name in folders)
    data, held_out = read_training_data(
        labelled, offsets, synthetic, FLAGS.hold_out, FLAGS.multilingual, seed
    )
    few = tagger_flags.few_if_quick
    return TrainingData(few(data.real), few(data.written), few(data.templated)), few(held_out)


def mean_scores(rows: list[Row]) -> dict[str, float]:
    """Of the scores that every domain has."""
    shared = [name for name in rows[0] if all(name in row for row in rows)] if rows else []
    return {name: float(np.mean([row[name] for row in rows])) for name in shared[1:]}


def main() -> None:
    tagger_flags.refuse_all_but(tagger_flags.SETTINGS - (_SHAPE if FLAGS.init else set()))
    start = load_weights(FLAGS.init, None, FLAGS.multilingual) if FLAGS.init else None
    usual = MULTILINGUAL_ENCODER if FLAGS.multilingual else Config.encoder
    encoder = tagger_flags.base_encoder(usual, start)
    settings = choose_settings(start, encoder.source.layers)
    data, held_out = read_data(settings.seed)

    def score(weights: Weights) -> list[Row]:
        tagger = Tagger(encoder.source, weights, "auto")
        return [{"held out": domain.name} | score_tagger(tagger, domain) for domain in held_out]

    workdir = harness.workdir()
    on_round = monitor(workdir, settings.steps, lambda weights: mean_scores(score(weights)))
    weights = train_tagger(encoder, data, settings, workdir / "tagger", start, on_round)
    save_weights(weights, workdir / "tagger.safetensors")
    if rows := score(weights):
        harness.publish(rows, configs={"tagger": settings})
        print("Mean:", ", ".join(f"{name} {x:.3f}" for name, x in mean_scores(rows).items()))
    print(f"The tagger is in {workdir / 'tagger.safetensors'}")


if __name__ == "__main__":
    harness.run(main)
