"""Train a tagger: the encoder's layers and the heads together, from labelled sentences."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import jax
import numpy as np
import optax

from addml import metric
from addml.arrays import Nested, flatten, nest
from addml.encoder.adapters import merge_adapter
from addml.encoder.encoding import Encoder
from addml.errors import InputError
from addml.hardware import choose_precision
from addml.metric.state import STEPS_AT_ONCE
from addml.progress import Counted, track
from addml.tagger.batches import Batch, Pool, batches
from addml.tagger.examples import domain_examples
from addml.tagger.labels import Domain, Sentence
from addml.tagger.network import COMPOSERS, Span, SpanHead, UrgencyHead, VectorHead
from addml.tagger.objective import TaggerObjective
from addml.tagger.settings import TaggerSettings, TuningSettings
from addml.tagger.weights import Weights, compress

_WARM_UP = 0.05
_WEIGHT_DECAY = 0.01


@dataclass(frozen=True)
class TrainingData:
    real: Sequence[Domain]
    written: Sequence[Domain] = ()  # synthetic
    templated: Sequence[Domain] = ()  # synthetic, one for each taxonomy


def train_tagger(
    encoder: Encoder,
    data: TrainingData,
    settings: TaggerSettings,
    workdir: Path | None = None,
    start: Weights | None = None,
    on_round: Callable[[Weights, np.ndarray], None] | None = None,
) -> Weights:
    """Train from the plain encoder, or from `start`. With a workdir, a killed run resumes.

    `on_round` is given the weights and the losses so far, as in `metric.train`.
    """
    _check(settings, encoder)
    trained = [f"layer_{number}" for number in range(settings.frozen_layers, settings.depth)]
    unused = [f"layer_{number}" for number in range(settings.frozen_layers, encoder.bert.depth)]
    begun = start.expanded() if start else {}
    adapter = begun.pop("adapter", {})
    adapted = merge_adapter(encoder.params, adapter)
    params = initial_heads(encoder, settings) | begun
    params["layers"] = {name: adapted[name] for name in trained}

    objective = TaggerObjective(
        bert=encoder.bert.clone(depth=settings.depth, dropout=settings.dropout),
        settings=settings,
        precision=choose_precision("auto"),
        mask_id=encoder.mask_id,
        frozen={name: part for name, part in adapted.items() if name not in unused},
    )

    def as_weights(params: Nested) -> Weights:
        heads = {name: part for name, part in params.items() if name != "layers"}
        plain = {name: encoder.params[name] for name in trained}
        changes = jax.tree.map(np.subtract, params["layers"], plain)
        below = {name: part for name, part in adapter.items() if name not in unused}
        arrays = compress(heads | {"adapter": below | changes})
        return Weights("tagger", encoder.source.stamp, asdict(settings), arrays)

    params, _ = metric.train(
        objective,
        params,
        _optimizer(settings),
        Counted(training_batches(encoder, data, settings), settings.steps),
        seed=settings.seed,
        workdir=workdir,
        settings={name: value for name, value in vars(settings).items() if "threshold" not in name},
        on_round=(lambda x, losses: on_round(as_weights(x), losses)) if on_round else None,
    )
    return as_weights(params)


def tune_tagger(
    encoder: Encoder, start: Weights, sentences: Sequence[Sentence], tuning: TuningSettings
) -> Nested:
    """The arrays of `start` after a short training, taken back part of the way (Wortsman, 2022)."""
    steps = min(len(sentences) // tuning.sentences_per_step + 1, tuning.most_steps)
    if steps > 0.8 * STEPS_AT_ONCE:  # a shorter last round would be compiled anew
        steps = round(steps / STEPS_AT_ONCE) * STEPS_AT_ONCE
    settings = replace(
        TaggerSettings(**start.settings),
        steps=steps,
        rows=tuning.rows,
        learning_rate=tuning.learning_rate,
    )
    tuned = train_tagger(
        encoder, TrainingData([Domain("edits", list(sentences))]), settings, start=start
    )
    before, after = flatten(start.expanded()), flatten(tuned.expanded())
    return compress(
        nest(
            {
                name: tuning.kept * x + (1 - tuning.kept) * before.get(name, 0)
                for name, x in after.items()
            }
        )
    )


def _check(settings: TaggerSettings, encoder: Encoder) -> None:
    if settings.composer not in COMPOSERS:
        raise InputError(f"composer is {settings.composer!r}. Choose from {', '.join(COMPOSERS)}.")
    if settings.loss not in ("contrastive", "pair"):
        raise InputError(f"loss is {settings.loss!r}. Choose from contrastive, pair.")
    if not 0 <= settings.frozen_layers < settings.depth <= encoder.bert.depth:
        raise InputError(f"Keep 0 <= frozen_layers < depth <= {encoder.bert.depth}, the encoder's.")


def initial_heads(encoder: Encoder, settings: TaggerSettings) -> Nested:
    """The parameters of "spans", "urgency" and "vectors" before any training."""
    key = jax.random.key(settings.seed)
    states, every = np.ones((1, 2, encoder.source.width), np.float32), np.ones((1, 2), bool)
    span = Span(*jax.device_put((states[0], every[0], every[0], states[0, 0])))
    heads = {
        "spans": jax.jit(SpanHead().init)(key, states, every),
        "urgency": jax.jit(UrgencyHead().init)(key, states),
        "vectors": jax.jit(VectorHead(settings.composer, settings.hidden).init)(key, span),
    }
    return {name: variables["params"] for name, variables in heads.items()}


def training_batches(
    encoder: Encoder, data: TrainingData, settings: TaggerSettings
) -> Iterator[Batch]:
    """One for each step."""
    pools = _pools(encoder, data, settings)
    endless = batches(pools, settings.rows, encoder.source.width, settings.seed)
    return islice(endless, settings.steps)


def _pools(encoder: Encoder, data: TrainingData, settings: TaggerSettings) -> list[Pool]:
    """A domain with fine topics fills many rows at once, so that its mentions make many pairs."""
    others = settings.written_share + settings.loose_share + settings.templated_share
    many, few = max(settings.rows * 3 // 7, 1), max(settings.rows // 7, 1)
    kinds = [
        ([domain for domain in data.real if domain.exact], 1 - others, many),
        (data.written, settings.written_share, many),
        ([domain for domain in data.real if not domain.exact], settings.loose_share, few),
        (data.templated, settings.templated_share, few),
    ]
    pools = []
    for domains, share, rows in kinds:
        tracked = track(domains if share else [], "Preparing domains")
        examples = [domain_examples(encoder, domain, settings.seed) for domain in tracked]
        if examples := [domain for domain in examples if domain.sentences]:
            pools.append(Pool(examples, share, rows))
    if not pools:
        raise InputError("There is no sentence to train on. Give more, or change the shares.")
    return pools


def adamw(peak: float, steps: int) -> optax.GradientTransformation:
    """AdamW with a short warm-up and a linear decay."""
    rising = max(int(_WARM_UP * steps), 1)
    up = optax.linear_schedule(peak / rising, peak, rising)
    down = optax.linear_schedule(peak, 0, max(steps - rising, 1))
    return optax.adamw(optax.join_schedules([up, down], [rising]), weight_decay=_WEIGHT_DECAY)


def _optimizer(settings: TaggerSettings) -> optax.GradientTransformation:
    rates = {
        "layers": adamw(settings.learning_rate, settings.steps),
        "heads": adamw(settings.head_learning_rate, settings.steps),
    }
    parts = {"layers": "layers", "spans": "heads", "urgency": "heads", "vectors": "heads"}
    return optax.chain(optax.clip_by_global_norm(1), optax.partition(rates, parts))
