"""Find an input's issues, or follow those of a saved run and add the new ones."""

from dataclasses import dataclass, replace

import numpy as np

from addml.corpus.ratings import NEGATIVE, POSITIVE
from addml.issues.clusters import issue_centres
from addml.issues.labels import Evidence
from addml.issues.points import blocks, issue_vectors
from addml.issues.records import Coders, Issue, IssueCoder, Issues
from addml.issues.settings import BY_WORDS, IssueSettings
from addml.issues.statements import is_vague
from addml.opinions.records import Opinions, sampling_keys
from addml.progress import track
from addml.topics.records import Topics
from addml.vectors import unit

_PRIOR_POINTS = 10


def find_issues(
    opinions: Opinions, topics: Topics, saved: Coders | None = None, saved_reviews: int = 0
) -> tuple[Issues, Coders]:
    """The issues, and the coders that give them. A vague mention is in none."""
    search = _Search.of(opinions, topics)
    coders, parts = {}, []
    taken = {label.lower() for coder in (saved or {}).values() for label in coder.labels}
    for polarity in (NEGATIVE, POSITIVE):
        which = np.flatnonzero(search.is_eligible & (opinions.polarity == polarity))
        least = search.settings.least_reviews
        if earlier := (saved or {}).get(polarity):
            exemplar = search.assign(earlier, which)
            parts += [(polarity, False, *each) for each in search.members(earlier, which, exemplar)]
            which, least = which[exemplar < 0], search.least_if_new(saved_reviews)
        coder, exemplar = search.fit(which, polarity, earlier, least, taken)
        parts += [(polarity, bool(earlier), *x) for x in search.members(coder, which, exemplar)]
        coders[polarity] = earlier or coder

    found, of = [], np.full(len(topics.labels), -1, np.int32)
    for polarity, is_new, label, mentions in parts:
        of[mentions] = len(found)
        group = int(np.bincount(topics.labels[mentions]).argmax())
        quote = search.evidence.quote(mentions[topics.labels[mentions] == group])
        is_wish = bool(opinions.wish[mentions].mean() > 0.5)
        found.append(Issue(label, polarity, is_wish, group, quote, is_new))
    return Issues(found, of, search.evidence.fit), coders


@dataclass(frozen=True)
class _Search:
    opinions: Opinions
    settings: IssueSettings
    is_eligible: np.ndarray  # [mentions] all but verdicts and ignored phrases
    is_vague: np.ndarray  # [mentions] filled in as they are assigned
    evidence: Evidence  # whose `fit` is too
    review: np.ndarray  # [mentions]

    @classmethod
    def of(cls, opinions: Opinions, topics: Topics) -> "_Search":
        mentions, groups = opinions.mentions, np.array(topics.groups)
        is_topic = (groups != topics.taxonomy.root) | (len(groups) == 1)
        spans = mentions.spans
        sentences = np.unique(np.column_stack([spans.sentence, spans.start]), axis=0)[:, 0]
        is_alone = np.bincount(sentences)[spans.sentence] == 1
        return cls(
            opinions=opinions,
            settings=IssueSettings() if opinions.vectors else BY_WORDS,
            is_eligible=(topics.labels >= 0) & is_topic[topics.labels],
            is_vague=np.zeros(len(spans), bool),
            evidence=Evidence(opinions, np.zeros(len(spans), np.float32), is_alone),
            review=mentions.rows.review[mentions.row],
        )

    def assign(self, coder: IssueCoder, which: np.ndarray) -> np.ndarray:
        """[which] each one's exemplar, or -1."""
        found = [np.zeros(0, int)]
        for block in track(list(blocks(which)), "Finding issues, blocks of mentions"):
            vectors = issue_vectors(self.opinions, block, coder.topic_weight)
            exemplar, self.evidence.fit[block] = coder.nearest(vectors)
            near = block[exemplar >= 0]
            self.is_vague[near] = [is_vague(*x) for x in self.opinions.mentions.spans.take(near)]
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
        polarity: int,
        earlier: IssueCoder | None,
        least_reviews: float,
        taken: set[str],
    ) -> tuple[IssueCoder, np.ndarray]:
        """A coder for these mentions, and [which] their exemplars. `taken` gains its labels."""
        coder = self._unlabelled(which, polarity, earlier)
        exemplar, labels = self.assign(coder, which), []
        is_kept = np.zeros(len(coder.labels), bool)
        for number in range(len(is_kept)):
            is_kept[number] = self._reviews(which[exemplar == number]) >= least_reviews
        if not is_kept.all():  # what is rare now must be free to count as new later
            exemplars = coder.exemplars[is_kept]
            coder = replace(coder, labels=[""] * len(exemplars), exemplars=exemplars)
            exemplar = self.assign(coder, which)
        for number in range(len(coder.labels)):
            mentions = which[exemplar == number]
            specific, offers = mentions[~self.is_vague[mentions]], []
            is_specific = self.is_vague[mentions].mean() < self.settings.vague_share
            if is_specific and self._reviews(specific) >= least_reviews:
                offers = self.evidence.labels(specific)
            labels.append(next((text for text in offers if text.lower() not in taken), ""))
            taken.add(labels[-1].lower())
        return replace(coder, labels=labels), exemplar

    def least_if_new(self, saved_reviews: int) -> float:
        """The reviews that an issue needs, if the saved run is not to have missed it by chance."""
        settings, reviews = self.settings, self.opinions.mentions.rows.review.max() + 1
        missed = max(settings.least_missed / saved_reviews, settings.least_missed / settings.sample)
        return max(reviews * min(missed, settings.plainly_new), settings.least_reviews + 1)

    def _unlabelled(
        self, which: np.ndarray, polarity: int, earlier: IssueCoder | None
    ) -> IssueCoder:
        """Fitted on a sample that depends on the sentences alone, so similar inputs share it."""
        settings, spans = self.settings, self.opinions.mentions.spans
        keys = sampling_keys(spans.sentences, seed=0)[spans.sentence[which]]
        places = np.column_stack([keys, spans.start[which]])
        _, first, counts = np.unique(places, axis=0, return_index=True, return_counts=True)
        weight = earlier.topic_weight if earlier else settings.topic_weight
        x = issue_vectors(self.opinions, which[first[: settings.sample]], weight)
        centre = x.sum(axis=0) / (len(x) + _PRIOR_POINTS) * bool(self.opinions.vectors)
        centre = earlier.centre if earlier else centre
        most = settings.most_complaints if polarity == NEGATIVE else settings.most_praise
        exemplars = x[:0]
        if len(x):
            exemplars = issue_centres(unit(x - centre), counts[: len(x)], most, settings)
        labels = [""] * len(exemplars)
        return IssueCoder(labels, exemplars.astype(np.float16), centre, settings.least_fit, weight)

    def _reviews(self, mentions: np.ndarray) -> int:
        return len(np.unique(self.review[mentions]))
