"""Synthetic labelled sentences: written ones, and templates filled from the taxonomies.

An opinion is marked in place, with its sign and topic: `It [stopped working|-reliability] today`.
The sign `=` marks a phrase that is mentioned but not judged.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from addml.corpus.ratings import NEGATIVE, NEUTRAL, POSITIVE
from addml.pretraining.labelled import OVERALL, Domain, Label, Sentence
from addml.pretraining.taxonomies import WrittenTopic

_MARK = re.compile(r"\[([^]|]+)\|([-=+])([^]]*)\]")
_SLOT = re.compile(r"<(\w+)([-=+]?)>")
_SIGNS = {"-": NEGATIVE, "=": NEUTRAL, "+": POSITIVE}


def parse_marked(line: str) -> Sentence:
    """
    >>> sentence = parse_marked("It [won't charge|-battery].")
    >>> sentence.text, sentence.labels[0].phrase, sentence.labels[0].topic
    ("It won't charge.", (3, 15), 'battery')
    """
    text, labels, done = "", [], 0
    for mark in _MARK.finditer(line):
        text += line[done : mark.start()]
        labels.append(Label((len(text), len(text) + len(mark[1])), None, mark[3], _SIGNS[mark[2]]))
        text, done = text + mark[1], mark.end()
    return Sentence(text + line[done:], tuple(labels))


def read_written(path: Path) -> list[Domain]:
    """A file of marked sentences, a section for each domain."""
    return [Domain(name, list(map(parse_marked, lines))) for name, lines in _sections(path).items()]


def fill_templates(
    path: Path, taxonomies: Mapping[str, Sequence[WrittenTopic]], per_domain: int, seed: int
) -> list[Domain]:
    """For each taxonomy, random sentences from a file of templates.

    The section "templates" has the sentences. `<noun->` is a marked noun of a random topic, and
    `<phrase+>` one of its judgements; `<thing>` names the thing reviewed, and `<verdict->` judges
    it. Any other `<slot>` is a line of the section of that name.
    """
    sections, random = _sections(path), np.random.default_rng(seed)

    def choose(items: Sequence[str]) -> str:
        return items[int(random.integers(len(items)))]

    def fill(slot: re.Match[str], topics: Sequence[WrittenTopic]) -> str:
        name, sign = slot.groups()
        if name in sections:
            return choose(sections[name])
        on_whole = name in ("thing", "verdict")
        fitting = [t for t in topics if (t.name == OVERALL) == on_whole] or topics
        options = [option for topic in fitting for option in _fillers(topic, name, sign)]
        return choose(options) if options else "it"

    domains = []
    for name, topics in taxonomies.items():
        templates = [choose(sections["templates"]) for _ in range(per_domain)]
        lines = [_SLOT.sub(lambda slot, topics=topics: fill(slot, topics), t) for t in templates]  # type: ignore[misc]
        domains.append(Domain(name, list(map(parse_marked, lines))))
    return domains


def _fillers(topic: WrittenTopic, slot: str, sign: str) -> Iterator[str]:
    if slot in ("noun", "thing"):
        phrases = topic.nouns
    else:
        phrases = [text for text, polarity in topic.judgements.items() if polarity == _SIGNS[sign]]
    return (f"[{phrase}|{sign}{topic.name}]" if sign else phrase for phrase in phrases)


def _sections(path: Path) -> dict[str, list[str]]:
    """The lines below each `# name`. Those before the first are a preface."""
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("# "):
            lines = sections.setdefault(line[2:], [])
        elif line:
            lines.append(line)
    return sections
