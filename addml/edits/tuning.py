"""Many codes tune the tagger and fit a coder. Rows held back say whether that helped."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from addml.corpus.ratings import NEUTRAL
from addml.edits.codes import Code, by_sentence
from addml.edits.lessons import Lesson, Opinion, read_lessons, read_opinions, read_spots
from addml.edits.settings import TeachingSettings
from addml.opinions.records import Mentions, sampling_keys
from addml.tagger.labels import OVERALL, Label, Sentence
from addml.tagger.reading import Tagger
from addml.tagger.settings import TuningSettings
from addml.topics.coder import Coder
from addml.topics.taught_coder import taught_coder
from addml.topics.taxonomy import IGNORE
from addml.vectors import nearest, unit

Tune = Callable[[Tagger, Sequence[Sentence], TuningSettings], Tagger]
"""A tagger, trained on some more sentences."""


@dataclass(frozen=True)
class Teaching:
    tagger: Tagger  # the one given, unless tuning helped
    coder: Coder  # likewise
    note: str


def teaches(codes: Sequence[Code], settings: TeachingSettings) -> bool:
    """Whether the codes are enough to speak for other sentences."""
    groups = {code.group for code in codes if code.has_group}
    return len(groups) > 1 and len(by_sentence(codes)) >= settings.least_sentences


def teach(
    codes: Sequence[Code],
    tagger: Tagger,
    coder: Coder,
    mentions: Mentions,
    lasting: Collection[str],
    tune: Tune,
    settings: TeachingSettings,
) -> Teaching:
    """The best of three: the tagger and the coder as they are, a new coder, and both taught.

    `mentions` are the input's. The `lasting` groups stay, whatever the codes say.
    """
    texts = by_sentence(codes)
    chosen = _in_random_order(list(texts))[: settings.most_sentences]
    lessons = read_lessons([code for key in chosen for code in texts[key]], tagger, coder)
    uncoded = sorted(set(mentions.spans.sentences) - {s for x in lessons for s in x.sentences})
    course = _Course.of(lessons, _in_random_order(uncoded), tagger, coder, lasting, settings)
    checks = course.lessons[:: settings.held_back]
    shortened = replace(
        course, lessons=[x for i, x in enumerate(course.lessons) if i % settings.held_back]
    )

    tuned = tune(tagger, shortened.sentences(), settings.tuning)
    as_found = _agreement(checks, tagger, coder)
    untuned, with_tuning = (_agreement(checks, x, shortened.coder(x)) for x in (tagger, tuned))
    check = (
        f"On {len(checks):,} of the {len(lessons):,} coded sentences, held back, F1 was "
        f"{as_found:.2f} untaught, {untuned:.2f} with the groups learned from the others, and "
        f"{with_tuning:.2f} with the network tuned on them too."
    )
    if with_tuning > max(as_found, untuned):
        tuned = tune(tagger, course.sentences(), settings.tuning)
        return Teaching(tuned, course.coder(tuned), f"{check} So it was tuned on all, and is used.")
    if untuned > as_found:
        return Teaching(tagger, course.coder(tagger), f"{check} The untuned network is kept.")
    return Teaching(tagger, coder, f"{check} So the codes change only their own sentences.")


@dataclass(frozen=True)
class _Course:
    """All that is learned from.

    A fair sample of the input speaks for all of it. Other codes, such as a list of mistakes, would
    teach that everything is one. So they are learned beside opinions as they were found.
    """

    lessons: list[Lesson]
    rehearsed: list[Opinion]
    is_fair: bool
    groups: list[str]
    before: Coder
    settings: TeachingSettings

    @classmethod
    def of(
        cls,
        lessons: list[Lesson],
        uncoded: list[str],
        tagger: Tagger,
        coder: Coder,
        lasting: Collection[str],
        settings: TeachingSettings,
    ) -> "_Course":
        said = [opinion for lesson in lessons for opinion in lesson.said]
        found, _ = read_opinions(uncoded[: settings.rehearsed], tagger, coder)
        rehearsed = [opinion for opinion in chain(*found.values()) if opinion.group != IGNORE]
        known = {name for name in [*coder.groups, coder.root] if name}
        named = Counter(x.group for x in said if x.group and x.group != IGNORE)
        is_own_scheme = sum(named[name] for name in known - {coder.root}) < named.total() / 3
        confirmed = np.mean(
            [x.is_confirmed for x in said if x.was and x.group in (*known, IGNORE)] or [False]
        )
        is_fair = (is_own_scheme or confirmed >= settings.least_confirmed) and (
            not rehearsed or _overlap(said, rehearsed) >= settings.least_spread
        )
        if is_fair:
            touched = Counter(opinion.was for opinion in said)
            known = {x for x in known if touched[x] < settings.least_emptied and not is_own_scheme}
            known |= {coder.root} if coder.root else set()
            rare = {name for name in known if named[name] < settings.least_emptied}
            rehearsed = [opinion for opinion in rehearsed if opinion.group in rare]
        else:
            lessons = [x._replace(said=x.said + x.unsaid) for x in lessons]
        rehearsed = _uncontradicted(rehearsed, said, tagger, settings)
        groups = sorted({*named, *known, *lasting} - {IGNORE})
        return cls(lessons, rehearsed, bool(is_fair), groups, coder, settings)

    def sentences(self) -> list[Sentence]:
        """What the network is tuned on."""
        own: dict[str, list[Opinion]] = {s: [] for x in self.lessons for s in x.sentences}
        rehearsed = dict.fromkeys(x.spot.sentence for x in self.rehearsed if not self.is_fair)
        own |= {sentence: [] for sentence in list(rehearsed)[: 2 * len(own)]}
        for opinion in [*self._said(), *self.rehearsed]:
            own.get(opinion.spot.sentence, []).append(opinion)
        return [Sentence(text, tuple(map(self._label, opinions))) for text, opinions in own.items()]

    def coder(self, tagger: Tagger) -> Coder:
        """Fitted on this tagger's vectors of the mentions, and of the groups' names."""
        settings, said = self.settings, [x for x in self._said() if x.group]
        rehearsed = [x for x in self.rehearsed if x.group != _UNKNOWN]
        opinions = [*said, *rehearsed]
        names = tagger.embed([name.replace("_", " ") for name in self.groups])
        vectors = (
            unit(read_spots([x.spot for x in opinions], tagger).topics) if opinions else names[:0]
        )
        return taught_coder(
            self.before,
            np.concatenate([vectors, names]),
            [*(opinion.group for opinion in opinions), *self.groups],
            np.repeat(
                [1, settings.rehearsed_weight, settings.name_weight],
                [len(said), len(rehearsed), len(names)],
            ),
            settings.inverse_penalty,
            settings.least_chance,
        )

    def _said(self) -> list[Opinion]:
        every = (opinion for lesson in self.lessons for opinion in lesson.said)
        return list({x[:3]: x for x in every if x.group != IGNORE}.values())

    def _label(self, opinion: Opinion) -> Label:
        topic = OVERALL if opinion.group and opinion.group == self.before.root else opinion.group
        return Label(opinion.spot[1:], None, topic or "", opinion.polarity)


_UNKNOWN = ""  # the group of a rehearsed opinion that codes have put in doubt


def _in_random_order(texts: list[str]) -> list[str]:
    return [texts[i] for i in np.argsort(sampling_keys(texts, seed=0), kind="stable")]


def _overlap(these: list[Opinion], those: list[Opinion]) -> float:
    """From 0 to 1: how alike the shares of the groups were, before any code."""
    a, b = (Counter(x.was for x in opinions if x.was) for opinions in (these, those))
    return sum(min(a[name] / a.total(), b[name] / b.total()) for name in a.keys() & b.keys())


def _uncontradicted(
    rehearsed: list[Opinion], said: list[Opinion], tagger: Tagger, settings: TeachingSettings
) -> list[Opinion]:
    """An opinion loses its group if it is much like one that a code took out of that group."""
    coded = [opinion for opinion in said if opinion.group]
    if not rehearsed or not coded:
        return rehearsed
    ours, theirs = (
        unit(read_spots([x.spot for x in each], tagger).topics) for each in (rehearsed, coded)
    )
    centre = ours.mean(axis=0)
    positions, cosines = nearest(unit(ours - centre), unit(theirs - centre), 1)
    return [
        x._replace(group=_UNKNOWN)
        if cosine >= settings.contradicted and coded[i].group != x.group
        else x
        for x, i, cosine in zip(rehearsed, positions[:, 0], cosines[:, 0], strict=True)
    ]


def _agreement(lessons: list[Lesson], tagger: Tagger, coder: Coder) -> float:
    """The F1 of each text's groups with their sentiments, without verdicts and what fits none."""
    found, _ = read_opinions([s for lesson in lessons for s in lesson.sentences], tagger, coder)

    def counted(opinions: Collection[Opinion]) -> set[tuple[str | None, int]]:
        left_out = (None, IGNORE, coder.root)
        return {
            (x.group, x.polarity)
            for x in opinions
            if x.group not in left_out and x.polarity != NEUTRAL
        }

    right = total = 0
    for lesson in lessons:
        gold, ours = counted(lesson.said), counted([x for s in lesson.sentences for x in found[s]])
        right, total = right + len(gold & ours), total + len(gold) + len(ours)
    return 2 * right / max(total, 1)
