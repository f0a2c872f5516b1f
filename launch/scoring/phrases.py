"""Measures on sets of marked phrases: `mentions.tsv`, `groups.tsv` and perhaps `tree.tsv`."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.stats import spearmanr

from addml.errors import InputError, some
from addml.research.scores import all_scores
from addml.research.sets import gold_groups
from launch.scoring.runs import Runs, Scores, plain, read


def grouping(runs: Runs) -> Scores:
    """Agreement with the gold groups, when the command is told how many there are."""
    return _agreement(runs, _found_groups(runs, _known_count(runs)), list(gold_groups(runs.folder)))


def unaided(runs: Runs) -> Scores:
    """The same, when the command chooses how many."""
    return _agreement(runs, _found_groups(runs), list(gold_groups(runs.folder)))


def guided(runs: Runs) -> Scores:
    """The AMI of four fifths of the phrases, without and with corrections to the other fifth."""
    gold, scores = gold_groups(runs.folder), []
    before = _found_groups(runs, _known_count(runs))
    for seed in range(3):
        shuffled = np.random.default_rng(seed).permutation(sorted(gold)).tolist()
        told, rest = shuffled[: len(gold) // 5], shuffled[len(gold) // 5 :]
        rows = ({"phrase": phrase, "group": gold[phrase]} for phrase in told)
        edits = runs.write(f"guided-{seed}.csv", ["phrase", "group"], rows)
        after = _found_groups(runs, _known_count(runs), f"--edits={edits}")
        if ignored := [phrase for phrase in told if after[phrase] != gold[phrase]]:
            raise InputError(f"On {runs.folder.name}, the edits of {some(ignored)} were not kept.")
        scores.append([_agreement(runs, found, rest)["AMI"] for found in (before, after)])
    without, helped = np.mean(scores, axis=0)
    return {"without": without, "with": helped, "gain": helped - without}


def tree(runs: Runs) -> Scores:
    """Spearman's ρ between the phrases' distances in `tree.json` and in the gold taxonomy."""
    root = json.loads((runs.group("mentions.tsv", _known_count(runs)) / "tree.json").read_bytes())
    found: dict[str, list[int]] = {}
    stack = [(root, [id(root)])]
    while stack:
        node, path = stack.pop()
        found |= {phrase.lower(): path for phrase in node.get("phrases", [])}
        stack += [(child, [*path, id(child)]) for child in node.get("children", [])]
    parent = {row["group"]: row["parent"] for row in read(runs.folder / "tree.tsv")}

    def lineage(group: str) -> list[str]:
        return [group, *lineage(parent[group])] if group else []

    gold = gold_groups(runs.folder)
    ours = _steps_between([found[phrase] for phrase in gold])
    theirs = _steps_between([lineage(group) for group in gold.values()])
    rho = spearmanr(ours, theirs).statistic if len(set(ours)) > 1 else 0
    return {"depth": max(map(len, found.values())) - 1, "rho": rho}


def extraction(runs: Runs) -> Scores:
    """From whole reviews: gold mentions among the top 300 phrases, gold phrases in the top 50."""
    found: Counter[str] = Counter()
    for row in read(runs.group("reviews.csv") / "groups.csv"):
        found[_spelling(row["phrase"])] += int(row["mentions"])
    ranked = [key for key, _ in found.most_common(300)]
    gold = Counter(_spelling(row["phrase"]) for row in read(runs.folder / "mentions.tsv"))
    recall = sum(gold[key] for key in ranked) / gold.total()
    precision = sum(key in gold for key in ranked[:50]) / 50
    both = 2 * precision * recall / max(precision + recall, 1e-9)
    return {"precision@50": precision, "recall@300": recall, "F1": both}


def sentiment(runs: Runs) -> Scores:
    """The mean of the recall on positive and on negative mentions. Neutral counts as wrong."""
    rows = read(runs.folder / "mentions.tsv")
    unjudged = runs.write("unjudged.csv", ["review", "sentence", "phrase", "start", "end"], rows)
    found = read(runs.group(unjudged) / "mentions.csv")
    pairs = [(row["polarity"], got["sentiment"]) for row, got in zip(rows, found, strict=True)]
    recall = {
        side: float(np.mean([got == side for gold, got in pairs if gold == side]))
        for side in ("positive", "negative")
    }
    return recall | {"balanced": sum(recall.values()) / 2}


def _known_count(runs: Runs) -> str:
    return f"--groups={len(set(gold_groups(runs.folder).values()))}"


def _found_groups(runs: Runs, *flags: str) -> dict[str, str]:
    rows = read(runs.group("mentions.tsv", *flags) / "groups.csv")
    found = {plain(row["phrase"]): row["group"] for row in rows}
    if missing := [phrase for phrase in gold_groups(runs.folder) if phrase not in found]:
        raise InputError(f"On {runs.folder.name}, groups.csv lacks {some(missing)}.")
    return found


def _agreement(runs: Runs, found: dict[str, str], phrases: Sequence[str]) -> Scores:
    gold, ours = (np.array([x[p] for p in phrases]) for x in (gold_groups(runs.folder), found))
    return {"groups": len(set(ours)), **all_scores(gold, ours)}


def _steps_between(paths: Sequence[Sequence[Hashable]]) -> list[int]:
    """The edges between each two leaves, given the nodes above each."""
    return [len(set(a) ^ set(b)) + 2 for i, a in enumerate(paths) for b in paths[:i]]


def _spelling(phrase: str) -> str:
    """Alike for any case, hyphens, spaces and English plural. The product's own rule may change."""

    def singular(word: str) -> str:
        word = re.sub(r"(?<=ch|sh|ss)es$", "", re.sub(r"ies$", "y", word))
        return re.sub(r"(?<=[^s])s$", "", word)

    words = re.split(r"[\s\-_]+", plain(phrase))
    return "".join(singular(word) if len(word) > 3 else word for word in words)
