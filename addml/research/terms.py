"""Vectors for the leaves of a gold taxonomy, as input to the hierarchy paper's experiment."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from addml.config import Config
from addml.corpus.reviews import read_sentences
from addml.corpus.spelling import fold
from addml.encoder.words import WordVectors, split_words, word_vectors
from addml.errors import InputError, some
from addml.opinions.records import Mentions
from addml.research.protocol import load_encoder, recipe_of, unjudged
from addml.research.sets import read_mentions
from addml.vectors import unit


def term_mentions(folder: Path, terms: list[str]) -> tuple[Mentions, list[str]]:
    """Mentions of a set's terms, and its domain's sentences.

    A set with no mentions of its own borrows the sentences of the neighbour that has most terms.
    """
    if (own := folder / "mentions.tsv").exists():
        reviews = folder / "reviews.csv"
        corpus = read_sentences(reviews if reviews.exists() else own)
        return read_mentions(own), corpus

    def terms_held(path: Path) -> int:
        words = set(map(fold, path.read_text("utf-8").split()))
        return sum(fold(term) in words for term in terms)

    if not (neighbours := sorted(folder.parent.glob("*/mentions.tsv"))):
        raise InputError(f"{folder} has no mentions.tsv, and no set beside it has one.")
    corpus = read_sentences(max(neighbours, key=terms_held))
    return read_mentions(corpus, listed=terms), corpus


def paper_vectors(config: Config, corpus: list[str], terms: list[str]) -> np.ndarray:
    """General vectors, from the config's source, beside GloVe trained on the domain's reviews."""
    encoder = load_encoder(config.encoder, config.precision) if config.needs_encoder else None
    width, seed = config.word_dim, config.seed
    general = word_vectors(
        config.word_vectors, corpus, terms, width=width, seed=seed, encoder=encoder
    )
    domain = word_vectors("corpus", corpus, terms, width=width, seed=seed)
    return np.hstack([_mean_words(vectors, terms) for vectors in (general, domain)])


def _mean_words(vectors: WordVectors, terms: list[str]) -> np.ndarray:
    rows = ([vectors.rows[w] for w, _, _ in split_words(t) if w in vectors.rows] for t in terms)
    x = unit(np.array([vectors.table[found].sum(axis=0) for found in rows]))
    return unit(x - x.mean(axis=0))


def learned_vectors(config: Config, mentions: Mentions, terms: list[str]) -> np.ndarray:
    """The terms in the space that a recipe learns on their mentions."""
    position = {fold(phrase): i for i, phrase in enumerate(mentions.phrases)}
    if missing := [term for term in terms if fold(term) not in position]:
        raise InputError(f"No sentence mentions {some(missing)}. Remove them from groups.tsv.")
    recipe = recipe_of(config)
    points = recipe.learn(recipe.completed(unjudged(replace(mentions, given=True))))
    return points.vectors[np.array([position[fold(term)] for term in terms])]
