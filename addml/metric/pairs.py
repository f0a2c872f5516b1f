"""Training pairs, found with no gold labels. Only the most frequent phrases take part."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from addml.config import Config
from addml.vectors import neighbour_graph, smooth

_FRIENDS = 3
_NEVER_NEGATIVE = 0.06  # the share of phrases nearest to each
_CORRECTIONS_SHARE = 0.5


@dataclass(frozen=True)
class Odds:
    """[phrases, phrases] how likely two phrases are to be drawn as a pair of each kind."""

    positive: np.ndarray
    negative: np.ndarray
    said: np.ndarray | None = None  # whether a person said so


class Pairs(NamedTuple):
    """[steps, batch] two mentions, 1 if they belong together or -1 if not, and a weight."""

    left: Any
    right: Any
    label: Any
    weight: Any


def mined_odds(vectors: np.ndarray, neighbours: int) -> Odds:
    """Positives are mutual near neighbours, and negatives are far from each other."""
    x = smooth(vectors, neighbours)
    near = neighbour_graph(x, min(_FRIENDS, len(x) // 8 + 1)) > 0
    nearish = neighbour_graph(x, int(_NEVER_NEGATIVE * len(x)) + 1) > 0
    same = np.eye(len(x), dtype=bool)
    return Odds(near & near.T, ~(nearish | nearish.T | same))


def paper_odds(similarity: np.ndarray, mentions: np.ndarray, eta: float) -> Odds:
    """§2.4: any two mentions of one phrase, against any two of phrases less similar than η.

    `similarity` is NaN where it is unknown, and `mentions` counts each phrase's.
    """
    incompatible = (similarity < eta) & ~np.eye(len(mentions), dtype=bool)
    return Odds(np.diag(mentions * (mentions - 1) / 2), incompatible * np.outer(mentions, mentions))


def with_corrections(odds: Odds, named: np.ndarray) -> Odds:
    """Add what a person said. `named` [phrases] numbers the group of each, or is -1."""
    told = np.outer(named >= 0, named >= 0) & ~np.eye(len(named), dtype=bool)
    same = named[:, None] == named
    # A few corrections get a share in proportion, so that one row cannot bend the whole metric.
    share = min(_CORRECTIONS_SHARE, 3 * np.mean(named >= 0))

    def blend(found: np.ndarray, said: np.ndarray) -> np.ndarray:
        found = found * ~told
        evenly = said / np.maximum(said.sum(axis=1, keepdims=True), 1)
        return (1 - share) * found / max(found.sum(), 1) + share * evenly / max(evenly.sum(), 1)

    return Odds(blend(odds.positive, told & same), blend(odds.negative, told & ~same), told)


def draw_pairs(odds: Odds, owner: np.ndarray, config: Config) -> Pairs | None:
    """Balanced batches for every step, or None where one kind of pair does not exist."""
    if not odds.positive.any() or not odds.negative.any():
        return None
    random, phrases = np.random.default_rng(config.seed), len(odds.positive)
    counts = np.bincount(owner, minlength=phrases)
    firsts = np.cumsum(counts) - counts
    half = config.batch_size // 2
    drawn = [
        random.choice(phrases**2, (config.steps, size), p=kind.ravel() / kind.sum(dtype=float))
        for kind, size in ((odds.positive, half), (odds.negative, config.batch_size - half))
    ]
    a, b = np.divmod(np.concatenate(drawn, axis=1), phrases)
    left = random.integers(counts[a])
    another = (left + 1 + random.integers(np.maximum(counts[a] - 1, 1))) % counts[a]
    right = np.where(a == b, another, random.integers(counts[b]))
    label = np.broadcast_to(np.where(np.arange(config.batch_size) < half, 1, -1), a.shape)
    weight = np.where(
        odds.said is not None and odds.said[a, b], config.correction_weight, np.ones(a.shape)
    )
    left, right = (firsts[a] + left).astype(np.int32), (firsts[b] + right).astype(np.int32)
    return Pairs(left, right, label.astype(np.int32), weight.astype(np.float32))
