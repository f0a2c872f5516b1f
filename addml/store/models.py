"""The saved model: `model.json` and `arrays.safetensors`. Nothing in it is code."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from addml import __version__
from addml.arrays import Nested, flatten, nest
from addml.config import Config
from addml.corpus.columns import Reading
from addml.edits.codes import Code
from addml.edits.steering import Steering
from addml.edits.table import Edits
from addml.encoder.description import EncoderStamp
from addml.encoder.words import WordVectors
from addml.errors import InputError
from addml.issues.records import Coders, IssueCoder
from addml.recipes.rules.sentiment import Sentiment
from addml.recipes.windows.records import Metric
from addml.report.counting import Tallies
from addml.store.folder import MODEL_FILES, settle
from addml.store.migrations import FORMAT, migrate
from addml.tagger.weights import Weights, from_description
from addml.topics.codebook import Codebook
from addml.topics.coder import Coder
from addml.topics.extension import SavedTopics
from addml.topics.taxonomy import Taxonomy

_AS_THE_TAGGER = "tagger"  # in place of an adapter that is the tagger itself


@dataclass(frozen=True)
class Network:
    """What turns reviews into opinions with vectors.

    Weights are copied in, as a later release has others.
    """

    config: Config
    encoder: EncoderStamp | None
    finder: Weights | Sentiment  # the tagger, or the rules' model
    sought: list[str]  # edited phrases that the tagger did not find, and that are searched for
    adapter: Weights | None
    metric: Metric | None  # None where the tagger's head gives the vectors
    word_vectors: WordVectors | None


@dataclass(frozen=True)
class Model:
    """All that reading new reviews needs, besides the encoder."""

    network: Network
    topics: SavedTopics
    issues: Coders
    phrases: dict[str, np.ndarray]  # the commonest, with the vectors that they were grouped by
    counts: dict[str, int]  # mentions of each spelling
    steering: Steering
    listed: list[str] | None
    reading: Reading
    tallies: Tallies


def save_model(model: Model, run: Path) -> None:
    """Write the model's files under a run's folder."""
    network, network_arrays = _stored_network(model.network)
    coder, codebook = dict(vars(model.topics.coder)), model.topics.codebook
    issues = {kind: dict(vars(each)) for kind, each in model.issues.items()}
    arrays = network_arrays | {
        "vectors": np.array(list(model.phrases.values())),
        "coder": _take_arrays(coder),
        "issues": {kind: _take_arrays(each) for kind, each in issues.items()},
    }
    packed = safetensors.numpy.save(flatten(arrays))
    description = {
        "format": FORMAT,
        "written_by": f"addml {__version__}",
        **network,
        "reading": asdict(model.reading),
        "taxonomy": asdict(model.topics.taxonomy),
        "codebook": codebook and asdict(codebook),
        "coder": coder,
        "issues": issues,
        "counts": model.counts,
        "anchors": list(model.phrases),
        "edits": asdict(model.steering.edits),
        "own_edits": asdict(model.steering.own),
        "answered": asdict(model.steering.answered),
        "given_codebook": model.steering.codebook and asdict(model.steering.codebook),
        "listed": model.listed,
        "tallies": asdict(model.tallies),
    }
    description["checksum"] = _checksum(description, packed)
    text = json.dumps(description, ensure_ascii=False, indent=1)
    (run / MODEL_FILES[0]).write_bytes(text.encode() + b"\n")
    (run / MODEL_FILES[1]).write_bytes(packed)


def _take_arrays(coder: dict[str, Any]) -> Nested:
    return {name: coder.pop(name) for name in list(coder) if isinstance(coder[name], np.ndarray)}


def _stored_network(network: Network) -> tuple[dict[str, Any], Nested]:
    """Its JSON values and its arrays."""
    config, finder, adapter = network.config, network.finder, network.adapter
    values: dict[str, Any] = {
        "config": {name: value for name, value in vars(config).items() if name not in config.code},
        "code": config.code,
        "encoder": network.encoder and asdict(network.encoder),
    } | dict.fromkeys(("tagger", "sentiment", "adapter", "words"))
    arrays: Nested = {}
    if isinstance(finder, Weights):
        values["tagger"], arrays["tagger"] = (
            finder.describe() | {"sought": network.sought},
            finder.arrays,
        )
    else:
        values["sentiment"] = {"words": finder.words, "bias": finder.bias}
        arrays["sentiment"] = {"weights": finder.weights, "opinion": finder.opinion}
    if adapter is finder:
        values["adapter"] = _AS_THE_TAGGER
    elif adapter:
        values["adapter"], arrays["adapter"] = adapter.describe(), adapter.arrays
    if network.metric:
        arrays |= {"params": network.metric.params, "views": network.metric.views}
    if words := network.word_vectors:
        values["words"], arrays["word_vectors"] = list(words.words), words.table
    return values, arrays


def _network(description: dict[str, Any], arrays: Nested) -> Network:
    config, stamp, words = (
        Config(**description["config"]),
        description["encoder"],
        description["words"],
    )
    tagger, adapter = description["tagger"], description["adapter"]
    finder: Weights | Sentiment
    if tagger:
        finder = from_description(tagger, arrays["tagger"])
    else:
        finder = Sentiment(**description["sentiment"], **arrays["sentiment"])
    if adapter:
        adapter = (
            finder if adapter == _AS_THE_TAGGER else from_description(adapter, arrays["adapter"])
        )
    return Network(
        config=config,
        encoder=stamp and EncoderStamp(**stamp),
        finder=finder,
        sought=tagger["sought"] if tagger else [],
        adapter=adapter,
        metric=Metric(config, arrays["params"], arrays.get("views", {}))
        if "params" in arrays
        else None,
        word_vectors=words and WordVectors(words, arrays["word_vectors"]),
    )


def _checksum(description: dict[str, Any], packed: bytes) -> str:
    """Of the content, not the layout, so that changed line ends do no harm."""
    return hashlib.sha256(json.dumps(description, sort_keys=True).encode() + packed).hexdigest()


def load_steering(run: Path) -> Steering:
    """That of a run's model."""
    return _steering(_read(run)[0])


def _steering(description: dict[str, Any]) -> Steering:
    def edits(stored: dict[str, Any]) -> Edits:
        return replace(Edits(**stored), codes=[Code(*code) for code in stored.get("codes", [])])

    codebook = description["given_codebook"]
    return Steering(
        edits(description["edits"]),
        edits(description["own_edits"]),
        edits(description["answered"]),
        codebook and Codebook(**codebook),
    )


def load_model(run: Path, composer: Callable[..., Any] | None = None) -> Model:
    """Read the model in a run's folder, or in its `model` folder itself.

    Of a user's own code, only a composer is needed to read new reviews.
    """
    description, arrays = _read(run)
    if name := description["code"].get("composer"):
        if composer is None:
            raise InputError(
                f"The model in {run} was learned with your own composer, and a saved model holds "
                f"no code. Open it in Python, with addml.load(folder, composer={name})."
            )
        description["config"]["composer"] = composer
    elif composer is not None:
        raise InputError(f"The model in {run} has a composer of addml's own. Leave yours out.")
    return _model(description, arrays)


def load_taxonomy(run: Path) -> tuple[Taxonomy, dict[str, int], list[str]]:
    """The groups of a run's model, the mentions of each spelling, and any codebook's topics."""
    description, _ = _read(run)
    topics = description["codebook"]["topics"] if description["codebook"] else []
    return Taxonomy(**description["taxonomy"]), description["counts"], topics


def _read(run: Path) -> tuple[dict[str, Any], Nested]:
    """The checked description and the arrays, in the current format."""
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
    return migrate(description, nest(safetensors.numpy.load(packed)))


def _model(description: dict[str, Any], arrays: Nested) -> Model:
    coder, codebook = Coder(**description["coder"], **arrays["coder"]), description["codebook"]
    return Model(
        network=_network(description, arrays),
        topics=SavedTopics(
            Taxonomy(**description["taxonomy"]), coder, codebook and Codebook(**codebook)
        ),
        issues={
            kind: IssueCoder(**values, **arrays["issues"][kind])
            for kind, values in description["issues"].items()
        },
        phrases=dict(zip(description["anchors"], arrays["vectors"], strict=True)),
        counts=description["counts"],
        steering=_steering(description),
        listed=description["listed"],
        reading=Reading(**description["reading"]),
        tallies=Tallies(**description["tallies"]),
    )
