"""Synthetic labelled sentences: written ones, and templates filled from the taxonomies.

An opinion is marked in place, with its sign, its topic and any issue:
`It [stopped working|-reliability|fails early] today`. The sign `~` marks a wish, and `=` a phrase
that is mentioned but not judged. Braces mark the noun of a sentence's one opinion, where other
words tell the topic: `The {chair} is [hard|-cushioning]`. An urgent sentence starts with its kind,
as `!safety`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from addml.corpus.ratings import NEGATIVE, NEUTRAL, POSITIVE
from addml.research.taxonomies import WrittenTopic
from addml.tagger.labels import OVERALL, Domain, Label, Sentence
from addml.tagger.outputs import URGENT_KINDS

_MARK = re.compile(r"\[([^][|]+)\|([-=+~])([^]|]*)\|?([^]]*)\]|\{([^}]+)\}")
_URGENT = re.compile(rf"(?:!({'|'.join(URGENT_KINDS)}) )?")
_SLOT = re.compile(r"<(\w+)([-=+~]?)>")
_SIGNS = {"-": NEGATIVE, "~": NEGATIVE, "=": NEUTRAL, "+": POSITIVE}


def parse_marked(line: str) -> Sentence:
    """
    >>> sentence = parse_marked("It [won't charge|-battery].")
    >>> sentence.text, sentence.labels[0].phrase, sentence.labels[0].topic
    ("It won't charge.", (3, 15), 'battery')
    """
    urgent = _URGENT.match(line)
    assert urgent is not None
    text, labels, noun, done = "", [], None, urgent.end()
    for mark in _MARK.finditer(line):
        phrase, sign, topic, issue, in_braces = mark.groups()
        text += line[done : mark.start()]
        place = len(text), len(text) + len(phrase or in_braces)
        if phrase:
            labels.append(Label(place, None, topic.strip(), _SIGNS[sign], sign == "~", issue))
        else:
            noun = place
        text, done = text + (phrase or in_braces), mark.end()
    if len(labels) == 1:
        labels = [replace(labels[0], also=noun)]
    return Sentence(text + line[done:], tuple(labels), urgent=urgent[1] or "")


def read_written(folder: Path) -> list[Domain]:
    """A folder with a file of marked sentences for each domain."""
    files = {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("*.txt"))}
    return [
        Domain(name, list(map(parse_marked, text.splitlines()))) for name, text in files.items()
    ]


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
        # A template's words may happen to be urgent.
        domains.append(Domain(name, [replace(parse_marked(line), urgent=None) for line in lines]))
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
