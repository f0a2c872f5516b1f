"""Our side of each comparison: `python -m launch.timing.ours JOB FILE` prints its seconds."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from addml import RECIPES


def _seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def encode(file: Path, precision: str) -> float:
    """Tokenising, packing, encoding and pooling, after a warm-up as the peers have."""
    from addml.encoder import load_encoder

    sentences, encoder = json.loads(file.read_bytes()), load_encoder(precision=precision)
    encoder.embed([*sentences[: len(sentences) // 10], max(sentences, key=len)])
    return _seconds(lambda: encoder.embed(sentences))


def products(file: Path) -> float:
    """The encoder's six dense products in each layer for as many tokens, and nothing else."""
    from tokenizers import Tokenizer

    from addml.encoder.hub import locate

    source = locate(RECIPES["default"].encoder)
    tokenizer = Tokenizer.from_file(str(source.folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(source.max_tokens)
    tokens = sum(map(len, tokenizer.encode_batch(json.loads(file.read_bytes()))))
    narrow, wide, rows = source.width, 4 * source.width, 1024
    shapes = [(narrow, narrow)] * 4 + [(narrow, wide), (wide, narrow)]
    sets = [[np.ones(s, np.float32) for s in ((rows, a), (a, b), (rows, b))] for a, b in shapes]

    def multiply() -> None:
        for x, weights, out in sets * (batches * source.layers):
            np.matmul(x, weights, out=out)

    batches = max(tokens // rows, 1)
    return _seconds(multiply) * tokens / (batches * rows)


def _training(file: Path) -> Callable[[], Any]:
    """A run of the paper's network on the arrays and pairs in a file."""
    from addml import metric
    from addml.recipes.windows import assembly
    from addml.recipes.windows.inference import initial_metric

    stored, config = np.load(file), RECIPES["paper"]
    arrays = metric.MentionArrays._make(stored[name] for name in metric.MentionArrays._fields)
    batches = list(map(metric.Pairs, *(stored[name] for name in metric.Pairs._fields)))
    start = initial_metric(config, arrays)
    objective: Any = assembly.objective(start, arrays)
    optimizer = assembly.optimizer(config.optimizer, config.learning_rate)
    return lambda: metric.train(objective, start.params, optimizer, batches)


def train(file: Path) -> float:
    """Training, once it is compiled."""
    (run := _training(file))()
    return _seconds(run)


def cold(file: Path) -> float:
    """Training and its compiling."""
    return _seconds(_training(file))


def _points(count: Path) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(int(count.name), 50))


def search(count: Path) -> float:
    """400 threshold pairs over this many vectors of 50 dimensions."""
    import hierarchy

    points = _points(count)
    return _seconds(lambda: hierarchy.build(points))


def linkage(count: Path) -> float:
    from scipy.cluster import hierarchy

    points = _points(count)
    return _seconds(lambda: hierarchy.linkage(points, "average"))


if __name__ == "__main__":
    jobs: dict[str, Callable[..., float]] = {
        job.__name__: job for job in (encode, products, train, cold, search, linkage)
    }
    print(jobs[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:]))
