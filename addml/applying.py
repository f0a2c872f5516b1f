"""Read new mentions with a saved model. Nothing is trained, and known phrases stay put."""

from dataclasses import replace

import numpy as np

from addml import devices
from addml.corpus.mentions import Mentions
from addml.corpus.spelling import fold
from addml.embed.blocks import feature_blocks
from addml.embed.encoder import Encoder
from addml.errors import InputError
from addml.grouping import arranging, placement
from addml.grouping.clustering import CORE, cluster
from addml.grouping.edits import IGNORE
from addml.grouping.naming import name_groups
from addml.grouping.taxonomy import spellings, unused
from addml.model import Analysis, Model
from addml.pipeline import embed
from addml.progress import log
from addml.sentiment.model import judge
from addml.vectors import unit

NEW_THEMES = "new themes"


def apply(model: Model, mentions: Mentions, encoder: Encoder | None) -> Analysis:
    """Give each phrase its saved group, the nearest one, or a new theme."""
    config, saved = replace(model.metric.config, start="linkage"), model.taxonomy
    given = _known_groups(model, mentions)
    embedder = model.word_vectors or encoder
    assert embedder is not None
    log.info("Encoding %s phrases on %s", f"{len(given):,}", devices.describe())
    # The commonest known phrases are read too, for the words that the report shows.
    read = np.array([i for i, group in enumerate(given) if group is None or i < CORE])
    embedded = embed(model.metric, feature_blocks(config, embedder, mentions, read, CORE))

    is_new = np.array([given[i] is None for i in read])
    new, vectors, themes = read[is_new], unit(embedded.vectors[is_new]), []
    if len(new):
        homes, home_of = np.unique([saved.group_of[p] for p in model.anchors], return_inverse=True)
        placed = placement.place(vectors, model.vectors.astype(np.float32), home_of)
        far, names = placed < 0, homes.tolist()
        if far.any():
            phrases, counts = [mentions.phrases[i] for i in new[far]], mentions.counts[new[far]]
            found = cluster(vectors[far], counts, replace(config, neighbours=0))
            reserved = [*saved.parents, *model.edits.groups.values()]
            themes = name_groups(phrases, counts, vectors[far], found, reserved=reserved)
            placed[far] = len(names) + found
        for phrase, group in zip(new, placed, strict=True):
            given[phrase] = [*names, *themes][group]

    groups = sorted({group for group in given if group and group != IGNORE})
    if not groups:
        raise InputError("The model's edits ignore every phrase of this input.")
    number: dict[str | None, int] = {name: i for i, name in enumerate(groups)}
    labels = np.array([number.get(group, -1) for group in given])
    note = (
        f"{len(given) - len(new):,} phrases were known and {len(new):,} new; those near no saved "
        f"group make {len(themes):,} new theme(s)."
    )
    log.info("%s", note)
    sentiments, strengths = judge(model.sentiment, mentions)
    return Analysis(
        model=model,
        mentions=mentions,
        groups=groups,
        labels=labels,
        taxonomy=arranging.edited(
            _parents(model, groups, themes), model.edits, spellings(mentions.forms, groups, labels)
        ),
        sentiments=sentiments,
        strengths=strengths,
        attended=dict(zip(read.tolist(), embedded.attended, strict=False)),
        doubts=[],
        new_themes=themes,
        notes=[*mentions.notes, note],
    )


def _known_groups(model: Model, mentions: Mentions) -> list[str | None]:
    """By exact spelling, then by an edit, then by a spelling variant."""
    exact = model.taxonomy.group_of
    variant = {fold(spelling): group for spelling, group in reversed(exact.items())}
    return [
        exact.get(phrase) or model.edits.group_of(phrase) or variant.get(fold(phrase))
        for phrase in mentions.phrases
    ]


def _parents(model: Model, groups: list[str], themes: list[str]) -> dict[str, str]:
    """The saved tree, with the groups that only edits had named, and a heading for new themes."""
    root = model.taxonomy.root
    parents = dict.fromkeys(groups, root) | model.taxonomy.parents
    heading = unused([NEW_THEMES], {name.lower() for name in parents})
    return parents | {heading: root} | dict.fromkeys(themes, heading)
