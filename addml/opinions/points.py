"""Mentions as points in a space. Every recipe ends here, and topics start from here."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from addml.vectors import RowFile, unit

Embed = Callable[[Sequence[str]], np.ndarray]
"""Names to unit vectors, in the space of the points' meanings."""

Rows = np.ndarray | RowFile

_AT_ONCE = 20_000


@dataclass(frozen=True)
class Points:
    """Mentions that share a point share a vector, and so a topic."""

    of: np.ndarray  # [mentions] each one's point
    vectors: Rows  # [points, width] near those of the same topic
    meanings: Rows  # [points, width] near the name of their topic
    contexts: Rows  # [points, width] near those that are talked about in the same way
    embed: Embed
    by_phrase: bool  # whether the points are the phrases, in their order
    pretrained: bool  # whether labels shaped the space, so that a cosine says the same in any input
    attended: Sequence[Counter[str]] = ()  # [first phrases] words that attention weighed

    def blocks(self) -> Iterator[np.ndarray]:
        """The points that have a mention, a bounded number at a time."""
        used = np.unique(self.of)
        return (used[start : start + _AT_ONCE] for start in range(0, len(used), _AT_ONCE))

    def means(self, rows: Rows, labels: np.ndarray, count: int) -> np.ndarray:
        """[count, width] the mean direction of the mentions of each label from 0 to `count` - 1."""
        kept = (labels >= 0) & (labels < count)
        cells = np.ones(kept.sum(), np.float32), (labels[kept], self.of[kept])
        members = sparse.csc_array(cells, (count, self.of.max() + 1))
        return unit(
            np.asarray(sum(members[:, block] @ unit(rows[block]) for block in self.blocks()))
        )
