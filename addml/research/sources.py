"""Labelled sets from their public sources. The docs say where each is, and whom to credit."""

import csv
import html
import re
import tarfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from addml.corpus import tagged
from addml.corpus.columns import Reading
from addml.corpus.ratings import SENTIMENTS
from addml.corpus.reviews import read_reviews
from addml.corpus.sources import open_sources
from addml.corpus.spelling import fold
from addml.corpus.table import Table
from addml.errors import InputError
from addml.opinions.given import read_given
from addml.opinions.records import Search

HU_LIU = {"dc": ("Canon", "Nikon"), "dvd": ("Apex",), "mp3": ("Creative",), "phone": ("Nokia",)}
_PRONOUNS = frozenset("it its they them these those this that one ones he she we i you".split())


@dataclass(frozen=True)
class Source:
    """Mentions as rows of `tagged.HEADER`, each followed by its label, or by "" for none."""

    mentions: list[list[Any]]
    least: int = 1  # how often a phrase must occur to be given a gold group
    tree: list[tuple[str, str]] = field(default_factory=list)
    reviews: list[tuple[str, str, str]] = field(default_factory=list)


def gold_labels(labelled: Iterable[tuple[str, str]], least: int) -> dict[str, str]:
    """One spelling of each phrase, with the label on which two thirds of its mentions agree."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, label in labelled:
        spellings[fold(phrase)][phrase.lower()] += 1
        labels[fold(phrase)][label] += 1
    return {
        spellings[key].most_common(1)[0][0]: label
        for key, counts in labels.items()
        for label, count in counts.most_common(1)
        if label and counts.total() >= least and 3 * count >= 2 * counts.total()
    }


def write_set(folder: Path, source: Source) -> tuple[int, int, int]:
    """Write a set's files, and count its mentions, labelled phrases and groups."""
    mentions = [row for row in source.mentions if row[2].lower() not in _PRONOUNS]
    gold = gold_labels(((row[2], row[-1]) for row in mentions), source.least)
    tables: dict[str, tuple[Sequence[str], Sequence[Sequence[Any]]]] = {
        "mentions.tsv": (tagged.HEADER, [row[:-1] for row in mentions]),
        "groups.tsv": (("phrase", "group"), sorted(gold.items(), key=lambda pair: pair[::-1])),
        "tree.tsv": (("group", "parent"), source.tree),
        "reviews.csv": (("review", "rating", "text"), source.reviews),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (header, rows) in tables.items():
        if rows:
            with (folder / name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter="\t" if name.endswith("tsv") else ",").writerows(
                    [header, *rows]
                )
    return len(mentions), len(gold), len(set(gold.values()))


def _rows(tables: list[Table]) -> tuple[list[list[Any]], dict[str, list[str]]]:
    """Mentions with their offsets checked or found, and the other columns of those rows."""
    sources = [source for table in tables for source in open_sources(table, Reading())]
    found = read_given(read_reviews(sources), Search())
    feeling = [*SENTIMENTS, ""]
    rows = [
        [found.rows.ids[row], text, text[start:end], start, end, feeling[found.rows.polarity[row]]]
        for (text, start, end), row in zip(found.spans, found.row, strict=True)
    ]
    return rows, {
        name: [cells[row] for row in found.row] for name, cells in found.rows.columns.items()
    }


def hu_liu(archive: Path, domain: str, groups: Mapping[str, Sequence[str]]) -> Source:
    """One domain of Hu and Liu's reviews, from NLTK's archive, with these groups of its phrases."""
    try:
        with zipfile.ZipFile(archive) as files:
            names = [x for x in sorted(files.namelist()) if Path(x).name.startswith(HU_LIU[domain])]
            lines = [line for name in names for line in files.read(name).decode().splitlines()]
    except zipfile.BadZipFile as error:
        raise InputError(f"{archive.name} is not a whole zip archive ({error}).") from error
    label = {fold(phrase): group for group, phrases in groups.items() for phrase in phrases}
    rows = _rows([tagged.read_hu_liu(domain, lines)])[0]
    return Source([[*row, label.get(fold(row[2]), "")] for row in rows])


def semeval(paths: Sequence[Path]) -> Source:
    """SemEval-2016 files. A mention's label is the entity half of its category."""
    rows, others = _rows([tagged.read_semeval(path) for path in paths])
    if not any(others.get("category", [])):
        raise InputError(f"{paths[0]} has no categories. Give SemEval-2015 or 2016 files.")
    labelled = zip(rows, others["category"], strict=True)
    distinct = {(*row[:5], kind.split("#")[0].lower()): row for row, kind in labelled}
    return Source([[*row, key[-1]] for key, row in distinct.items()], least=2)


def taxonomy_based(path: Path, domain: str) -> Source:
    """One domain of the taxonomy-based opinion dataset, from its archive or its folder.

    Some of its files are not well-formed XML, so they are read with patterns.
    """
    files = {
        Path(name).stem: text for name, text in _files(path) if Path(name).parent.name == domain
    }
    if "featureTaxonomy" not in files:
        raise InputError(f"{path} has no {domain}/featureTaxonomy.xml. Give the whole dataset.")
    source = Source([], tree=list(_taxonomy(files.pop("featureTaxonomy"))))
    for review in sorted(files, key=lambda name: (len(name), name)):
        sentences = []
        for body in re.findall(r"<sentence[^>]*>(.*?)</sentence>", files[review], re.DOTALL):
            tokens = re.findall(r"(\S+)\(\d+\)(?!\S)", body.partition("<opinion")[0])
            words = [html.unescape(token).replace("_", " ") for token in tokens]
            sentences.append(" ".join(words))
            source.mentions.extend(
                [review, sentences[-1], *found] for found in _opinions(body, words)
            )
        stopped = (s if s.endswith((".", "!", "?")) else s + "." for s in sentences if s)
        text = re.sub(r" (?=[,.!?;:)]|n't|'[a-z])|(?<=\() ", "", " ".join(stopped))
        source.reviews.append((review, _attributes(files[review]).get("rating", ""), text))
    return source


def _files(path: Path) -> Iterator[tuple[str, str]]:
    if path.is_dir():
        yield from ((str(file), file.read_text("utf-8", "replace")) for file in path.rglob("*.xml"))
        return
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if member.name.endswith(".xml") and (file := archive.extractfile(member)):
                    yield member.name, file.read().decode("utf-8", "replace")
    except (OSError, EOFError, tarfile.TarError) as error:
        raise InputError(
            f"{path} is neither a folder nor a whole tar archive ({error})."
        ) from error


def _attributes(tag: str) -> dict[str, str]:
    return dict(re.findall(r'(\w+)="([^"]*)"', tag))


def _taxonomy(text: str) -> Iterator[tuple[str, str]]:
    above = [""]
    for tag in re.findall(r"</?feature[^>]*>", text):
        if tag.startswith("</"):
            above.pop()
            continue
        yield (name := _attributes(tag)["name"]), above[-1]
        above += [] if tag.endswith("/>") else [name]


def _opinions(body: str, words: list[str]) -> Iterator[tuple[str, int, int, str, str]]:
    """Phrase, offsets, polarity and feature of each opinion whose feature words are one span."""
    for opinion in map(_attributes, re.findall(r"<opinion[^>]*>", body)):
        at = sorted(int(number) - 1 for number in re.findall(r"\d+", opinion.get("featWords", "")))
        if at and at == list(range(at[0], at[0] + len(at))) and 0 <= at[0] <= at[-1] < len(words):
            phrase, start = " ".join(words[i] for i in at), sum(len(w) + 1 for w in words[: at[0]])
            polarity = "positive" if opinion["polarity"] == "+" else "negative"
            yield phrase, start, start + len(phrase), polarity, opinion["feature"]
