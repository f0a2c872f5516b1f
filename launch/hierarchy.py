"""Table 2 and the dendrograms of the hierarchy paper, and the cost over the thresholds.

python -m launch.hierarchy --data data/sets
"""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from absl import flags

import hierarchy
from addml.config import RECIPES, Config
from addml.errors import InputError
from addml.research import terms
from addml.research.sets import gold_groups, gold_tree
from addml.topics.tree import COSTS
from hierarchy.costs import Cost
from launch import harness
from launch.harness import FLAGS
from launch.tables import Row

flags.DEFINE_list("costs", list(COSTS), "Names of costs, or files whose VARIANT is or has a cost.")

INPUTS = {"general+domain": RECIPES["paper"], "learned": RECIPES["default"]}


def costs() -> dict[str, Cost]:
    """Those of --costs, and of --tree_cost."""
    found = {}
    for name in [*FLAGS.costs, *filter(None, [FLAGS.tree_cost])]:
        cost: Any = name if name in COSTS else harness.variant(name)
        cost = cost.tree_cost if isinstance(cost, Config) else cost
        found[Path(name).stem] = cost if callable(cost) else COSTS[cost]
    if not found:
        raise InputError(f"Give --costs some of {', '.join(COSTS)}, or a file.")
    return found


def vectors_of(folder: Path, kind: str) -> Any:
    names, config = list(gold_groups(folder)), harness.adjust(INPUTS[kind])
    mentions, corpus = terms.term_mentions(folder, names)
    if kind == "learned":
        return terms.learned_vectors(config, mentions, names).tolist()
    return terms.paper_vectors(config, corpus[: 200 if FLAGS.quick else None], names).tolist()


def dendrogram(axis: Any, tree: hierarchy.Tree, title: str) -> None:
    """Each node at its height, or just above a child that Eq. 6 left taller."""
    order = tree.leaves()
    x, y = tree.heights.copy(), np.zeros(len(tree.parents))
    y[order] = np.arange(len(order))
    for node in range(tree.n_leaves, len(y)):
        children = tree.children[node]
        x[node], y[node] = max(x[node], 1.03 * x[children].max()), y[children].mean()
        axis.vlines(x[node], y[children].min(), y[children].max(), linewidth=0.8)
        axis.hlines(y[children], x[children], x[node], linewidth=0.8)
    axis.set_yticks(range(len(order)), [tree.names[leaf] for leaf in order], fontsize=7)
    axis.set(title=title, xlabel="height", ylim=(len(order), -1), xlim=(0, None))


def draw(results: dict[str, hierarchy.Result], stem: Path) -> None:
    chosen = results.get("fit") or list(results.values())[-1]
    canvas, axes = harness.figure(2, (9, 1 + 0.11 * chosen.tree.n_leaves))
    dendrogram(axes[0, 0], chosen.binary, "binary")
    dendrogram(axes[0, 1], chosen.tree, "multi-way")
    canvas.savefig(f"{stem}-trees.png")
    canvas, axes = harness.figure(len(results), (4.5 * len(results), 3.4))
    for axis, (name, result) in zip(axes[0], results.items(), strict=True):
        canvas.colorbar(axis.pcolormesh(result.betas, result.alphas, result.costs))
        axis.plot(result.beta, result.alpha, "r*", markersize=12)
        axis.set(title=f"{name} cost", xlabel="β", ylabel="α")
    canvas.savefig(f"{stem}-costs.png")


def main() -> None:
    rows, chosen = [], costs()
    usual = [*harness.at_hand(["restaurant-terms"]), "headphones", "hotels"]
    for folder in harness.set_folders(usual):
        gold, names = gold_tree(folder), list(gold_groups(folder))
        for kind, config in INPUTS.items():
            compute = functools.partial(vectors_of, folder, kind)
            vectors = harness.cell(folder, kind, config, compute)
            results = {name: hierarchy.build(vectors, names, cost=c) for name, c in chosen.items()}
            row: Row = {"set": folder.name, "vectors": kind}
            row["binary"] = hierarchy.spearman(next(iter(results.values())).binary, gold)
            for name, result in results.items():
                row[f"{name} cost"] = hierarchy.spearman(result.tree, gold)
                row[f"{name}: inner nodes"] = len(result.tree.parents) - len(names)
            rows.append(row)
            draw(results, harness.workdir() / f"{folder.name}-{kind}")
    harness.publish(rows, configs={name: harness.adjust(x) for name, x in INPUTS.items()})


if __name__ == "__main__":
    harness.run(main)
