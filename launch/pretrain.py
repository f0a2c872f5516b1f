"""Train a tagger. The same workdir resumes.

python -m launch.pretrain --data data/train --workdir work/pretrain
python -m launch.pretrain --data my/opinions.tsv --init shipped --steps 200
python -m launch.pretrain --hold_out medicines,toys --composer cnn --hidden 0 --loss pair
python -m launch.pretrain --data data/train --multilingual

Each field of `TaggerSettings` is a flag.
"""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from absl import flags

from addml import devices
from addml.config import MULTILINGUAL_ENCODER, Config
from addml.encoder import load_encoder
from addml.errors import InputError
from addml.progress import log
from addml.research.held_out import score_tagger
from addml.research.training_data import read_training_data
from addml.tagger.labels import Domain
from addml.tagger.reading import Tagger
from addml.tagger.settings import TaggerSettings
from addml.tagger.training import TrainingData, train_tagger
from addml.tagger.weights import Weights, load_weights, save_weights
from launch import harness
from launch.harness import FLAGS

_HERE = Path(__file__).parent
_NAMES = {field.name for field in fields(TaggerSettings)}
_SHAPE = ("depth", "frozen_layers", "composer", "hidden")
_QUICK = {"steps": 4, "rows": 4}
_QUICK_DOMAINS, _QUICK_SENTENCES = 3, 60
_MULTILINGUAL = {"depth": 12, "frozen_layers": 7, "steps": 1000, "learning_rate": 2e-4}

FLAGS.set_default("data", "data/train")
flags.DEFINE_list("hold_out", [], "Domains that are not trained on, but scored.")
flags.DEFINE_bool("multilingual", False, "Train the tagger for other languages, on their encoder.")
flags.DEFINE_string("init", "", "Weights to go on from: 'shipped', or an earlier workdir.")
flags.DEFINE_string("offsets", str(_HERE / "labels"), "More labels, as offsets; '' for none.")
flags.DEFINE_string("synthetic", str(_HERE / "synthetic"), "Synthetic sentences; '' for none.")
for _name in sorted(_NAMES - set(FLAGS)):
    flags.DEFINE_string(_name, None, "A field of TaggerSettings.")


def check_flags() -> None:
    """No flag is taken and then ignored."""
    used = {"encoder", *_NAMES} - set(_SHAPE if FLAGS.init else ())
    if idle := sorted(n for n in {"sets", *vars(Config()), *_NAMES} - used if FLAGS[n].present):
        raise InputError(f"--{idle[0]} does not bear on this training. Leave it out.")


def settings_from_flags(start: Weights | None, layers: int) -> TaggerSettings:
    """For an encoder of so many layers. A tagger that is trained further keeps its shape."""
    changes: dict[str, Any] = dict(_MULTILINGUAL) if FLAGS.multilingual else {}
    changes["depth"] = min(changes.get("depth", TaggerSettings.depth), layers)
    changes |= _QUICK if FLAGS.quick else {}
    changes |= {
        name: value for name, value in (start.settings if start else {}).items() if name in _SHAPE
    }
    for name, default in vars(TaggerSettings()).items():
        if (text := FLAGS[name].value) is not None:
            try:
                changes[name] = type(default)(text)
            except ValueError as error:
                raise InputError(
                    f"Cannot read --{name}={text}. Write it like {default}."
                ) from error
    return replace(TaggerSettings(), **changes)


def _few(domains: Sequence[Domain]) -> list[Domain]:
    """For --quick: to prepare every sentence would take minutes."""
    return [
        replace(domain, sentences=[s for s in domain.sentences if s.labels][:_QUICK_SENTENCES])
        for domain in domains[:_QUICK_DOMAINS]
    ]


def main() -> None:
    check_flags()
    start = load_weights(FLAGS.init, None, FLAGS.multilingual) if FLAGS.init else None
    usual = MULTILINGUAL_ENCODER if FLAGS.multilingual else Config.encoder
    encoder = load_encoder(FLAGS.encoder or usual, "auto")
    if start and not encoder.source.fits(start.base):
        raise InputError(f"--init was trained on {start.base.name}. Give that as --encoder.")
    settings = settings_from_flags(start, encoder.source.layers)
    offsets, synthetic = (Path(name) if name else None for name in (FLAGS.offsets, FLAGS.synthetic))
    data, held_out = read_training_data(
        Path(FLAGS.data), offsets, synthetic, FLAGS.hold_out, FLAGS.multilingual, settings.seed
    )
    if FLAGS.quick:
        data, held_out = TrainingData(*map(_few, vars(data).values())), _few(held_out)
    log.info("Training on %s", devices.describe())
    weights = train_tagger(encoder, data, settings, harness.workdir() / "tagger", start)
    save_weights(weights, harness.workdir() / "tagger.safetensors")
    trained = Tagger(encoder.source, weights, "auto")
    rows: list[harness.Row] = [{"held out": x.name} | score_tagger(trained, x) for x in held_out]
    if rows:
        scores = [name for name in rows[0] if all(name in row for row in rows)][1:]
        mean = {name: float(np.mean([row[name] for row in rows])) for name in scores}
        rows.append({"held out": "mean"} | mean)
        lines = ([row[name] for name in rows[-1]] for row in rows)
        harness.publish(rows, harness.markdown(list(rows[-1]), lines))
    print(f"The tagger is in {harness.workdir() / 'tagger.safetensors'}")


if __name__ == "__main__":
    harness.run(main)
