"""Trained weights for one base encoder, as a safetensors file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from addml.arrays import Nested, flatten, nest
from addml.config import SHIPPED
from addml.encoder.description import EncoderStamp
from addml.errors import InputError

_FORMAT = 1


@dataclass(frozen=True)
class Weights:
    """An adapter, and for a tagger also its head."""

    kind: str  # "tagger" or "metric"
    base: EncoderStamp  # the one encoder that they fit
    settings: dict[str, Any]  # how they were trained, and how to use them
    arrays: Nested

    def describe(self) -> dict[str, Any]:
        """All but the arrays, as JSON values."""
        return {"kind": self.kind, "base": asdict(self.base), "settings": self.settings}


def from_description(description: dict[str, Any], arrays: Nested) -> Weights:
    """The reverse of `Weights.describe`."""
    base = EncoderStamp(**description["base"])
    return Weights(description["kind"], base, description["settings"], arrays)


def half_precision(arrays: Nested) -> Nested:
    """The arrays as they are stored."""
    return nest({name: array.astype(np.float16) for name, array in flatten(arrays).items()})


def save_weights(weights: Weights, path: Path) -> None:
    description = json.dumps({"format": _FORMAT} | weights.describe())
    draft = path.with_suffix(".draft")
    draft.write_bytes(save(flatten(weights.arrays), {"addml": description}))
    draft.replace(path)


def load_weights(where: str, kind: str, multilingual: bool = False) -> Weights:
    """The weights of a kind: `SHIPPED`, in a file, or in a workdir of `launch.pretrain`.

    `multilingual` chooses among the shipped ones.
    """
    shipped = Path(__file__).parent / ("multilingual" if multilingual else "")
    path = shipped if where == SHIPPED else Path(where).expanduser()
    path = path / f"{kind}.safetensors" if path.is_dir() else path
    mend = f"Give the {kind}.safetensors that `python -m launch.pretrain` wrote."
    if not path.is_file():
        raise InputError(f"There is no file {path}. {mend}")
    try:
        with safe_open(path, "np") as file:
            description = json.loads(file.metadata()["addml"])
        weights = from_description(description, nest(load_file(path)))
        newer = description["format"] > _FORMAT
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged, or is not addml's ({error}). {mend}") from error
    if newer:
        raise InputError(f"{path} has a format newer than this addml's. Upgrade addml.")
    if weights.kind != kind:
        raise InputError(f"{path} holds a {weights.kind}, not a {kind}. {mend}")
    return weights
