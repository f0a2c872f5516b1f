"""Low-rank adapters (Hu et al., 2021): a trained change A B to each frozen product W."""

import numpy as np

from addml.arrays import Nested, flatten, nest


def init_adapter(
    params: Nested, rank: int = 16, depth: int | None = None, seed: int = 0, frozen_layers: int = 0
) -> Nested:
    """An adapter that changes nothing yet, for the six products of the first `depth` layers.

    Each product of shape [inputs, outputs] gets "down" [inputs, rank], drawn at random, and
    "up" [rank, outputs], which is zero. The lowest `frozen_layers` layers get none.

    >>> params = {"layer_0": {"query": {"kernel": np.ones((8, 4)), "bias": np.ones(4)}}}
    >>> {name: x.shape for name, x in init_adapter(params, rank=2)["layer_0"]["query"].items()}
    {'down': (8, 2), 'up': (2, 4)}
    """
    random = np.random.default_rng(seed)
    layers = sum(name.startswith("layer_") for name in params)
    adapter: Nested = {}
    for number in range(layers)[frozen_layers:depth]:
        products = adapter[f"layer_{number}"] = {}
        for name, weights in sorted(params[f"layer_{number}"].items()):
            if "kernel" in weights:
                inputs, outputs = weights["kernel"].shape
                down = random.normal(0, inputs**-0.5, (inputs, rank)).astype(np.float32)
                products[name] = {"down": down, "up": np.zeros((rank, outputs), np.float32)}
    return adapter


def merge_adapter(params: Nested, adapter: Nested) -> Nested:
    """Parameters with W + A B for each adapted W. They give the same states at no extra cost.

    An adapter may also hold whole changes, under the parameters' own names.

    >>> params = {"query": {"kernel": np.zeros((2, 2))}}
    >>> adapter = {"query": {"down": np.ones((2, 1)), "up": np.array([[1.0, 2.0]])}}
    >>> merge_adapter(params, adapter)["query"]["kernel"].tolist()
    [[1.0, 2.0], [1.0, 2.0]]
    """
    merged, changes = flatten(params), flatten(adapter)
    for product in [path.removesuffix("/down") for path in changes if path.endswith("/down")]:
        down, up = (changes.pop(f"{product}/{part}").astype(np.float32) for part in ("down", "up"))
        changes[f"{product}/kernel"] = down @ up
    return nest(merged | {path: merged[path] + change for path, change in changes.items()})
