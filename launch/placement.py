"""How often `apply` places unseen phrases well, beside nearest neighbour on plain embeddings.

A model is fitted on the mentions of half the labelled phrases. A phrase of the other half is
placed well if its group's commonest gold label, among the fitted phrases, is its own.

python -m launch.placement --data data/sets
"""

import functools
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from absl import flags

import addml
from addml.research.protocol import load_encoder
from addml.research.sets import gold_groups, read_pairs
from addml.vectors import unit
from launch import harness, tables
from launch.harness import FLAGS
from launch.tables import Row

flags.DEFINE_integer("splits", 3, "How many splits of each set's phrases.", lower_bound=1)


def trial(folder: Path, seed: int) -> Row:
    gold, config = gold_groups(folder), harness.adjust(addml.RECIPES["default"])
    order = np.random.default_rng(seed).permutation(sorted(gold)).tolist()
    known, new = order[: len(order) // 2], order[len(order) // 2 :]
    mentions = read_pairs(folder / "mentions.tsv", "sentence", "phrase")
    first, second = (
        [{"sentence": s, "phrase": p} for s, p in mentions if p.lower() in half]
        for half in (set(known), set(new))
    )
    model = addml.AspectModel(groups=len({gold[p] for p in known}), recipe=config).fit(first)
    home = {row["phrase"]: row["group"] for row in model.groups_}
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, group in home.items():
        labels[group][gold[phrase]] += 1
    label = {group: counts.most_common(1)[0][0] for group, counts in labels.items()}
    placed = {row["phrase"]: row["group"] for row in model.transform(second).groups}
    encoder = load_encoder(config.encoder, config.precision)
    x, y = (unit(encoder.embed(phrases)) for phrases in (new, list(home)))
    neighbour = dict(zip(new, np.array(list(home))[(x @ y.T).argmax(axis=1)], strict=True))
    measures = {
        "apply": lambda p: label.get(placed[p]) == gold[p],
        "nearest neighbour's group": lambda p: label[home[neighbour[p]]] == gold[p],
        "left as new themes": lambda p: placed[p] not in label,
        "label among the groups": lambda p: gold[p] in label.values(),
    }
    return {name: float(np.mean([test(p) for p in placed])) for name, test in measures.items()}


def main() -> None:
    key, rows = addml.RECIPES["default"], []
    for folder in harness.set_folders(["hotels"]):
        for seed in range(1 if FLAGS.quick else FLAGS.splits):
            found = harness.cell(
                folder, f"split {seed}", key, functools.partial(trial, folder, seed)
            )
            rows.append({"set": folder.name, "split": seed} | found)
    columns = {name: tables.means(rows, name, "set") for name in list(rows[0])[2:]}
    lines = [[*name, *(found[name] for found in columns.values())] for name in columns["apply"]]
    harness.publish(
        rows, tables.markdown(["set", *columns], lines), {"default": harness.adjust(key)}
    )


if __name__ == "__main__":
    harness.run(main)
