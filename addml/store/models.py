"""The saved model: `model.json` and `arrays.safetensors`. Nothing in it is code."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.numpy

from addml import __version__
from addml.analysis import Model, Tallies
from addml.arrays import flatten, nest
from addml.config import Config
from addml.corpus.columns import Reading
from addml.encoder.hub import EncoderStamp
from addml.encoder.words import WordVectors
from addml.errors import InputError
from addml.learning.record import Metric
from addml.opinions.sentiment.model import Sentiment
from addml.store.folder import MODEL_FILES, settle
from addml.store.migrations import FORMAT, migrate
from addml.topics.edits import Edits
from addml.topics.records import Exemplars
from addml.topics.taxonomy import Taxonomy


def save_model(model: Model, run: Path) -> None:
    """Write the model's files under a run's folder."""
    config, words = model.metric.config, model.word_vectors
    settings = {name: value for name, value in vars(config).items() if name not in config.code}
    arrays = {
        "params": model.metric.params,
        "views": model.metric.views,
        "vectors": model.exemplars.vectors,
        "sentiment": {"weights": model.sentiment.weights, "opinion": model.sentiment.opinion},
        **({"word_vectors": words.table} if words else {}),
    }
    packed = safetensors.numpy.save(flatten(arrays))
    description = {
        "format": FORMAT,
        "written_by": f"addml {__version__}",
        "config": settings,
        "code": config.code,
        "encoder": model.encoder and asdict(model.encoder),
        "reading": asdict(model.reading),
        "taxonomy": asdict(model.taxonomy),
        "counts": model.counts,
        "anchors": model.exemplars.phrases,
        "edits": asdict(model.edits),
        "listed": model.listed,
        "tallies": asdict(model.tallies),
        "sentiment": {"words": model.sentiment.words, "bias": model.sentiment.bias},
        "words": words and list(words.words),
    }
    description["checksum"] = _checksum(description, packed)
    text = json.dumps(description, ensure_ascii=False, indent=1)
    (run / MODEL_FILES[0]).write_bytes(text.encode() + b"\n")
    (run / MODEL_FILES[1]).write_bytes(packed)


def _checksum(description: dict[str, Any], packed: bytes) -> str:
    """Of the content, not the layout, so that changed line ends do no harm."""
    return hashlib.sha256(json.dumps(description, sort_keys=True).encode() + packed).hexdigest()


def load_model(run: Path, composer: Callable[..., Any] | None = None) -> Model:
    """Read the model in a run's folder, or in its `model` folder itself.

    Of a user's own code, only a composer is needed to read new reviews.
    """
    settle(run)
    folder = run if (run / "model.json").is_file() else run / "model"
    if not (folder / "model.json").is_file():
        raise InputError(f"{run} holds no saved model. Give the --out folder of `addml group`.")
    try:
        description = json.loads((folder / "model.json").read_bytes())
        if description["format"] > FORMAT:
            raise InputError(
                f"The model in {run} has format {description['format']}, newer than this addml's "
                f"{FORMAT}. Upgrade addml."
            )
        packed = (folder / "arrays.safetensors").read_bytes()
        if description.pop("checksum") != _checksum(description, packed):
            raise ValueError("its checksum does not match")
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"The model in {run} is damaged ({error}). Copy it again, or rerun `addml group`."
        ) from error
    description = migrate(description)
    if name := description["code"].get("composer"):
        if composer is None:
            raise InputError(
                f"The model in {run} was learned with your own composer, and a saved model holds "
                f"no code. Open it in Python, with addml.load(folder, composer={name})."
            )
        description["config"]["composer"] = composer
    elif composer is not None:
        raise InputError(f"The model in {run} has a composer of addml's own. Leave yours out.")
    return _model(description, nest(safetensors.numpy.load(packed)))


def _model(description: dict[str, Any], arrays: dict[str, Any]) -> Model:
    stamp, words = description["encoder"], description["words"]
    config = Config(**description["config"])
    return Model(
        metric=Metric(config, arrays["params"], arrays.get("views", {})),
        encoder=stamp and EncoderStamp(**stamp),
        word_vectors=words and WordVectors(words, arrays["word_vectors"]),
        sentiment=Sentiment(**description["sentiment"], **arrays["sentiment"]),
        taxonomy=Taxonomy(**description["taxonomy"]),
        counts=description["counts"],
        exemplars=Exemplars(description["anchors"], arrays["vectors"]),
        edits=Edits(**description["edits"]),
        listed=description["listed"],
        reading=Reading(**description["reading"]),
        tallies=Tallies(**description["tallies"]),
    )
