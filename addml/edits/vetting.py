"""An answer is untrusted: what of it can be used, and whether any of it should be."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from addml.corpus.spelling import Fold
from addml.edits.answer import Answer, PhraseRow
from addml.edits.table import AUTO, Edits, closes_cycle
from addml.errors import printable
from addml.topics.taxonomy import IGNORE, OTHER, TOP, Taxonomy

LONGEST_NAME = 60

_LEAST_USABLE = 0.5  # of the rows
_ROWS_TO_COMPARE = 30
_LEAST_AGREEMENT = 0.05  # the AMI with addml's own groups; chance has 0, a good answer over 0.4


@dataclass(frozen=True)
class Vetted:
    edits: Edits  # none if the answer was set aside
    note: str


def vet(
    answer: Answer, seen: Taxonomy, fold: Fold, codebook: Sequence[str] = (), least: int = 1
) -> Vetted:
    """The edits that an answer means for a taxonomy, if it places at `least` that many phrases."""
    spelling_of = {fold(spelling): spelling for spelling in reversed(seen.group_of)}
    reserved = [*codebook, seen.root, seen.other or OTHER, IGNORE]
    spelled = {name.lower(): name for name in reversed(reserved)}  # "Sound" and "sound" are one
    groups: dict[str, str] = {}
    parents: dict[str, str] = {}
    dropped: Counter[str] = Counter()
    rows = list(_one_phrase_each(answer.rows, spelling_of, fold))
    for phrase, group, parent in rows:
        spelling = spelling_of.get(fold(phrase)) if phrase else ""
        if spelling is None:
            dropped["unknown phrase(s)"] += 1
        elif spelling in groups:
            dropped["repeat(s)"] += 1
        elif fault := name_fault(group):
            dropped[fault] += 1
        elif codebook and group.lower() not in spelled:
            dropped["group(s) outside the codebook"] += 1
        else:
            group = spelled.setdefault(group.lower(), group)
            if spelling:
                groups[spelling] = group
            if parent and not codebook and group not in (*parents, *reserved):
                parent = spelled.setdefault(parent.lower(), parent)
                if fault := _add_parent(parents, group, TOP if parent in reserved else parent):
                    dropped[fault] += 1
    if answer.is_cut_short:
        dropped["row(s) where the table was cut short"] += 1

    if reason := _why_unusable(groups, rows, seen, least):
        return Vetted(
            Edits(), f"Warning: the answer was set aside, since {reason}.{losses(dropped)}"
        )
    if not codebook:
        parents = _whole_tree(parents, set(groups.values()) - set(reserved))
    used = f"places {len(groups):,} phrases in {len(set(groups.values())):,} groups"
    opening = "Warning: the" if dropped else "The"
    return Vetted(
        Edits(groups, parents), f"{opening} language model's answer {used}.{losses(dropped)}"
    )


def _one_phrase_each(
    rows: list[PhraseRow], known: dict[str, str], fold: Fold
) -> Iterator[PhraseRow]:
    """Models often put several phrases in one cell, or repeat a phrase's use after it."""
    for row in rows:
        phrase = row.phrase.partition(" :: ")[0]
        parts = [part.strip() for part in phrase.split(",") if part.strip()]
        is_list = len(parts) > 1 and fold(phrase) not in known
        yield from (row._replace(phrase=part) for part in (parts if is_list else [phrase]))


def losses(dropped: Counter[str]) -> str:
    """The end of a note."""
    counted = ", ".join(f"{count:,} {what}" for what, count in dropped.items())
    return f" Dropped: {counted}." if dropped else ""


def name_fault(name: str) -> str:
    """Why it cannot be a name, if it cannot."""
    if len(name) > LONGEST_NAME:
        return "overlong name(s)"
    is_name = name and name.lower() not in (TOP, AUTO) and printable(name) == name
    return "" if is_name else "missing or unusable name(s)"


def _add_parent(parents: dict[str, str], group: str, parent: str) -> str:
    """Record the parent, or say what is wrong with it."""
    if parent.lower() in (TOP, group.lower()):
        return ""
    if fault := name_fault(parent):
        return fault
    if closes_cycle(parents, group, parent):
        return "parent(s) in a cycle"
    parents[group] = parent
    return ""


def _why_unusable(groups: dict[str, str], rows: list[PhraseRow], seen: Taxonomy, least: int) -> str:
    if not rows:
        return "it holds no table of phrase, group and parent"
    with_phrase = sum(bool(row.phrase) for row in rows)
    if len(groups) < _LEAST_USABLE * with_phrase or (with_phrase and len(groups) < least):
        return f"it places only {len(groups):,} phrase(s) in {with_phrase:,} row(s)"
    if len(groups) < _ROWS_TO_COMPARE:
        return ""
    from sklearn.metrics import adjusted_mutual_info_score

    ours = [seen.group_of[spelling] for spelling in groups]
    agreement = adjusted_mutual_info_score(ours, list(groups.values()))
    is_chance = agreement < _LEAST_AGREEMENT and len(set(ours)) > 2
    return "its groups follow the phrases' meanings no better than chance" if is_chance else ""


def _whole_tree(parents: dict[str, str], groups: set[str]) -> dict[str, str]:
    """A parent for each group and for all above it, so that none stays in addml's own tree."""
    tree = {}
    for name in sorted(groups):
        while name != TOP and name not in tree:
            tree[name] = parents.get(name, TOP)
            name = tree[name]
    return tree if groups else parents
