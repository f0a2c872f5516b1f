"""Trained weights for one base encoder, as a safetensors file."""

import contextlib
import json
from collections.abc import Iterator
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

_FORMAT = 2
_STEP = "_step"  # ends the name of an 8-bit matrix's scale
_LARGE = 100_000  # entries
_MEND = "Give the tagger.safetensors that `python -m launch.pretrain` wrote."


@dataclass(frozen=True)
class Weights:
    """A change to the encoder, under "adapter", and the heads that were trained with it.

    A tagger has the heads "spans", "vectors" and "urgency". In format 1, a tagger has only the
    first, and a "metric" has none.
    """

    kind: str  # "tagger" or "metric"
    base: EncoderStamp  # the one encoder that they fit
    settings: dict[str, Any]  # how they were trained, and how to use them
    arrays: Nested  # as `compress` gives them

    @property
    def gives_vectors(self) -> bool:
        return "vectors" in self.arrays

    def expanded(self) -> Nested:
        """The arrays in float32."""
        flat = {name: array.astype(np.float32) for name, array in flatten(self.arrays).items()}
        for name in [name for name in flat if name.endswith(_STEP)]:
            flat[name.removesuffix(_STEP)] *= flat.pop(name)
        return nest(flat)

    def describe(self) -> dict[str, Any]:
        """All but the arrays, as JSON values."""
        return {"kind": self.kind, "base": asdict(self.base), "settings": self.settings}


def compress(arrays: Nested) -> Nested:
    """Large matrices in 8 bits, with a step for each column; all else in 16."""
    stored = {}
    for name, array in flatten(arrays).items():
        if array.ndim == 2 and array.size >= _LARGE:
            step = stored[name + _STEP] = np.abs(array).max(axis=0) / 127 + np.float32(1e-12)
            stored[name] = np.round(array / step).astype(np.int8)
        else:
            stored[name] = array.astype(np.float16)
    return nest(stored)


def from_description(description: dict[str, Any], arrays: Nested) -> Weights:
    """The reverse of `Weights.describe`, for weights of any format."""
    if head := arrays.get("head"):  # format 1: spans with no output for wishes, so it finds none
        kernel, bias = head["output"]["kernel"], head["output"]["bias"]
        output = {
            "kernel": np.pad(kernel, ((0, 0), (0, 1))),
            "bias": np.append(bias, np.float16(-20)),
        }
        arrays = {"adapter": arrays["adapter"], "spans": head | {"output": output}}
    base = EncoderStamp(**description["base"])
    return Weights(description["kind"], base, description["settings"], arrays)


def save_weights(weights: Weights, path: Path) -> None:
    description = json.dumps({"format": _FORMAT} | weights.describe())
    draft = path.with_suffix(".draft")
    draft.write_bytes(save(flatten(weights.arrays), {"addml": description}))
    draft.replace(path)


def load_weights(where: str, kind: str | None = "tagger", multilingual: bool = False) -> Weights:
    """The weights that are `SHIPPED`, in a file, or in a workdir of `launch.pretrain`.

    A tagger with vectors also serves as a "metric", and a `kind` of None takes either.
    `multilingual` chooses among the shipped ones.
    """
    path = _shipped(multilingual) if where == SHIPPED else Path(where).expanduser()
    if path.is_dir():
        files = [path / f"{name}.safetensors" for name in (kind or "tagger", "tagger", "metric")]
        path = next(filter(Path.is_file, files), files[1])
    with _opened(path) as description:
        weights = from_description(description, nest(load_file(path)))
    if kind not in (None, weights.kind) and not weights.gives_vectors:
        raise InputError(f"{path} holds a {weights.kind}, not a {kind}. {_MEND}")
    return weights


def multilingual_base() -> EncoderStamp:
    """The encoder that the shipped multilingual weights fit. Their arrays are not read."""
    with _opened(_shipped(multilingual=True)) as description:
        return EncoderStamp(**description["base"])


def _shipped(multilingual: bool) -> Path:
    name = "multilingual" if multilingual else "english"
    return Path(__file__).parent / "shipped" / f"{name}.safetensors"


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[dict[str, Any]]:
    """A file's description. Any damage that shows while it is in use is an `InputError`."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. {_MEND}")
    try:
        with safe_open(path, "np") as file:
            description = json.loads(file.metadata()["addml"])
        if description["format"] > _FORMAT:
            raise InputError(f"{path} has a format newer than this addml's. Upgrade addml.")
        yield description
    except InputError:
        raise
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged, or is not addml's ({error}). {_MEND}") from error
