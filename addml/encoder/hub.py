"""Find an encoder's files, by Hugging Face name or in a folder, and check that we can run it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from addml.corpus.files import checksum
from addml.errors import InputError
from addml.progress import log

_NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
_OPTIONAL = ("sentence_bert_config.json", "modules.json", "1_Pooling/config.json")
_ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
_HUB_SECONDS = 8


@dataclass(frozen=True)
class EncoderStamp:
    """Which encoder something was learned with."""

    name: str
    revision: str | None
    fingerprint: str


@dataclass(frozen=True)
class Source:
    """An encoder on disk, with what its configuration files say."""

    name: str
    folder: Path
    revision: str | None  # the hub's commit; a plain folder has none
    fingerprint: str  # of the weights and the tokenizer: what tells two encoders apart
    heads: int
    layers: int
    width: int
    epsilon: float
    first_position: int
    max_tokens: int
    pooling: str  # "mean", "cls" or "max"
    lower_case: bool

    @property
    def stamp(self) -> EncoderStamp:
        return EncoderStamp(self.name, self.revision, self.fingerprint)


def locate(name: str, revision: str | None = None) -> Source:
    """Find the encoder. The network is used only when it is neither a folder nor cached."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        name, revision = str(folder.resolve()), None
    elif folder.is_absolute() or name.startswith((".", "~")) or name.count("/") > 1:
        raise InputError(f"There is no encoder folder {name}. Check the path given to --encoder.")
    else:
        folder = _fetch(name, revision)
        revision = folder.name
    if missing := _missing(folder):
        raise InputError(
            f"The encoder {name} has no {' or '.join(missing)}. "
            f"Give --encoder a BERT-family model that has {', '.join(_NEEDED)}."
        )
    try:
        return _describe(name, folder, revision)
    except (KeyError, TypeError, AttributeError, json.JSONDecodeError, UnicodeError) as error:
        raise damaged(name, folder, error) from error


def locate_again(stamp: EncoderStamp, moved_to: str | None = None) -> Source:
    """Find the very encoder that a model was learned with."""
    name = moved_to or stamp.name
    source = locate(name, stamp.revision if name == stamp.name else None)
    if source.fingerprint != stamp.fingerprint:
        raise InputError(
            f"The model was learned with the encoder {stamp.name} (revision "
            f"{stamp.revision or stamp.fingerprint[:12]}), and {name} is a different one. "
            "Give --encoder a copy of the first, or rerun `addml group`."
        )
    return source


def damaged(name: str, folder: Path, cause: Exception) -> InputError:
    """The error for encoder files that are there but cannot be read."""
    return InputError(
        f"The encoder {name} is damaged ({type(cause).__name__}: {cause}). "
        f"Get its files in {folder} again, or give --encoder another model."
    )


def _missing(folder: Path) -> list[str]:
    return [file for file in _NEEDED if not (folder / file).is_file()]


def _fetch(name: str, revision: str | None) -> Path:
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name, "model.safetensors", revision=revision)
        if isinstance(found, str) and not _missing(Path(found).parent):
            return Path(found).parent
        return _download(name, revision)
    except InputError:
        raise
    except Exception as error:  # the hub's errors share no base with its HTTP client's
        raise InputError(
            f"The encoder {name} is not cached and could not be downloaded "
            f"({type(error).__name__}). Check the name and the network, or copy the model's "
            "folder to this machine and give its path to --encoder."
        ) from error


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import HfApi, hf_hub_download, snapshot_download

    # Downloads retry for minutes on a dead network; this one call gives up in seconds.
    HfApi().model_info(name, revision=revision, timeout=_HUB_SECONDS)
    _check_architecture(name, _json(Path(hf_hub_download(name, "config.json", revision=revision))))
    log.info("Downloading %s; later runs need no network", name)
    # The small files come first, so that cached weights mean a complete download.
    snapshot_download(name, revision=revision, allow_patterns=[*_NEEDED[:2], *_OPTIONAL])
    return Path(snapshot_download(name, revision=revision, allow_patterns=[_NEEDED[2]]))


def _json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}


def _check_architecture(name: str, config: dict[str, Any]) -> None:
    kind = config.get("model_type")
    activation = config.get("hidden_act", "gelu")
    positions = config.get("position_embedding_type", "absolute")
    if kind not in _ARCHITECTURES or (activation, positions) != ("gelu", "absolute"):
        raise InputError(
            f"The encoder {name} has the architecture {kind!r} ({activation}, {positions} "
            f"positions). Give --encoder one of {', '.join(_ARCHITECTURES)} with gelu and absolute "
            "positions, such as sentence-transformers/all-MiniLM-L6-v2."
        )


def _pooling(name: str, folder: Path) -> str:
    """sentence-transformers writes either one `pooling_mode` or a switch for each mode."""
    config = _json(folder / "1_Pooling" / "config.json")
    switches = [key for key, on in config.items() if key.startswith("pooling_mode_") and on]
    modes = [key.removeprefix("pooling_mode_").rsplit("_token", 1)[0] for key in switches]
    mode = config.get("pooling_mode") or "+".join(modes) or "mean"
    steps = {module["type"].rsplit(".", 1)[-1] for module in _json(folder / "modules.json")}
    if mode not in ("mean", "cls", "max") or steps - {"Transformer", "Pooling", "Normalize"}:
        raise InputError(
            f"The encoder {name} pools by {mode!r} in the steps {sorted(steps)}. "
            "Give --encoder a model with mean, cls or max pooling and no layer after it."
        )
    return mode


def _describe(name: str, folder: Path, revision: str | None) -> Source:
    config = _json(folder / "config.json")
    _check_architecture(name, config)
    sentence = _json(folder / "sentence_bert_config.json")
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = config["max_position_embeddings"] - first
    digests = "".join(checksum(folder / file) for file in _NEEDED[1:])
    return Source(
        name=name,
        folder=folder,
        revision=revision,
        fingerprint=hashlib.sha256(bytes.fromhex(digests)).hexdigest(),
        heads=config["num_attention_heads"],
        layers=config["num_hidden_layers"],
        width=config["hidden_size"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        first_position=first,
        max_tokens=min(sentence.get("max_seq_length") or positions, positions, 512),
        pooling=_pooling(name, folder),
        lower_case=bool(sentence.get("do_lower_case")),
    )
