"""GloVe (Pennington, Socher and Manning, 2014) in JAX, for the grouping paper's §3.2."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy import sparse

from addml.progress import track

_WINDOW = 10
_X_MAX = 100
_POWER = 0.75
_BATCH = 16384
_OPTIMIZER = optax.adagrad(0.05, initial_accumulator_value=1.0)


def cooccurrences(corpus: Iterable[Sequence[int]], words: int) -> sparse.coo_array:
    """[words, words] symmetric counts within a sentence; words d apart count 1/d."""
    total, sentences = sparse.csr_array((words, words), dtype=np.float32), iter(corpus)
    while block := list(islice(sentences, 20_000)):
        ids = np.array([word for sentence in block for word in sentence], np.int32)
        sentence = np.repeat(np.arange(len(block)), [len(s) for s in block])
        for gap in range(1, _WINDOW + 1):
            same = sentence[gap:] == sentence[:-gap]
            counts = np.full(same.sum(), 1 / gap, np.float32)
            total += sparse.csr_array((counts, (ids[:-gap][same], ids[gap:][same])), total.shape)
    return (total + total.T).tocoo()


def glove_loss(params: jax.Array, i: jax.Array, j: jax.Array, counts: jax.Array) -> jax.Array:
    """f(X) (w_i·w̃_j + b_i + b̃_j - log X)² for each entry; a count of 0 is padding.

    `params` is [2, words, width + 1]: word and context vectors, each with its bias last.
    """
    word, context = params[0, i], params[1, j]
    fitted = jnp.sum(word[:, :-1] * context[:, :-1], axis=1) + word[:, -1] + context[:, -1]
    weight = jnp.minimum(counts / _X_MAX, 1) ** _POWER
    return weight * (fitted - jnp.log(jnp.maximum(counts, 1e-9))) ** 2


@jax.jit
def _epoch(state: Any, batches: Any) -> Any:
    def step(state: Any, batch: Any) -> tuple[Any, None]:
        params, moments = state
        gradient = jax.grad(lambda p: glove_loss(p, *batch).sum())(params)
        updates, moments = _OPTIMIZER.update(gradient, moments)
        return (optax.apply_updates(params, updates), moments), None

    return jax.lax.scan(step, state, batches)[0]


def train_glove(
    corpus: Iterable[Sequence[int]], words: int, width: int, epochs: int = 25, seed: int = 0
) -> np.ndarray:
    """[words, width] sums of word and context vectors, from sentences of word numbers."""
    counts, random = cooccurrences(corpus, words), np.random.default_rng(seed)
    params = jnp.asarray(random.uniform(-0.5, 0.5, (2, words, width + 1)) / width, jnp.float32)
    size = int(np.clip(counts.nnz // 50, 1, _BATCH))
    columns = [np.pad(column, (0, -counts.nnz % size)) for column in (*counts.coords, counts.data)]
    state = params, _OPTIMIZER.init(params)
    for _ in track(range(epochs), "Training GloVe", epochs):
        order = random.permutation(len(columns[0])).reshape(-1, size)
        state = jax.block_until_ready(_epoch(state, [column[order] for column in columns]))
    return np.asarray(state[0].sum(axis=0)[:, :-1])
