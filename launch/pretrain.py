"""Train the tagger and the metric's adapter. The same workdir resumes.

python -m launch.pretrain --data data/train --workdir work/pretrain
python -m launch.pretrain --models tagger --data my/opinions.tsv --init shipped --steps 200
python -m launch.pretrain --models metric --hold_out lounges,curtains --loss pair
python -m launch.pretrain --data data/train --multilingual

Each field of `TaggerSettings` and `AdapterSettings` is a flag.
"""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from absl import flags

from addml import devices
from addml.config import MULTILINGUAL_ENCODER, Config
from addml.encoder import Encoder, load_encoder
from addml.errors import InputError
from addml.opinions.tagger.scoring import Tagger
from addml.pretrained.weights import Weights, load_weights, save_weights
from addml.pretraining import evaluation
from addml.pretraining.metric_adapter import AdapterSettings, train_adapter
from addml.pretraining.setup import TrainingData, read_training_data
from addml.pretraining.tagger import TaggerSettings, train_tagger
from addml.progress import log
from launch import harness
from launch.harness import FLAGS, Row

Settings = TypeVar("Settings", TaggerSettings, AdapterSettings)

SETTINGS = {"tagger": TaggerSettings, "metric": AdapterSettings}
_NAMES = {model: {field.name for field in fields(kind)} for model, kind in SETTINGS.items()}
_QUICK = {"steps": 4, "rows": 4, "rank": 2}
_MULTILINGUAL: dict[type, dict[str, int]] = {
    TaggerSettings: {"depth": 8, "frozen_layers": 4, "steps": 1200},
    AdapterSettings: {"frozen_layers": 7, "steps": 500},
}

FLAGS.set_default("data", "data/train")
flags.DEFINE_list("models", list(SETTINGS), "Which to train: tagger, metric or both.")
flags.DEFINE_list("hold_out", [], "Domains that are not trained on, but scored.")
flags.DEFINE_bool("multilingual", False, "Train the models for other languages, on their encoder.")
flags.DEFINE_string("init", "", "Weights to go on from: 'shipped', or an earlier workdir.")
flags.DEFINE_string("synthetic", str(Path(__file__).parent / "synthetic"), "'' for none.")
for _name in sorted(set.union(*_NAMES.values()) - set(FLAGS)):
    flags.DEFINE_string(_name, None, "A setting of the tagger or of the metric's adapter.")


def check_flags() -> None:
    """No flag is taken and then ignored."""
    if not FLAGS.models or set(FLAGS.models) - set(SETTINGS):
        raise InputError(f"Give --models some of {', '.join(SETTINGS)}.")
    used = {"encoder"}.union(*(_NAMES[model] for model in FLAGS.models))
    used -= {"rank", "depth", "frozen_layers"} if FLAGS.init else set()
    known = {"sets", *vars(Config())}.union(*_NAMES.values())
    if idle := sorted(name for name in known - used if FLAGS[name].present):
        raise InputError(f"--{idle[0]} does not bear on this training. Leave it out.")


def settings_from_flags(defaults: Settings) -> Settings:
    changes: dict[str, Any] = dict(_MULTILINGUAL[type(defaults)]) if FLAGS.multilingual else {}
    changes |= _QUICK if FLAGS.quick else {}
    for name, default in vars(defaults).items():
        if (text := FLAGS[name].value) is not None:
            try:
                changes[name] = type(default)(text)
            except ValueError as error:
                raise InputError(
                    f"Cannot read --{name}={text}. Write it like {default}."
                ) from error
    return replace(defaults, **changes)


def initial_weights(kind: str, encoder: Encoder) -> Weights | None:
    weights = load_weights(FLAGS.init, kind, FLAGS.multilingual) if FLAGS.init else None
    if weights and not encoder.source.fits(weights.base):
        raise InputError(f"--init was trained on {weights.base.name}. Give that as --encoder.")
    return weights


def tagger(encoder: Encoder, data: TrainingData) -> list[Row]:
    settings, start = settings_from_flags(TaggerSettings()), initial_weights("tagger", encoder)
    weights = train_tagger(encoder, data, settings, harness.workdir() / "tagger", start)
    save_weights(weights, harness.workdir() / "tagger.safetensors")
    trained = Tagger(encoder.source, weights)
    return [
        {"model": f"tagger, threshold {row.pop('threshold')}", "domain": domain.name} | row
        for domain in data.held_out
        for row in evaluation.score_tagger(trained, domain)
    ]


def metric(encoder: Encoder, data: TrainingData) -> list[Row]:
    settings, start = settings_from_flags(AdapterSettings()), initial_weights("metric", encoder)
    weights = train_adapter(encoder, data, settings, harness.workdir() / "metric", start)
    save_weights(weights, harness.workdir() / "metric.safetensors")
    encoders = {"frozen": encoder, "adapter": encoder.with_adapter(weights.arrays["adapter"])}
    return [
        {"model": name, "domain": domain.name} | evaluation.score_metric(each, domain)
        for domain in data.held_out
        if any(label.topic for sentence in domain.sentences for label in sentence.labels)
        for name, each in encoders.items()
    ]


def mean_table(rows: list[Row]) -> str:
    """The mean of each score over the held-out domains."""
    scores, lines = list(rows[0])[2:], []
    for model in dict.fromkeys(row["model"] for row in rows):
        own = [[row[score] for score in scores] for row in rows if row["model"] == model]
        lines.append([model, *np.mean(own, axis=0).tolist()])
    return harness.markdown(["held out", *scores], lines)


def main() -> None:
    check_flags()
    data = read_training_data(
        Path(FLAGS.data),
        Path(FLAGS.synthetic) if FLAGS.synthetic else None,
        FLAGS.hold_out,
        per_taxonomy=2 if FLAGS.quick else 300,
        seed=settings_from_flags(TaggerSettings()).seed,
        multilingual=FLAGS.multilingual,
    )
    data = data.sample(30) if FLAGS.quick else data
    encoder = load_encoder(
        FLAGS.encoder or (MULTILINGUAL_ENCODER if FLAGS.multilingual else Config.encoder)
    )
    log.info("Training on %s", devices.describe())
    results = [{"tagger": tagger, "metric": metric}[model](encoder, data) for model in FLAGS.models]
    if rows := [row for result in results for row in result]:
        harness.publish(rows, "\n".join(mean_table(result) for result in results if result))
    for model in FLAGS.models:
        print(f"The {model} is in {harness.workdir() / f'{model}.safetensors'}")


if __name__ == "__main__":
    harness.run(main)
