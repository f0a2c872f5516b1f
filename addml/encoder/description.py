"""What an encoder's files say about it, and whether we can run it as its makers do."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from addml.corpus.files import checksum
from addml.errors import InputError

NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
_ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
_SETTINGS = "heads layers width epsilon first_position max_tokens pooling lower_case".split()


@dataclass(frozen=True)
class EncoderStamp:
    """Which encoder something was learned with."""

    name: str
    revision: str | None
    fingerprint: str
    settings: dict[str, Any] | None = None  # a model of format 1 has no record of them


@dataclass(frozen=True)
class Source:
    """An encoder on disk, with what its configuration files say."""

    name: str
    folder: Path
    revision: str | None  # the hub's commit; a plain folder has none
    fingerprint: str  # of the weights and the tokenizer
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
        settings = {name: getattr(self, name) for name in _SETTINGS}
        return EncoderStamp(self.name, self.revision, self.fingerprint, settings)

    def differences(self, stamp: EncoderStamp) -> list[str]:
        """What sets it apart from the stamped encoder; nothing if it gives the same vectors."""
        if self.fingerprint != stamp.fingerprint:
            return ["weights or tokenizer"]
        return [name for name, was in (stamp.settings or {}).items() if getattr(self, name) != was]

    def fits(self, base: EncoderStamp) -> bool:
        """Whether an adapter for that base fits. Its passages are short, so length is no matter."""
        return not set(self.differences(base)) - {"max_tokens"}


def describe(name: str, folder: Path, revision: str | None, as_format_1: bool = False) -> Source:
    """`as_format_1` reads only the files that its models were learned with."""
    if missing := missing_files(folder):
        raise InputError(
            f"The encoder {name} has no {' or '.join(missing)}. "
            f"Give --encoder a BERT-family model that has {', '.join(NEEDED)}."
        )
    try:
        return _describe(name, folder, revision, as_format_1)
    except (KeyError, TypeError, AttributeError, json.JSONDecodeError, UnicodeError) as error:
        raise damaged(name, folder, error) from error


def damaged(name: str, folder: Path, cause: Exception) -> InputError:
    """The error for encoder files that are there but cannot be read."""
    return InputError(
        f"The encoder {name} is damaged ({type(cause).__name__}: {cause}). "
        f"Get its files in {folder} again, or give --encoder another model."
    )


def missing_files(folder: Path) -> list[str]:
    return [file for file in NEEDED if not (folder / file).is_file()]


def read_json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}


def pooling_file(folder: Path) -> str | None:
    """Where `modules.json` says that the pooling's configuration is."""
    modules = read_json(folder / "modules.json")
    paths = (m.get("path", "1_Pooling") for m in modules if m["type"].endswith("Pooling"))
    return next((f"{path}/config.json" for path in paths), None)


def check_architecture(name: str, config: dict[str, Any]) -> None:
    kind = config.get("model_type")
    activation = config.get("hidden_act", "gelu")
    positions = config.get("position_embedding_type", "absolute")
    if kind not in _ARCHITECTURES or (activation, positions) != ("gelu", "absolute"):
        raise InputError(
            f"The encoder {name} has the architecture {kind!r} ({activation}, {positions} "
            f"positions). Give --encoder one of {', '.join(_ARCHITECTURES)} with gelu and absolute "
            "positions, such as sentence-transformers/all-MiniLM-L6-v2."
        )


def _describe(name: str, folder: Path, revision: str | None, as_format_1: bool) -> Source:
    config = read_json(folder / "config.json")
    check_architecture(name, config)
    sentence = read_json(folder / "sentence_bert_config.json")
    length, pooling = sentence.get("max_seq_length"), "1_Pooling/config.json"
    if not as_format_1:
        _refuse_unsupported(name, folder, config)
        length = length or read_json(folder / "tokenizer_config.json").get("model_max_length")
        pooling = pooling_file(folder) or pooling
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = config["max_position_embeddings"] - first
    digests = "".join(checksum(folder / file) for file in NEEDED[1:])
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
        max_tokens=min(length or positions, positions, 512),
        pooling=_pooling(name, folder, read_json(folder / pooling)),
        lower_case=bool(sentence.get("do_lower_case")),
    )


def _refuse_unsupported(name: str, folder: Path, config: dict[str, Any]) -> None:
    prompting = read_json(folder / "config_sentence_transformers.json")
    prompt = (prompting.get("prompts") or {}).get(prompting.get("default_prompt_name"))
    pooling = pooling_file(folder)
    faults = {
        "has is_decoder set, so its tokens see only those before them": config.get("is_decoder"),
        f"puts the default prompt {prompt!r} before every text (default_prompt_name)": prompt,
        f"lacks {pooling}, which modules.json names": pooling and not (folder / pooling).is_file(),
    }
    if fault := next((fault for fault, holds in faults.items() if holds), None):
        raise InputError(f"The encoder {name} {fault}. Give --encoder another model.")


def _pooling(name: str, folder: Path, config: dict[str, Any]) -> str:
    """sentence-transformers writes either one `pooling_mode` or a switch for each mode."""
    switches = [key for key, on in config.items() if key.startswith("pooling_mode_") and on]
    modes = [key.removeprefix("pooling_mode_").rsplit("_token", 1)[0] for key in switches]
    mode = config.get("pooling_mode") or "+".join(modes) or "mean"
    steps = {module["type"].rsplit(".", 1)[-1] for module in read_json(folder / "modules.json")}
    if mode not in ("mean", "cls", "max") or steps - {"Transformer", "Pooling", "Normalize"}:
        raise InputError(
            f"The encoder {name} pools by {mode!r} in the steps {sorted(steps)}. "
            "Give --encoder a model with mean, cls or max pooling and no layer after it."
        )
    return mode
