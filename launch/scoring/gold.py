"""A set's `opinions.tsv`, and how far the opinions that a run found agree with it."""

import re
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from launch.scoring.runs import Rows, Scores, plain, read

OVERALL = "overall"
"""The topic of "love it". A rating tells as much, so it earns no points."""


class Sentence(NamedTuple):
    review: str
    place: int | str  # its number in the review, or its text where the gold has no such sentence


class Opinion(NamedTuple):
    sentence: Sentence
    topic: str
    polarity: str


class Gold:
    """The labels of some of a set's reviews."""

    def __init__(self, folder: Path) -> None:
        self.rows = read(folder / "opinions.tsv")
        self.opinions: set[Opinion] = set()
        self.issues: dict[str, set[Sentence]] = defaultdict(set)
        self.urgent = {row["review"] for row in self.rows if row.get("urgent")}
        self._letters: dict[str, str] = defaultdict(str)  # of each review
        self._starts: dict[str, list[int]] = defaultdict(list)  # of its sentences, among those
        seen: dict[tuple[str, str], Sentence] = {}
        for row in self.rows:
            review = row["review"]
            if (key := (review, row["sentence"])) not in seen:
                seen[key] = Sentence(review, len(self._starts[review]))
                self._starts[review].append(len(self._letters[review]))
                self._letters[review] += _letters(row["sentence"])
            if row["polarity"]:
                self.opinions.add(Opinion(seen[key], row["topic"], row["polarity"]))
            if row.get("issue"):
                self.issues[row["issue"]].add(seen[key])
        self.reviews = list(self._starts)
        self.topics = sorted({opinion.topic for opinion in self.opinions})

    def placed(self, mentions: Rows, column: str = "group") -> set[Opinion]:
        """Rows of `mentions.csv` in the gold's sentences, however the command split the text."""
        found = set()
        for row in mentions:
            if (review := row["review"]) not in self._starts or not row[column]:
                continue
            text = plain(row["sentence"])
            at = self._letters[review].find(_letters(text))
            offset = at + len(_letters(text[: int(row["start"])]))
            place = bisect_right(self._starts[review], offset) - 1 if at >= 0 else text
            found.add(Opinion(Sentence(review, place), row[column], row["sentiment"]))
        return found

    def renamed(self, found: set[Opinion]) -> set[Opinion]:
        """Each group as the gold topic that it meets most in the other half of the reviews."""
        half = {review: number % 2 for number, review in enumerate(self.reviews)}
        topics = defaultdict(set)
        for opinion in self.opinions:
            topics[opinion.sentence].add(opinion.topic)
        votes: dict[tuple[str, int], dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for sentence, group in {(opinion.sentence, opinion.topic) for opinion in found}:
            for topic in topics[sentence]:
                votes[group, 1 - half[sentence.review]][topic] += 1 / len(topics[sentence])
        best = {key: max(sorted(count), key=count.__getitem__) for key, count in votes.items()}
        return {x._replace(topic=best.get((x.topic, half[x.sentence.review]), "?")) for x in found}


def agreement(gold: set[Opinion], found: set[Opinion]) -> Scores:
    """Precision, recall and F1 of complaints and of praise, and the mean of their F1."""
    scores: Scores = {}
    each = []
    for name, side in (("complaints", "negative"), ("praise", "positive")):
        theirs, ours = (
            {x for x in opinions if x.polarity == side and x.topic != OVERALL}
            for opinions in (gold, found)
        )
        if theirs:  # a set may have complaints alone
            scores |= {f"{name}:{key}": x for key, x in overlap(theirs, ours).items()}
            each.append(scores[f"{name}:F1"])
    return scores | {"F1": sum(each) / len(each)}


def overlap(gold: set, found: set) -> Scores:
    right = len(gold & found)
    return {
        "P": right / max(len(found), 1),
        "R": right / max(len(gold), 1),
        "F1": 2 * right / max(len(gold) + len(found), 1),
    }


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
