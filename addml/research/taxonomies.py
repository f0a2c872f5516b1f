"""Written taxonomies: for each domain its topics, with their headings and typical phrases.

A domain opens with `# name`. A topic is `heading / topic | nouns | +praise, -complaint`, and the
heading `overall` holds the names of the thing itself and bare verdicts on it.
"""

from dataclasses import dataclass
from pathlib import Path

from addml.corpus.ratings import NEGATIVE, POSITIVE
from addml.errors import InputError
from addml.tagger.labels import OVERALL

_SIGNS = {"+": POSITIVE, "-": NEGATIVE}


@dataclass(frozen=True)
class WrittenTopic:
    heading: str
    name: str  # OVERALL for the thing itself
    nouns: list[str]
    judgements: dict[str, int]  # phrases that need no noun, each with its polarity


def read_taxonomies(path: Path) -> dict[str, list[WrittenTopic]]:
    """Each domain's topics; none where there is no such file."""
    domains: dict[str, list[WrittenTopic]] = {}
    lines = path.read_text("utf-8-sig").splitlines() if path.is_file() else []
    for number, line in enumerate(lines, 1):
        if line.startswith("#"):
            domains[line.lstrip("# ").strip()] = []
        elif line.strip():
            try:
                domains[next(reversed(domains))].append(_topic(line))
            except (ValueError, KeyError, StopIteration) as error:
                raise InputError(
                    f"{path}, line {number}: below a `# domain`, write "
                    "`heading / topic | nouns | +praise, -complaint`."
                ) from error
    return domains


def _topic(line: str) -> WrittenTopic:
    path, nouns, judgements = line.split("|")
    heading, name = (part.strip() for part in path.split("/", 1))
    signed = {phrase[1:].strip(): _SIGNS[phrase[0]] for phrase in _items(judgements)}
    return WrittenTopic(heading, OVERALL if heading == OVERALL else name, _items(nouns), signed)


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(",") if item.strip()]
