"""The grouping paper's modules as the tagger's vector head: taught by labels, on held-out domains.

python -m launch.heads --data data/train
python -m launch.heads --data data/train --init shipped

Each composer is crossed with the MLP or none, and with the contrastive loss or the paper's. The
encoder is frozen: as it comes, or with the changes of --init. All heads see the same batches.
"""

import functools
from dataclasses import replace
from itertools import product
from pathlib import Path

from absl import flags

from addml.arrays import digest, flatten
from addml.config import Config
from addml.encoder import Encoder
from addml.errors import InputError
from addml.research.heads import ReadBatch, ReadDomain, read_batches, train_head
from addml.research.training_data import read_training_data
from addml.tagger.settings import TaggerSettings
from addml.tagger.training import TrainingData, training_batches
from addml.tagger.weights import load_weights
from launch import harness, tables, tagger_flags
from launch.harness import FLAGS
from launch.tables import Row

HELD_OUT = "coffee-shops,kitchen-goods,medicines,streaming-apps,train-operators"
SCORES = ("topics", "issues", "names")
MODULES = {"composer": "mean", "mlp": "none", "loss": "pair"}
"""The columns that are crossed, each with the value that the others are compared with."""

_BASE = TaggerSettings(steps=300, rows=24, loose_share=0)
_USED = "seed steps rows head_learning_rate temperature topic_weight issue_weight hold".split()

FLAGS.set_default("hold_out", HELD_OUT)
flags.DEFINE_integer("seeds", 3, "Runs of each head, from --seed up.", lower_bound=1)
flags.DEFINE_list("methods", [], "Run only the heads with these names.")


def heads(base: TaggerSettings) -> dict[str, TaggerSettings]:
    """The first is the shipped head's design, and the last learns nothing."""
    found = {}
    designs = ("attention", "mean", "cnn"), (base.hidden, 0), ("contrastive", "pair")
    for composer, hidden, loss in product(*designs):
        name = f"{composer}{'+mlp' if hidden else ''} {loss}"
        found[name] = replace(base, composer=composer, hidden=hidden, loss=loss)
    found["mean untrained"] = replace(base, composer="mean", hidden=0, steps=0)
    if unknown := sorted(set(FLAGS.methods) - set(found)):
        raise InputError(f"There is no method {unknown}. Choose from {list(found)}.")
    chosen = FLAGS.methods or (list(found)[::6] if FLAGS.quick else found)
    return {name: found[name] for name in chosen}


class Bench:
    """The data, which is encoded when the first head needs it."""

    def __init__(self, base: TaggerSettings) -> None:
        start = load_weights(FLAGS.init) if FLAGS.init else None
        self.base, self.plain = base, tagger_flags.base_encoder(Config.encoder, start)
        self.encoder: Encoder = self.plain.with_adapter(
            start.expanded()["adapter"] if start else {}
        )
        offsets = Path(FLAGS.offsets) if FLAGS.offsets else None
        data, held_out = read_training_data(Path(FLAGS.data), offsets, None, FLAGS.hold_out)
        self.real = tagger_flags.few_if_quick([domain for domain in data.real if domain.exact])
        self.held_out = tagger_flags.few_if_quick(held_out)
        if not held_out:
            raise InputError("Name the domains to score on with --hold_out.")
        weights = flatten(start.arrays).values() if start else ()
        self.digest = digest([repr(self.real), repr(self.held_out), *weights])

    @functools.cached_property
    def batches(self) -> list[ReadBatch]:
        drawn = training_batches(self.plain, TrainingData(self.real), self.base)
        return read_batches(self.encoder, list(drawn))

    @functools.cached_property
    def domains(self) -> dict[str, ReadDomain]:
        return {domain.name: ReadDomain.of(self.encoder, domain) for domain in self.held_out}

    def run(self, settings: TaggerSettings) -> list[Row]:
        params = train_head(self.encoder, self.batches, settings)
        return [{"held out": name} | x.score(params, settings) for name, x in self.domains.items()]


def report(rows: list[Row]) -> str:
    """Each head with its spread over seeds; then the gains of heads and of modules."""
    values = [tables.crossed(rows, score, "method", "seed") for score in SCORES]
    cells = ([tables.spread(seeds) for seeds in column] for column in values)
    lines = zip(tables.distinct(rows, "method"), *cells, strict=True)
    parts = [tables.markdown(["method", *SCORES], lines), tables.compared(rows, "method", SCORES)]
    if not FLAGS.methods and not FLAGS.quick:  # each module's mean is over all of the others
        trained = [row for row in rows if row["steps"]]
        parts += [tables.compared(trained, by, SCORES, plain) for by, plain in MODULES.items()]
    return "\n".join(parts)


def main() -> None:
    tagger_flags.refuse_all_but(_USED)
    base = tagger_flags.adjust(_BASE)
    methods, bench, rows = heads(base), Bench(base), []
    for (name, head), run in product(methods.items(), range(FLAGS.seeds)):
        settings = replace(head, seed=head.seed + run)
        about = {"method": name, "seed": settings.seed, "steps": head.steps, "loss": head.loss}
        about |= {"composer": head.composer, "mlp": "mlp" if head.hidden else "none"}
        compute, key = functools.partial(bench.run, settings), [settings, base, bench.digest]
        scores = harness.cell(Path(FLAGS.data), f"{name}, seed {settings.seed}", key, compute)
        rows += [about | row for row in scores]
    harness.publish(rows, report(rows), methods)


if __name__ == "__main__":
    harness.run(main)
