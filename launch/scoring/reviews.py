"""Measures on whole reviews, against a set's `opinions.tsv`."""

from collections import defaultdict

import numpy as np
from scipy.optimize import linear_sum_assignment

from addml.errors import InputError
from addml.vectors import unit
from launch.scoring.gold import OVERALL, Gold, Opinion, Sentence, agreement, overlap
from launch.scoring.runs import Runs, Scores, read

_GROUPS, _ISSUES = 30, 20
_RECOVERED = 0.4  # the F1 at which an issue counts as found


def opinions(runs: Runs) -> Scores:
    """Whether each sentence's praise and complaints are found, on the right one of 30 topics."""
    gold = Gold(runs.folder)
    found = gold.placed(runs.mentions(f"--groups={_GROUPS}"))
    if len({opinion.topic for opinion in found}) > _GROUPS + 1:  # one holds what fits nowhere
        raise InputError(f"On {runs.folder.name}, there are more groups than were asked for.")
    return agreement(gold.opinions, gold.renamed(found))


def codebook(runs: Runs) -> Scores:
    """The same, given only the gold topics' names. A group counts under its own name."""
    gold = Gold(runs.folder)
    return agreement(gold.opinions, _coded(runs, gold))


def taught(runs: Runs) -> Scores:
    """`codebook` on half of the labelled reviews, without and with the other half as edits."""
    gold = Gold(runs.folder)
    told = set(gold.reviews[::2])
    rows = (_as_edit(row) for row in gold.rows if row["review"] in told)
    edits = runs.write("taught.csv", ["phrase", "group", "sentence", "sentiment"], rows)
    theirs, without, helped = (
        {opinion for opinion in each if opinion.sentence.review not in told}
        for each in (gold.opinions, _coded(runs, gold), _coded(runs, gold, f"--edits={edits}"))
    )
    return {"without": agreement(theirs, without)["F1"], "with": agreement(theirs, helped)["F1"]}


def issues(runs: Runs) -> Scores:
    """The 20 largest issues among complaints, each matched to one of the gold's 20 largest."""
    gold, reviews, sentences = Gold(runs.folder), defaultdict(set), defaultdict(set)
    complaints = [row for row in runs.mentions() if row["sentiment"] == "negative" and row["issue"]]
    for row in complaints:
        reviews[row["issue"]].add(row["review"])
    for sentence, issue, _ in gold.placed(complaints, "issue"):
        sentences[issue].add(sentence)
    ours = [sentences[x] for x in sorted(reviews, key=lambda x: -len(reviews[x]))[:_ISSUES]]
    theirs = sorted(gold.issues.values(), key=len, reverse=True)[:_ISSUES]
    table = np.array([[overlap(a, b)["F1"] for b in ours] for a in theirs])
    matched = table[linear_sum_assignment(table, maximize=True)]
    return {"recovered": (matched >= _RECOVERED).sum(), "F1": matched.sum() / _ISSUES}


def names(runs: Runs) -> Scores:
    """The plain encoder's cosine between a sentence's topic names and its gold ones."""
    from addml.encoder import load_encoder

    gold = Gold(runs.folder)
    theirs = [(x.sentence, x.topic) for x in gold.opinions if x.topic != OVERALL]
    found = gold.placed(runs.mentions())
    ours = list({(x.sentence, x.topic.lower()) for x in found if x.topic != OVERALL})
    texts = sorted({name for _, name in theirs + ours})
    vector = dict(zip(texts, unit(load_encoder().embed(texts)), strict=True))

    def likeness(these: list[tuple[Sentence, str]], those: list[tuple[Sentence, str]]) -> float:
        beside = defaultdict(list)
        for sentence, name in those:
            beside[sentence].append(vector[name])
        best = [max((vector[name] @ x for x in beside[s]), default=0) for s, name in these]
        return float(np.mean(best))

    right, covered = likeness(ours, theirs), likeness(theirs, ours)
    return {"right": right, "covered": covered, "both": 2 * right * covered / (right + covered)}


def urgent(runs: Runs) -> Scores:
    """The labelled reviews that have an urgent sentence, against those in `urgent.csv`."""
    gold, listed = Gold(runs.folder), read(runs.group("reviews.csv") / "urgent.csv")
    return overlap(gold.urgent, {row["review"] for row in listed} & set(gold.reviews))


def _coded(runs: Runs, gold: Gold, *flags: str) -> set[Opinion]:
    topics = runs.write("topics.csv", ["topic"], ({"topic": name} for name in gold.topics))
    found = gold.placed(runs.mentions(f"--topics={topics}", *flags))
    return {opinion for opinion in found if opinion.topic in gold.topics}


def _as_edit(row: dict[str, str]) -> dict[str, str]:
    part = "target" if row["target_start"] else "cue"
    phrase = row["sentence"][int(row[f"{part}_start"] or 0) : int(row[f"{part}_end"] or 0)]
    coded = {"phrase": phrase, "group": row["topic"] or "(ignore)"}
    return coded | {"sentence": row["sentence"], "sentiment": row["polarity"]}
