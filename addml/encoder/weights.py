"""A Hugging Face checkpoint as a tokenizer and the parameters of `Bert`."""

import functools
import re

import jax
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from addml.arrays import Nested
from addml.encoder.bert import Bert
from addml.encoder.description import Source, damaged
from addml.encoder.encoding import load_tokenizer
from addml.errors import InputError

_PRODUCTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
}
_NORMS = {"mix_norm": "attention.output", "out_norm": "output"}


def in_precision(params: Nested, precision: str) -> Nested:
    """The parameters, with the matrices of the dense products in "float32" or "bfloat16"."""
    return jax.tree.map_with_path(
        lambda path, x: x.astype(precision) if path[-1].key == "kernel" else x, params
    )


@functools.lru_cache(maxsize=2)
def load_bert(source: Source) -> tuple[Bert, Nested]:
    """The module, and its parameters as NumPy arrays."""
    try:
        stored = load_file(source.folder / "model.safetensors")
        weights = {_plain(k): v.astype(np.float32, copy=False) for k, v in stored.items()}
        params = _params(weights, source.layers)
    except (SafetensorError, KeyError) as error:
        raise damaged(source.name, source.folder, error) from error
    tokens, rows = load_tokenizer(source).get_vocab_size(), len(params["words"]["embedding"])
    if tokens > rows:
        raise InputError(
            f"The encoder {source.name} has a tokenizer of {tokens:,} tokens and an embedding "
            f"table of only {rows:,}. Resize the table, or restore its own tokenizer."
        )
    bert = Bert(
        vocabulary=rows,
        positions=len(params["positions"]["embedding"]),
        width=source.width,
        heads=source.heads,
        hidden=params["layer_0"]["up"]["bias"].size,
        depth=source.layers,
        epsilon=source.epsilon,
        first_position=source.first_position,
    )
    return bert, params


def _params(weights: dict[str, np.ndarray], layers: int) -> Nested:
    def product(name: str) -> Nested:
        kernel = np.ascontiguousarray(weights[f"{name}.weight"].T)
        return {"kernel": kernel, "bias": weights[f"{name}.bias"]}

    def norm(name: str) -> Nested:
        stem = f"{name}.LayerNorm"
        return {"scale": weights[f"{stem}.weight"], "bias": weights[f"{stem}.bias"]}

    params = {
        "words": {"embedding": weights["embeddings.word_embeddings.weight"]},
        "positions": {"embedding": weights["embeddings.position_embeddings.weight"]},
        "token_type": weights["embeddings.token_type_embeddings.weight"][0],
        "norm": norm("embeddings"),
    }
    for number in range(layers):
        prefix = f"encoder.layer.{number}"
        layer = {ours: product(f"{prefix}.{theirs}") for ours, theirs in _PRODUCTS.items()}
        layer |= {ours: norm(f"{prefix}.{theirs}") for ours, theirs in _NORMS.items()}
        params[f"layer_{number}"] = layer
    return params


def _plain(name: str) -> str:
    """A weight's name without a task model's prefix or TensorFlow's words for scale and bias."""
    name = re.sub(r"^(bert|roberta)\.", "", name)
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
