"""DF-LDA (Andrzejewski, Zhu and Craven, 2009) with must-links, by collapsed Gibbs sampling.

A topic's prior over words is a Dirichlet tree. The phrases of a must-link component hang under
one inner node: the edge into it weighs |component| β, and the edges out of it weigh η β each.
"""

import functools
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from addml.opinions.records import Mentions
from addml.research.bags import lexical_components
from addml.research.protocol import Clusterings, Trial

_ALPHA, _BETA, _ETA = 0.5, 0.1, 100.0
_SWEEPS = 60


class Counts(NamedTuple):
    """Tokens in each topic: by document, by word, by component, and in all."""

    documents: Any
    words: Any
    components: Any
    topics: Any


def word_given_topic(word: Any, component: Any, topic: Any, size: Any, vocabulary: int) -> Any:
    """The Dirichlet tree's predictive probability, from counts of a word and of its component.

    A word with no link is a component of `size` 1, for which the second factor is 1.
    """
    to_component = (component + size * _BETA) / (topic + vocabulary * _BETA)
    return to_component * (word + _ETA * _BETA) / (component + size * _ETA * _BETA)


@functools.partial(jax.jit, static_argnums=(0, 1))
def gibbs(topics: int, documents: int, document: Any, word: Any, component: Any, key: Any) -> Any:
    """[words, topics] assignments summed over the later sweeps, from the tokens' places."""
    vocabulary, sizes = len(component), jnp.zeros(len(component)).at[component].add(1)

    def add(counts: Counts, d: Any, w: Any, topic: Any, amount: int) -> Counts:
        places = (d, topic), (w, topic), (component[w], topic), topic
        return Counts(*(c.at[at].add(amount) for c, at in zip(counts, places, strict=True)))

    def resample(counts: Counts, token: Any) -> tuple[Counts, Any]:
        d, w, old, luck = token
        counts, c = add(counts, d, w, old, -1), component[w]
        fit = word_given_topic(
            counts.words[w], counts.components[c], counts.topics, sizes[c], vocabulary
        )
        odds = jnp.cumsum((counts.documents[d] + _ALPHA) * fit)
        new = jnp.minimum((odds < luck * odds[-1]).sum(), topics - 1)
        return add(counts, d, w, new, 1), new

    def sweep(state: Any, key: Any) -> Any:
        counts, assigned = state
        luck = jax.random.uniform(key, word.shape)
        counts, assigned = jax.lax.scan(resample, counts, (document, word, assigned, luck))
        return (counts, assigned), counts.words

    keys = jax.random.split(key, _SWEEPS + 1)
    assigned = jax.random.randint(keys[0], word.shape, 0, topics)
    shapes = (documents, topics), (vocabulary, topics), (vocabulary, topics), topics
    counts = add(Counts(*map(jnp.zeros, shapes)), document, word, assigned, 1)
    return jax.lax.scan(sweep, (counts, assigned), keys[1:])[1][_SWEEPS // 2 :].sum(axis=0)


def _tokens(mentions: Mentions, scored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A sentence is a document. The scored phrases are one token each, numbered first."""
    which = np.isin(mentions.phrase, scored)
    spans = mentions.spans.take(which)
    sentences, document = np.unique(spans.sentence, return_inverse=True)
    rest = [list(spans.sentences[i]) for i in sentences]
    for d, (_, start, end) in zip(document, spans, strict=True):
        rest[d][start:end] = " " * (end - start)
    words = CountVectorizer(stop_words="english").fit_transform(map("".join, rest)).tocoo()
    phrase = np.searchsorted(scored, mentions.phrase[which])
    return (
        np.append(document, np.repeat(words.row, words.data)),
        np.append(phrase, np.repeat(words.col, words.data) + len(scored)),
    )


def df_lda(trial: Trial) -> Clusterings:
    """A phrase's group is its likeliest topic. The must-links are those of L-EM."""
    mentions, found = trial.data.mentions, []
    for split in trial.splits:
        document, word = _tokens(mentions, split.scored)
        component = np.arange(word.max() + 1)
        phrases = tuple(mentions.phrases[i] for i in split.scored)
        component[: len(phrases)] = lexical_components(phrases, split.groups)
        chain = functools.partial(
            gibbs, split.groups, int(document.max()) + 1, document, word, component
        )
        keys = jax.random.split(jax.random.key(trial.seed + split.seed), trial.runs)
        counts = jax.vmap(chain)(keys)
        found.append(list(np.asarray(counts[:, : len(phrases)].argmax(axis=2))))
    return found
