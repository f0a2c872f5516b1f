"""What the training of both adapters shares: its data, its optimiser and its packing."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
import optax

from addml.encoder.packing import ROW
from addml.errors import InputError, some
from addml.pretraining.labelled import Domain, read_domains
from addml.pretraining.synthetic import fill_templates, read_written
from addml.pretraining.taxonomies import WrittenTopic, read_taxonomies

PRECISION = "tensorfloat32"
"""Of matrix products in pretraining. A CPU has only float32."""

_COPIES_OF_OTHER_LANGUAGES = 4  # they are few, and would seldom be drawn
_WARM_UP = 0.06
_WEIGHT_DECAY = 0.01


@dataclass(frozen=True)
class TrainingData:
    exact: list[Domain]  # real sentences, labelled as the tagger should find them
    loose: list[Domain]  # real sentences, labelled by other rules
    written: list[Domain]  # synthetic
    templated: list[Domain]  # synthetic, one for each taxonomy
    taxonomies: dict[str, list[WrittenTopic]]
    held_out: list[Domain]

    def sample(self, most: int) -> "TrainingData":
        """The first sentences of each domain, for a quick run."""

        def first(domains: list[Domain]) -> list[Domain]:
            return [Domain(domain.name, domain.sentences[:most]) for domain in domains]

        exact, loose, written = first(self.exact), first(self.loose), first(self.written)
        return replace(
            self, exact=exact, loose=loose, written=written, held_out=first(self.held_out)
        )


def read_training_data(
    data: Path,
    synthetic: Path | None,
    hold_out: Collection[str],
    per_taxonomy: int,
    seed: int,
    multilingual: bool = False,
) -> TrainingData:
    """The domains below `data`, its `taxonomies.txt`, and a folder of synthetic sentences."""
    domains, taxonomies = read_domains(data), read_taxonomies(data / "taxonomies.txt")
    names = [domain.name for domain in domains]
    if unknown := sorted(set(hold_out) - set(names)):
        raise InputError(
            f"There is no domain {some(unknown)} to hold out. Choose from {some(names, 30)}."
        )
    kept = [domain for domain in domains if domain.name not in hold_out]
    if not kept:
        raise InputError("Every domain is held out. Leave one to train on.")
    written, templated = [], []
    if synthetic:
        written = read_written(synthetic / "sentences.txt")
        templated = fill_templates(synthetic / "templates.txt", taxonomies, per_taxonomy, seed)
    if synthetic and multilingual:
        others = read_written(synthetic / "other-languages.txt")
        written += [
            replace(domain, name=f"{domain.name} {copy}")
            for domain in others
            for copy in range(_COPIES_OF_OTHER_LANGUAGES)
        ]
    return TrainingData(
        exact=[domain for domain in kept if domain.is_exact],
        loose=[domain for domain in kept if not domain.is_exact],
        written=written,
        templated=templated,
        taxonomies=taxonomies,
        held_out=[domain for domain in domains if domain.name in hold_out],
    )


def adamw(learning_rate: float, steps: int) -> optax.GradientTransformation:
    """AdamW with clipped gradients, a short warm-up and a linear decay."""
    rising = max(int(_WARM_UP * steps), 1)
    up = optax.linear_schedule(learning_rate / rising, learning_rate, rising)
    down = optax.linear_schedule(learning_rate, 0, max(steps - rising, 1))
    schedule = optax.join_schedules([up, down], [rising])
    return optax.chain(
        optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=_WEIGHT_DECAY)
    )


class Tokenised(Protocol):
    @property
    def ids(self) -> np.ndarray: ...


Item = TypeVar("Item", bound=Tokenised)


def lay_out(items: Sequence[Item], rows: int) -> Iterator[tuple[Item, int, slice]]:
    """Each item that fits in some rows of tokens, with its row and its columns."""
    used = np.zeros(rows, int)
    for item in items:
        row = int(used.argmin())
        if used[row] + len(item.ids) <= ROW:
            yield item, row, slice(used[row], used[row] + len(item.ids))
            used[row] += len(item.ids)
