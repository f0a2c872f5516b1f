"""Find an input's issues, or follow those of a saved run and add the new ones."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from addml.corpus.ratings import NEGATIVE, POSITIVE
from addml.issues.labels import Evidence, read_alone
from addml.issues.points import blocks, issue_vectors
from addml.issues.records import Coders, Issue, IssueCoder, Issues
from addml.issues.settings import BY_WORDS, IssueSettings
from addml.issues.statements import judgements
from addml.opinions.records import Opinions, sampling_keys
from addml.progress import track
from addml.tagger.reading import Tagger
from addml.topics.covering import cover, distinct_centres
from addml.topics.records import Topics
from addml.topics.sample import verdict_shares
from addml.topics.settings import TopicSettings
from addml.vectors import unit

_KINDS = {"complaints": (NEGATIVE, False), "wishes": (NEGATIVE, True), "praise": (POSITIVE, False)}
_PRIOR_POINTS = 10


def find_issues(
    opinions: Opinions,
    topics: Topics,
    tagger: Tagger | None,
    named: Mapping[int, str],
    saved: Coders | None = None,
    saved_reviews: int = 0,
) -> tuple[Issues, Coders]:
    """The issues, and the coders that give them. A vague mention is in none.

    `tagger` is the one that gave the opinions their vectors, if any did. `named` has the issue
    that edits give to some mentions.
    """
    search = _Search.of(opinions, topics, tagger, named)
    coders, parts = {}, []
    taken = {label.lower() for coder in (saved or {}).values() for label in coder.labels}
    taken |= {name.lower() for name in named.values()}
    for kind, which in search.kinds.items():
        least: float = search.settings.least_reviews
        if earlier := (saved or {}).get(kind):
            exemplar = search.assign(earlier, which)
            parts += [(kind, False, *each) for each in search.members(earlier, which, exemplar)]
            which, least = which[exemplar < 0], search.least_if_new(saved_reviews)
        coder, exemplar = search.fit(which, kind, earlier, least, taken)
        parts += [(kind, bool(earlier), *each) for each in search.members(coder, which, exemplar)]
        coders[kind] = earlier or coder
    return _as_issues(parts, topics, search.evidence), coders


def follow_issues(opinions: Opinions, topics: Topics, coders: Coders) -> Issues:
    """The issues that these coders give, and no new ones."""
    search, parts = _Search.of(opinions, topics, None, {}), []
    for kind, which in search.kinds.items():
        members = search.members(coders[kind], which, search.assign(coders[kind], which))
        parts += [(kind, False, *each) for each in members]
    return _as_issues(parts, topics, search.evidence)


def _as_issues(
    parts: list[tuple[str, bool, str, np.ndarray]], topics: Topics, evidence: Evidence
) -> Issues:
    """From each one's kind, whether it is new, its label and its mentions."""
    found: list[Issue] = []
    of = np.full(len(topics.labels), -1, np.int32)
    for kind, is_new, label, mentions in parts:
        of[mentions] = len(found)
        group = int(np.bincount(topics.labels[mentions]).argmax())
        quote = evidence.quote(mentions[topics.labels[mentions] == group])
        found.append(Issue(label, *_KINDS[kind], group, quote, is_new))
    return Issues(found, of, evidence.fit)


def _kinds(opinions: Opinions, is_eligible: np.ndarray, named: np.ndarray) -> dict[str, np.ndarray]:
    """The mentions of each kind. Those that share a name are of the kind that most of them are."""
    kind = np.full(len(named), -1)
    for number, (polarity, is_wish) in enumerate(_KINDS.values()):
        kind[is_eligible & (opinions.polarity == polarity) & (opinions.wish == is_wish)] = number
    which = np.flatnonzero(named.astype(bool) & (kind >= 0))
    for name in set(named[which]):
        own = which[named[which] == name]
        usual = own[kind[own] == np.bincount(kind[own]).argmax()][0]
        kind[own] = np.where(opinions.polarity[own] == opinions.polarity[usual], kind[usual], -1)
    return {name: np.flatnonzero(kind == number) for number, name in enumerate(_KINDS)}


@dataclass(frozen=True)
class _Search:
    opinions: Opinions
    tagger: Tagger | None
    settings: IssueSettings
    kinds: dict[str, np.ndarray]  # the mentions of each, without verdicts and ignored phrases
    named: np.ndarray  # [mentions] the issue that edits give each, or an empty text
    judges: np.ndarray  # [mentions] as in `Judgement`, and so is the next
    is_vague: np.ndarray
    evidence: Evidence  # whose `fit` is filled in as mentions are assigned
    review: np.ndarray  # [mentions]
    verdict_shares: np.ndarray  # [mentions] high where the phrase names the thing reviewed

    @classmethod
    def of(
        cls, opinions: Opinions, topics: Topics, tagger: Tagger | None, named: Mapping[int, str]
    ) -> "_Search":
        mentions, groups = opinions.mentions, np.array(topics.groups)
        is_topic = (groups != topics.taxonomy.root) | (len(groups) == 1)
        names = np.full(len(mentions.row), "", object)
        names[list(named)] = list(named.values())
        every = track(list(blocks(np.arange(len(names)))), "Reading clauses, blocks of mentions")
        judges, is_vague = np.hstack([judgements(list(mentions.spans.take(x))) for x in every])
        return cls(
            opinions=opinions,
            tagger=tagger if opinions.vectors else None,
            settings=IssueSettings() if opinions.vectors else BY_WORDS,
            kinds=_kinds(opinions, (topics.labels >= 0) & is_topic[topics.labels], names),
            named=names,
            judges=judges,
            is_vague=is_vague & ~names.astype(bool),
            evidence=Evidence.of(opinions),
            review=mentions.rows.review[mentions.row],
            verdict_shares=verdict_shares(opinions),
        )

    def assign(self, coder: IssueCoder, which: np.ndarray) -> np.ndarray:
        """[which] each one's exemplar, or -1."""
        found = [np.zeros(0, int)]
        for block in track(list(blocks(which)), "Finding issues, blocks of mentions"):
            vectors = issue_vectors(self.opinions, block, coder.topic_weight)
            exemplar, self.evidence.fit[block] = coder.nearest(vectors)
            for i in np.flatnonzero(self.named[block].astype(bool)):
                name = self.named[block[i]]
                exemplar[i] = coder.labels.index(name) if name in coder.labels else -1
            found.append(exemplar)
        return np.concatenate(found)

    def members(
        self, coder: IssueCoder, which: np.ndarray, exemplar: np.ndarray
    ) -> list[tuple[str, np.ndarray]]:
        """The label and the mentions of each issue that has any."""
        specific = np.where(self.is_vague[which], -1, exemplar)
        every = ((label, which[specific == i]) for i, label in enumerate(coder.labels) if label)
        return [(label, mentions) for label, mentions in every if len(mentions)]

    def fit(
        self,
        which: np.ndarray,
        kind: str,
        earlier: IssueCoder | None,
        least_reviews: float,
        taken: set[str],
    ) -> tuple[IssueCoder, np.ndarray]:
        """A coder for these mentions, and [which] their exemplars. `taken` gains its labels."""
        polarity, is_wish = _KINDS[kind]
        coder = self._with_named(self._unlabelled(which, earlier), which)
        exemplar = self.assign(coder, which)
        sizes = [self._reviews(which[exemplar == i]) for i in range(len(coder.labels))]
        is_kept = np.array(sizes) >= least_reviews
        if not is_kept.all():  # what is rare now must be free to count as new later
            kept = list(compress(coder.labels, is_kept))
            coder = replace(coder, labels=kept, exemplars=coder.exemplars[is_kept])
            exemplar = self.assign(coder, which)
        offers = [
            {} if name else self._offers(which[exemplar == i], least_reviews)
            for i, name in enumerate(coder.labels)
        ]
        if self.tagger and any(offers):
            offers = read_alone(offers, polarity, is_wish, self.tagger)
        labels = []
        for name, worths in zip(coder.labels, offers, strict=True):
            free = (text for text in sorted(worths) if text.lower() not in taken)
            labels.append(name or max(free, key=worths.__getitem__, default=""))
            taken.add(labels[-1].lower())
        return replace(coder, labels=labels), exemplar

    def least_if_new(self, saved_reviews: int) -> float:
        """The reviews that an issue needs, if the saved run is not to have missed it by chance."""
        settings, reviews = self.settings, self.opinions.mentions.rows.review.max() + 1
        missed = max(settings.least_missed / saved_reviews, settings.least_missed / settings.sample)
        return max(reviews * min(missed, settings.plainly_new), settings.least_reviews + 1)

    def _unlabelled(self, which: np.ndarray, earlier: IssueCoder | None) -> IssueCoder:
        """Fitted on a sample that depends on the sentences alone, so similar inputs share it."""
        settings, spans = self.settings, self.opinions.mentions.spans
        keys = sampling_keys(spans.sentences, seed=0)[spans.sentence[which]]
        places = np.column_stack([keys, spans.start[which]])
        _, first, counts = np.unique(places, axis=0, return_index=True, return_counts=True)
        sample = which[first[: settings.sample]]
        weights = counts[: settings.sample] * self.opinions.confidence[sample].clip(0.05)
        topic_weight = earlier.topic_weight if earlier else settings.topic_weight
        x = issue_vectors(self.opinions, sample, topic_weight)
        centre = x.sum(axis=0) / (len(x) + _PRIOR_POINTS) * bool(self.opinions.vectors)
        centre = earlier.centre if earlier else centre
        exemplars = _centres(unit(x - centre), weights.astype(np.float32), settings.clusters)
        return IssueCoder(
            [""] * len(exemplars), exemplars, centre, settings.clusters.least_fit, topic_weight
        )

    def _with_named(self, coder: IssueCoder, which: np.ndarray) -> IssueCoder:
        """With an exemplar for each name that edits give twice, in place of those near it."""
        named = self.named[which]
        names = sorted(name for name, count in Counter(named).items() if name and count > 1)
        if not names:
            return coder
        vectors = (
            issue_vectors(self.opinions, which[named == x], coder.topic_weight) for x in names
        )
        exemplars = unit(np.array([unit(x - coder.centre).sum(axis=0) for x in vectors]))
        others = coder.exemplars[
            (coder.exemplars @ exemplars.T).max(axis=1) < self.settings.clusters.twins
        ]
        both = np.concatenate([exemplars, others]).astype(np.float16)
        return replace(coder, labels=names + [""] * len(others), exemplars=both)

    def _offers(self, mentions: np.ndarray, least_reviews: float) -> dict[str, float]:
        """The labels that a cluster could have; none if it is vague, or too rare."""
        specific = mentions[~self.is_vague[mentions]]
        if self._reviews(specific) < least_reviews:
            return {}
        if self.verdict_shares[mentions].mean() >= self.settings.subject_share:
            return {}
        is_vague = self.judges[mentions].mean() >= self.settings.vague_share
        return {} if is_vague else self.evidence.offers(specific)

    def _reviews(self, mentions: np.ndarray) -> int:
        return len(np.unique(self.review[mentions]))


def _centres(x: np.ndarray, weights: np.ndarray, settings: TopicSettings) -> np.ndarray:
    """[issues, width] found as the centres of topics are, but more of them."""
    centres = (
        distinct_centres(x, weights, cover(x, weights, None, settings), settings) if len(x) else x
    )
    return centres.astype(np.float16)
