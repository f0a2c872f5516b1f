"""The tree over the groups.

A group holds mentions that mean the same. The tree joins groups that are talked about in the same
way, so it is built mainly from their contexts.
"""

from collections.abc import Sequence

import numpy as np

import hierarchy
from addml.topics.sample import Sample
from addml.topics.settings import TopicSettings
from addml.topics.taxonomy import lineage, unused
from addml.topics.vocabulary import Vocabulary
from addml.vectors import unit
from hierarchy.costs import Cost

COSTS: dict[str, Cost] = {
    "paper": hierarchy.paper_cost,
    "fit": hierarchy.fit_cost,
    "readable": hierarchy.readable_cost,
}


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
    return title_nodes(tree, names, vectors, counts, shares, headings, root, depth, settings)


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
    it takes the name of a general group in it. Else it is dissolved or, where no headings are
    known, lists its largest groups. A group left at the top, or under a foreign heading, goes to
    its own if it clearly has one.
    """
    spelled = {name.lower(): name for name in [*names, root]}
    titles = [spelled.get(heading.lower(), heading) for heading in headings]  # a group's, if alike
    parents, taken = {root: ""}, set(spelled)

    def enter(name: str | None, above: str) -> str:
        """The node of that name, put under `above` if it is new; or `above`, for lack of room."""
        if name is None or name == root or len(lineage(parents, parents.get(name, above))) >= depth:
            return above
        parents.setdefault(name, above)
        return name

    def title(node: int, above: str) -> str | None:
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
        return None if titles else unused(_listings([names[leaf] for leaf in leaves]), taken)

    def place(group: int, above: str) -> None:
        if titles and names[group] not in parents:
            own, top = int(shares[group].argmax()), lineage(parents, above)[-2:][0]
            is_foreign = top in titles and shares[group, titles.index(top)] < settings.foreign
            if (above == root or is_foreign) and shares[group, own] >= settings.covers:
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
