"""What codes do to an input that has been read: examples gather, and sentences are recoded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from addml.corpus.spelling import lookup
from addml.edits.codes import Code, by_sentence, text_key
from addml.edits.examples import gather
from addml.edits.followers import making_way
from addml.edits.recoding import Recoding, with_sentiments
from addml.edits.settings import TeachingSettings
from addml.edits.steering import Steering
from addml.edits.table import Edits
from addml.edits.tuning import teaches
from addml.errors import some
from addml.opinions.adding import with_added
from addml.opinions.points import Points
from addml.opinions.records import Mentions, Opinions
from addml.progress import announce
from addml.tagger.reading import Tagger
from addml.topics.assignment import regrouped
from addml.topics.coder import Coder
from addml.topics.records import Move, Topics
from addml.topics.sample import general_mentions
from addml.topics.taxonomy import IGNORE, OTHER, unused

_SHOWN = 60  # characters of a sentence, in a note


@dataclass(frozen=True)
class Read:
    """An input, as far as its topics."""

    opinions: Opinions
    points: Points
    topics: Topics
    coder: Coder
    codes: dict[int, Code] = field(default_factory=dict)  # of the mentions that edits speak of
    fixed: list[int] = field(default_factory=list)  # those whose group a person gave

    def regrouped(self, names: np.ndarray, moves: Mapping[str, str]) -> "Read":
        """With these groups for its mentions. `moves` are the parents that a person gave."""
        taxonomy = self.topics.taxonomy
        other = taxonomy.other or unused([OTHER], {name.lower() for name in taxonomy.parents})
        topics = regrouped(self.topics, names, self.opinions.mentions, moves, other)
        return replace(self, topics=topics)

    def noting(self, notes: list[str], moved: Sequence[Move] = ()) -> "Read":
        notes, moved = [*self.topics.notes, *announce(notes)], [*self.topics.moved, *moved]
        return replace(self, topics=replace(self.topics, notes=notes, moved=moved))

    def assigned(self) -> np.ndarray:
        """[mentions] the groups that its coder gives."""
        general = general_mentions(self.opinions, self.points.by_phrase)
        return self.coder.assign(self.opinions.mentions, self.points, general)


def with_taught_groups(
    before: Read, taught: Read, edits: Edits, moves: Mapping[str, str], most: int | None
) -> Read:
    """`taught` has new opinions and a new coder, and here gets its topics, at `most` so many."""
    read = taught.regrouped(taught.assigned(), moves)
    topics, points = read.topics, read.points
    if most:
        centres = points.means(points.vectors, topics.labels, len(topics.groups))
        fixed = {*edits.names(), topics.taxonomy.root, topics.taxonomy.other or ""}
        unfilled = {code.group for code in edits.codes if code.has_group} - set(topics.groups)
        room = most + bool(topics.taxonomy.other) - len(unfilled)
        heirs = making_way(room, topics.groups, centres, np.bincount(topics.labels + 1)[1:], fixed)
        taught = replace(taught, coder=taught.coder.renamed(heirs))
        read = taught.regrouped(taught.assigned(), moves) if heirs else read
    mentions, now = read.opinions.mentions, read.topics.taxonomy.group_of
    was = lookup(before.topics.taxonomy.group_of, mentions.fold)
    moved = [
        Move(x, old, now[x]) for x in mentions.phrases if (old := was(x)) and now.get(x, old) != old
    ]
    return read.noting([], moved)


def with_examples(
    read: Read,
    absent: Sequence[Code],
    edits: Edits,
    tagger: Tagger | None,
    moves: Mapping[str, str],
) -> Read:
    """Codes of `absent` sentences gather mentions, unless the coder has learned their group."""
    settings = TeachingSettings()
    learned = (
        read.coder.groups if teaches(edits.codes, settings) and read.coder.least_chance else []
    )
    examples = [code for code in absent if code.has_group and code.group not in learned]
    if not examples:
        return read
    sentences = [repr(codes[0].sentence[:_SHOWN]) for codes in by_sentence(examples).values()]
    about = f"{len(sentences):,} coded sentence(s) are not in this input ({some(sentences, 3)})."
    if not (tagger and read.opinions.vectors):
        return read.noting([f"Warning: {about} Without the tagger they cannot serve as examples."])

    was = read.topics.names
    gathered = gather(examples, read.opinions, tagger, settings)
    moving = np.flatnonzero(gathered.astype(bool) & (gathered != was) & (was != IGNORE))
    spans, names = read.opinions.mentions.spans.take(moving), was.copy()
    names[moving] = gathered[moving]
    moved = [
        Move(text[a:b], was[i], names[i], text)
        for i, (text, a, b) in zip(moving, spans, strict=True)
    ]
    notes = [f"{about} As examples, they gathered {len(moving):,} mention(s)."]
    if empty := sorted({repr(code.group) for code in examples if code.group not in set(names)}):
        notes.append(
            f"No mention says what the examples of {some(empty)} do. Try other wordings too."
        )
    return read.regrouped(names, moves).noting(notes, list(dict.fromkeys(moved)))


def with_codes(
    read: Read,
    recoding: Recoding,
    steering: Steering,
    moves: Mapping[str, str],
    judge: Callable[[Mentions], Opinions],
    locate: Callable[[Opinions], tuple[Opinions, Points]],
) -> Read:
    """Each coded opinion as its code says. `judge` and `locate` read those that codes add."""
    names, codes = read.topics.names, recoding.changed
    if recoding.added:
        added = [(row, spot) for row, spot, _ in recoding.added]
        opinions, places = with_added(read.opinions, added, judge, steering.edits.groups)
        read = Read(*locate(opinions), read.topics, read.coder)
        earlier, names = names, read.assigned()
        names[places[: len(earlier)]] = earlier
        codes = codes | {i: code for i, (_, _, code) in enumerate(recoding.added, len(earlier))}
        codes = {int(places[i]): code for i, code in codes.items()}
    if not codes:
        return read
    mentions, own = read.opinions.mentions, steering.own.in_force()
    listed = lookup(own.groups, mentions.fold)
    spoken_of = {(text_key(code.sentence), code.phrase) for code in own.codes}
    fixed = []
    for mention, code in codes.items():
        names[mention] = code.group or names[mention]
        if (text_key(code.sentence), code.phrase) in spoken_of:
            fixed += [mention] * bool(code.group)
        elif code.has_group and (group := listed(mentions.phrases[mentions.phrase[mention]])):
            names[mention] = steering.edits.last_name(group)  # a person overrules a language model
    read = replace(read, opinions=with_sentiments(read.opinions, codes), codes=codes, fixed=fixed)
    return read.regrouped(names, moves)
