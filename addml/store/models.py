"""The saved model: `model.json` and `arrays.safetensors`. Nothing in it is code."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.numpy

from addml import __version__
from addml.analysis import Model
from addml.arrays import Nested, flatten, nest
from addml.config import Config
from addml.corpus.columns import Reading
from addml.counting import Tallies
from addml.encoder.description import EncoderStamp
from addml.encoder.words import WordVectors
from addml.errors import InputError
from addml.learning.record import Metric
from addml.opinions.finder import SavedRules, SavedTagger
from addml.opinions.sentiment.model import Sentiment
from addml.pretrained.weights import from_description
from addml.store.folder import MODEL_FILES, settle
from addml.store.migrations import FORMAT, migrate
from addml.topics.codebook import Codebook
from addml.topics.coding import Coder
from addml.topics.edits import Edits
from addml.topics.extension import SavedTopics
from addml.topics.records import Exemplars
from addml.topics.taxonomy import Taxonomy


def save_model(model: Model, run: Path) -> None:
    """Write the model's files under a run's folder."""
    config, words, coder = model.metric.config, model.word_vectors, model.topics.coder
    settings = {name: value for name, value in vars(config).items() if name not in config.code}
    finder, finder_arrays = _stored_finder(model.finder)
    arrays = {
        "params": model.metric.params,
        "views": model.metric.views,
        "vectors": model.topics.exemplars.vectors,
        "codebook": {"centre": coder.centre, "vectors": coder.vectors} if coder else {},
        "adapter": model.adapter.arrays if model.adapter else {},
        **finder_arrays,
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
        "taxonomy": asdict(model.topics.taxonomy),
        "codebook": coder and asdict(coder.codebook),
        "counts": model.counts,
        "anchors": model.topics.exemplars.phrases,
        "edits": asdict(model.edits),
        "listed": model.listed,
        "tallies": asdict(model.tallies),
        "adapter": model.adapter and model.adapter.describe(),
        **finder,
        "words": words and list(words.words),
    }
    description["checksum"] = _checksum(description, packed)
    text = json.dumps(description, ensure_ascii=False, indent=1)
    (run / MODEL_FILES[0]).write_bytes(text.encode() + b"\n")
    (run / MODEL_FILES[1]).write_bytes(packed)


def _stored_finder(finder: SavedRules | SavedTagger) -> tuple[dict[str, Any], Nested]:
    """Its JSON values and its arrays. Weights are copied in, as a later release has others."""
    if isinstance(finder, SavedTagger):
        tagger = finder.weights.describe() | {"sought": finder.sought}
        return {"tagger": tagger, "sentiment": None}, {"tagger": finder.weights.arrays}
    model = finder.sentiment
    values = {"tagger": None, "sentiment": {"words": model.words, "bias": model.bias}}
    return values, {"sentiment": {"weights": model.weights, "opinion": model.opinion}}


def _finder(description: dict[str, Any], arrays: Nested) -> SavedRules | SavedTagger:
    if tagger := description["tagger"]:
        return SavedTagger(from_description(tagger, arrays["tagger"]), tagger["sought"])
    return SavedRules(Sentiment(**description["sentiment"], **arrays["sentiment"]))


def _topics(description: dict[str, Any], arrays: Nested) -> SavedTopics:
    codebook = description["codebook"]
    return SavedTopics(
        taxonomy=Taxonomy(**description["taxonomy"]),
        exemplars=Exemplars(description["anchors"], arrays["vectors"]),
        coder=codebook and Coder(Codebook(**codebook), **arrays["codebook"]),
    )


def _checksum(description: dict[str, Any], packed: bytes) -> str:
    """Of the content, not the layout, so that changed line ends do no harm."""
    return hashlib.sha256(json.dumps(description, sort_keys=True).encode() + packed).hexdigest()


def load_edits(run: Path) -> Edits:
    """The edits of the model in a run's folder; none where there is no readable one."""
    try:
        return Edits(**json.loads((run / MODEL_FILES[0]).read_bytes())["edits"])
    except (OSError, ValueError, KeyError, TypeError):
        return Edits()


def load_model(run: Path, composer: Callable[..., Any] | None = None) -> Model:
    """Read the model in a run's folder, or in its `model` folder itself.

    Of a user's own code, only a composer is needed to read new reviews.
    """
    description, packed = _read(run)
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


def load_taxonomy(run: Path) -> tuple[Taxonomy, dict[str, int], list[str]]:
    """The groups of a run's model, the mentions of each spelling, and any codebook's topics."""
    description, _ = _read(run)
    topics = description["codebook"]["topics"] if description["codebook"] else []
    return Taxonomy(**description["taxonomy"]), description["counts"], topics


def _read(run: Path) -> tuple[dict[str, Any], bytes]:
    """The checked description, in the current format, and the packed arrays."""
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
    return migrate(description), packed


def _model(description: dict[str, Any], arrays: dict[str, Any]) -> Model:
    stamp, words = description["encoder"], description["words"]
    config = Config(**description["config"])
    return Model(
        metric=Metric(config, arrays["params"], arrays.get("views", {})),
        encoder=stamp and EncoderStamp(**stamp),
        word_vectors=words and WordVectors(words, arrays["word_vectors"]),
        adapter=description["adapter"]
        and from_description(description["adapter"], arrays["adapter"]),
        finder=_finder(description, arrays),
        topics=_topics(description, arrays),
        counts=description["counts"],
        edits=Edits(**description["edits"]),
        listed=description["listed"],
        reading=Reading(**description["reading"]),
        tallies=Tallies(**description["tallies"]),
    )
