"""The tree over the groups.

A group holds mentions that mean the same. The tree joins groups that are talked about in the same
way, so it is built mainly from their contexts.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

import hierarchy
from addml.topics.sample import Sample
from addml.topics.settings import TopicSettings
from addml.topics.taxonomy import lineage, tidy, unused
from addml.topics.vocabulary import Usage, Vocabulary
from addml.vectors import unit
from hierarchy.costs import Cost

COSTS: dict[str, Cost] = {
    "paper": hierarchy.paper_cost,
    "fit": hierarchy.fit_cost,
    "readable": hierarchy.readable_cost,
}
_UNNAMED = "\0"  # starts the stand-in for a node's name


def arrange(
    sample: Sample,
    group_of: np.ndarray,
    root: str,
    depth: int,
    cost: Cost,
    vocabulary: Vocabulary | None,
    settings: TopicSettings,
) -> dict[str, str]:
    """Each node's parent, given the name of each point's group, or None."""
    names = sorted(set(group_of) - {root, None})
    if len(names) < 2:
        return dict.fromkeys(names, root) | {root: ""}
    number = {name: i for i, name in enumerate(names)}
    labels = np.array([number.get(name, -1) for name in group_of])
    contexts, meanings = (
        sample.centres(unit(unit(x) - unit(x).mean(axis=0)), labels)
        for x in (sample.contexts, sample.vectors)
    )
    shares, headings = np.zeros((len(names), 0)), []
    if vocabulary:
        shares = vocabulary.heading_shares(
            sample.centres(vocabulary.centred(sample.meanings), labels)
        )
        headings = vocabulary.headings
    parts = contexts, settings.meaning_weight * meanings, settings.heading_weight * np.sqrt(shares)
    vectors = unit(np.hstack(parts) + 1e-6)  # 0 has no cosine
    tree = hierarchy.build(vectors, cost=cost, metric="cosine").tree
    counts = np.bincount(labels + 1, sample.counts)[1:]
    parents = title_nodes(tree, names, vectors, counts, shares, headings, root, depth, settings)
    phrases = {name: sample.take(labels == i).phrase_counts() for name, i in number.items()}
    parents = tidy(parents, [root, *names])
    unnamed = {name for name in parents if name.startswith(_UNNAMED)}
    if vocabulary:
        unnamed |= foreign_headings(parents, phrases, vocabulary, settings.least_coverage)
    return with_listings(parents, unnamed, dict(zip(names, counts, strict=True)))


def foreign_headings(
    parents: Mapping[str, str],
    phrases: Mapping[str, Counter[str]],
    vocabulary: Vocabulary,
    least: float,
) -> set[str]:
    """The tree's headings of another trade, given each group's phrases with their mentions."""
    foreign = set()
    for number, heading in enumerate(vocabulary.headings):
        below = [Usage.of(phrases[g]) for g in phrases if heading in lineage(parents, g)[1:]]
        if len(below) > 1 and not vocabulary.is_borne_out(number, below, least):
            foreign.add(heading)
    return foreign


def with_listings(
    parents: Mapping[str, str], unnamed: Collection[str], counts: Mapping[str, float]
) -> dict[str, str]:
    """The tree, in which each `unnamed` node lists the largest group of each of its branches."""
    largest_first = sorted(counts, key=lambda group: -counts[group])
    taken, titles = {name.lower() for name in parents}, {}
    for node in sorted(unnamed):
        leaders: dict[str, str] = {}
        for group in largest_first:
            if node in (path := lineage(parents, group))[1:]:
                leaders.setdefault(path[path.index(node) - 1], group)
        titles[node] = unused(_listings(list(leaders.values())), taken)
    return {titles.get(name, name): titles.get(above, above) for name, above in parents.items()}


def title_nodes(
    tree: hierarchy.Tree,
    names: Sequence[str],
    vectors: np.ndarray,
    counts: np.ndarray,
    shares: np.ndarray,
    headings: Sequence[str],
    root: str,
    depth: int,
    settings: TopicSettings,
) -> dict[str, str]:
    """The parents of a tree's groups and of their headings, at most `depth` levels below `root`.

    `shares` [groups, headings] says how far each group belongs under each known heading. A node
    takes the heading that speaks for enough of it, and nodes with one heading are one. Failing that
    it takes the name of a general group in it. Else it has no name yet. A group leaves a
    heading that it has too small a share in, and from the top goes to its own, if that is clear.
    """
    spelled = {name.lower(): name for name in [*names, root]}
    titles = [spelled.get(heading.lower(), heading) for heading in headings]  # a group's, if alike
    parents = {root: ""}

    def enter(name: str, above: str) -> str:
        """The node of that name, put under `above` if it is new; or `above`, for lack of room."""
        if name == root or len(lineage(parents, parents.get(name, above))) >= depth:
            return above
        parents.setdefault(name, above)
        return name

    def title(node: int, above: str) -> str:
        leaves = np.array(sorted(tree.leaves(node), key=lambda leaf: -counts[leaf]))
        votes = np.sqrt(counts[leaves]) @ shares[leaves]
        if (
            titles
            and votes.max() >= settings.covers * votes.sum()
            and titles[votes.argmax()] not in lineage(parents, above)
        ):
            return titles[votes.argmax()]
        dominates = counts[leaves[0]] >= settings.general_share * counts[leaves].sum()
        if dominates and (vectors[leaves] @ vectors[leaves[0]]).min() >= settings.kindred:
            return names[leaves[0]]
        return f"{_UNNAMED}{node}"

    def place(group: int, above: str) -> None:
        if titles and names[group] not in parents:
            for node in lineage(parents, above)[:-1]:
                if node in titles and shares[group, titles.index(node)] < settings.foreign:
                    above = parents[node]
            own = int(shares[group].argmax())
            if above == root and shares[group, own] >= settings.covers:
                above = root if titles[own] == names[group] else enter(titles[own], root)
        parents.setdefault(names[group], above)

    def visit(node: int, above: str) -> None:
        for child in tree.children[node]:
            if child < tree.n_leaves:
                place(child, above)
            else:
                visit(child, enter(title(child, above), above))

    visit(tree.root, root)
    return parents


def _listings(names: list[str]) -> list[str]:
    """Names that cover some groups: "bed & bathroom", "bed, bathroom & more"."""
    if len(names) <= 3:
        return [f"{', '.join(names[:-1])} & {names[-1]}"]
    return [f"{', '.join(names[:shown])} & more" for shown in (2, 3)]
