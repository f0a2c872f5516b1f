"""A fast stand-in for the tagger, taught by its answers on a sample of the sentences.

It looks for the phrases that the tagger found there. Two linear models, over a phrase and the words
near it, say whether each use is an opinion and how that opinion leans.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from scipy import sparse
from scipy.special import softmax

from addml.corpus.ratings import SENTIMENTS
from addml.opinions.records import Spans
from addml.opinions.sentiment.nearby import nearby_words, sides
from addml.opinions.tagger.tags import TAGS, overlapping, spans_of, unjudged
from addml.opinions.tagger.words import word_places
from addml.progress import track

_AT_ONCE = 20_000
_LEAST_SHARE = 0.1  # of a phrase's uses that are opinions, for it to be worth looking for
_PHRASE_WEIGHT = 3.0  # against that of a word nearby, so that it is regularised less


class SpanClassifier:
    """Logistic regression over a span's own text and the words near it."""

    def __init__(self, spans: Spans, labels: np.ndarray, classes: int) -> None:
        from sklearn.linear_model import LogisticRegression

        counts = Counter(chain.from_iterable(before + after for before, after in sides(spans)))
        self._words = _numbered(word for word, count in counts.items() if count > 1)
        self._phrases = _numbered(_texts(spans))
        features, present = self._features(spans), np.unique(labels)
        self._weights = np.zeros((features.shape[1], classes))
        self._bias = np.where(np.isin(range(classes), present), 0.0, -np.inf)
        if len(present) > 1:
            model = LogisticRegression(max_iter=1000).fit(features, labels)
            scored = present[-len(model.coef_) :]  # of two classes, only the second has weights
            self._weights[:, scored], self._bias[scored] = model.coef_.T, model.intercept_

    def predict(self, spans: Spans) -> np.ndarray:
        """[spans, classes] probabilities."""
        parts = [np.zeros((0, len(self._bias)))]
        for start in range(0, len(spans), _AT_ONCE):
            features = self._features(spans.take(slice(start, start + _AT_ONCE)))
            parts.append(softmax(features @ self._weights + self._bias, axis=1))
        return np.concatenate(parts)

    def _features(self, spans: Spans) -> sparse.csr_array:
        unknown = len(self._phrases)
        phrase = [self._phrases.get(text, unknown) for text in _texts(spans)]
        cells = np.full(len(phrase), _PHRASE_WEIGHT), (np.arange(len(phrase)), phrase)
        own = sparse.csr_array(cells, (len(phrase), unknown + 1))
        features = sparse.hstack([own, nearby_words(spans, self._words)], format="csr")
        return sparse.csr_array(features)


def imitate_polarity(judged: np.ndarray, rest: np.ndarray, sentences: Sequence[str]) -> np.ndarray:
    """The tags `rest`, judged as the tagger judged the others."""
    model = SpanClassifier(spans_of(judged, sentences), judged["polarity"], len(SENTIMENTS))
    chances, rest = model.predict(spans_of(rest, sentences)), rest.copy()
    rest["polarity"], rest["confidence"] = chances.argmax(axis=1), chances.max(axis=1)
    return rest


def imitate_tagger(tags: np.ndarray, sentences: Sequence[str], read: np.ndarray) -> np.ndarray:
    """Tags for the sentences that were not `read`, from the sorted tags of those that were."""
    verdicts = defaultdict(list)
    for text, verdict in zip(_texts(spans_of(tags, sentences)), tags["verdict"], strict=True):
        verdicts[text].append(verdict)
    sample, others = np.flatnonzero(read), np.flatnonzero(~read)
    used = Counter(_texts(spans_of(_uses(list(verdicts), sentences, sample), sentences)))
    phrases = [text for text, found in verdicts.items() if len(found) >= _LEAST_SHARE * used[text]]
    uses = _uses(phrases, sentences, sample)
    is_opinion = overlapping(uses, tags)
    if not is_opinion.any():
        return np.zeros(0, TAGS)

    model = SpanClassifier(spans_of(uses, sentences), is_opinion.astype(int), 2)
    # At this cut, it finds as many opinions in the sample as the tagger did.
    chances = np.sort(model.predict(spans_of(uses, sentences))[:, 1])
    least = chances[-min(len(tags), len(chances))]
    found = [np.zeros(0, TAGS)]
    starts = range(0, len(others), _AT_ONCE)
    for start in track(starts, "Matching the other sentences", len(starts)):
        uses = _uses(phrases, sentences, others[start : start + _AT_ONCE])
        found.append(uses[model.predict(spans_of(uses, sentences))[:, 1] >= least])
    matched = imitate_polarity(tags, np.concatenate(found), sentences)
    mean_verdict = {text: np.mean(values) for text, values in verdicts.items()}
    matched["verdict"] = [mean_verdict[text] for text in _texts(spans_of(matched, sentences))]
    return matched


def _uses(phrases: Sequence[str], sentences: Sequence[str], chosen: np.ndarray) -> np.ndarray:
    """Where the lower-cased phrases stand in the chosen sentences; at each place the longest."""
    lengths = defaultdict(set)  # for a first word, the lengths in words of its phrases
    for phrase in phrases:
        places = word_places(phrase)
        lengths[phrase[: places[0][1]]].add(len(places))
    longest_first = {word: sorted(found, reverse=True) for word, found in lengths.items()}
    known = set(phrases)

    def find(number: int) -> Iterator[tuple[int, int, int]]:
        sentence, done = sentences[number], 0
        places = word_places(sentence)
        for first, (start, end) in enumerate(places):
            for length in (
                longest_first.get(sentence[start:end].lower(), ()) if start >= done else ()
            ):
                end = places[min(first + length, len(places)) - 1][1]
                if sentence[start:end].lower() in known:
                    yield number, start, end
                    done = end
                    break

    return unjudged(chain.from_iterable(map(find, chosen.tolist())))


def _texts(spans: Spans) -> Iterator[str]:
    return (text[start:end].lower() for text, start, end in spans)


def _numbered(items: Iterator[str]) -> dict[str, int]:
    return {item: number for number, item in enumerate(sorted(set(items)))}
