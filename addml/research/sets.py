"""Labelled sets: a folder with `mentions.tsv`, `groups.tsv` and perhaps `tree.tsv`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

import hierarchy
from addml.corpus.columns import Reading
from addml.corpus.formats import open_table
from addml.corpus.reviews import read_reviews
from addml.corpus.sources import open_sources
from addml.errors import InputError
from addml.opinions.records import Mentions, Search
from addml.recipes.rules.finder import RuleFinder


@dataclass(frozen=True, eq=False)
class LabelledSet:
    """Mentions, and the gold group of most of their phrases."""

    name: str
    mentions: Mentions
    gold: np.ndarray  # [phrases] a group's number, or -1 where the labels disagreed


def read_pairs(path: Path, *names: str) -> list[tuple[str, str]]:
    """Two named columns of a table."""
    table = open_table(path, names)
    first, second = (table.find(name) for name in names)
    if first is None or second is None:
        raise InputError(f"{path} needs the columns {' and '.join(names)}.")
    return [(cells[first], cells[second]) for _, cells in table.rows()]


def gold_groups(folder: Path) -> dict[str, str]:
    """Each labelled phrase's group."""
    return dict(read_pairs(folder / "groups.tsv", "phrase", "group"))


def gold_tree(folder: Path) -> hierarchy.Tree:
    """The gold taxonomy, with the labelled phrases as its leaves."""
    rows = read_pairs(folder / "tree.tsv", "group", "parent")
    return hierarchy.from_table(rows, gold_groups(folder))


def read_mentions(data: object, listed: list[str] | None = None) -> Mentions:
    """The mentions that any input marks; else those of the listed phrases; else the rules'."""
    return RuleFinder(read_reviews(open_sources(data, Reading()))).mentions(Search(listed))


def load_set(folder: Path) -> LabelledSet:
    mentions = read_mentions(folder / "mentions.tsv")
    groups = gold_groups(folder)
    number = {name: i for i, name in enumerate(sorted(set(groups.values())))}
    gold = [next((number[groups[f]] for f in forms if f in groups), -1) for forms in mentions.forms]
    return LabelledSet(folder.name, mentions, np.array(gold))
