"""The summary on the terminal."""

from itertools import compress

from addml.corpus.ratings import NEGATIVE
from addml.errors import printable, some
from addml.report.analysis import Analysis
from addml.report.evidence import shortened
from addml.report.findings import Findings, Node
from addml.report.issue_tables import URGENT_RECALL
from addml.topics.records import Move

_TREE_LINES = 30
_TO_FIX, _OTHERS = 10, 3
_PRIORITIES = 5
_QUOTED = 160  # characters
_MOVES, _CHANGES = 40, 15


def summary(analysis: Analysis, findings: Findings) -> str:
    """The totals, what to fix first and the top of the tree, safe to print."""
    topics = analysis.topics
    lines = [
        f"{findings.reviews:,} reviews: {(topics.labels >= 0).sum():,} mentions of "
        f"{(topics.of_phrase >= 0).sum():,} phrases in {len(topics.groups):,} groups",
        *filter(None, [findings.left_out]),
        *_issues("Fix these first", findings.complaints[:_TO_FIX], analysis, findings),
        *_issues("They ask for", findings.wishes[:_OTHERS], analysis, findings),
        *_issues("They praise", findings.praise[:_OTHERS], analysis, findings),
        *_over_time(analysis, findings),
        *_urgent(analysis),
        *_priorities(findings),
        *_tree(findings),
    ]
    for what, changes in (("Criticism", findings.changes), ("Issues that", findings.issue_changes)):
        for direction in ("rose", "fell"):
            if changed := [name for name, x in changes.items() if x.direction == direction]:
                lines += ["", f"{what} {direction} beyond chance: {some(changed)}"]
    if new := [
        f'"{x.label}"' for x in analysis.issues.found if x.is_new and x.polarity == NEGATIVE
    ]:
        lines += ["", f"New issues: {some(new)}"]
    if topics.new_themes:
        lines += ["", f"New themes: {some(topics.new_themes)}"]
    if topics.suggestions:
        offered = (f"{each.topic} ({each.mentions:,})" for each in topics.suggestions)
        lines += ["", f"Topics that the codebook lacks, with their mentions: {some(offered)}"]
    lines += _moves(topics.moved)
    return "\n".join(printable(line).replace("\n", " ") for line in lines)


def _issues(title: str, ranked: list[int], analysis: Analysis, findings: Findings) -> list[str]:
    lines = []
    for rank, number in enumerate(ranked, 1):
        issue, figures = analysis.issues.found[number], findings.issues[number]
        topic = analysis.topics.groups[issue.group][:_QUOTED]
        line = (
            f"{rank:>4}. {analysis.title(issue)} ({topic}): {_reviews(figures.reviews, findings)}"
        )
        lines.append(line + _cost(figures.cost))
    return ["", title, *lines] if lines else []


def _over_time(analysis: Analysis, findings: Findings) -> list[str]:
    if not (periods := findings.over_time):
        return []
    first, found, labels = len(findings.nodes), analysis.issues.found, periods.segments.labels
    names = {first + i: analysis.title(found[i]) for i in (*findings.complaints, *findings.wishes)}
    names |= {
        i: f"criticism of {_name(node)}" for i, node in enumerate(findings.nodes) if node.is_topic
    }
    lines = []
    for item, name in names.items():
        if direction := findings.trend_of(item):
            early, late = periods.halves(item)
            lines.append(
                f"  {name} {direction}, from {early:.1%} of the earlier reviews "
                f"to {late:.1%} of the later"
            )
        if spikes := list(compress(labels, periods.spikes[item])):
            lines.append(f"  {name} spiked in {some(spikes)}")
    rest = [f"  and {len(lines) - _CHANGES:,} more"] * (len(lines) > _CHANGES)
    return [
        "",
        f"From {labels[0]} to {labels[-1]}",
        *(lines[:_CHANGES] or ["  No clear change."]),
        *rest,
    ]


def _moves(moved: list[Move]) -> list[str]:
    phrases = [f"  {move.phrase}: {move.was} -> {move.now}" for move in moved if not move.sentence]
    mentions = [
        f'  {move.was} -> {move.now}: "{shortened(move.sentence, _QUOTED)}"'
        for move in moved
        if move.sentence
    ]
    lines = []
    for title, every in (
        ("Phrases that followed your edits", phrases),
        ("Gathered by your examples", mentions),
    ):
        rest = [f"  and {len(every) - _MOVES:,} more; the report lists them"] * (
            len(every) > _MOVES
        )
        lines += ["", f"{title}:", *every[:_MOVES], *rest] * bool(every)
    return lines


def _urgent(analysis: Analysis) -> list[str]:
    if not (urgent := analysis.opinions.urgent):
        return []
    lines = ["", f"Read these first: {len(urgent):,} sentence(s) in urgent.csv. {URGENT_RECALL}"]
    for row, sentence, kind, _ in urgent[:_OTHERS]:
        review = analysis.mentions.rows.ids[row][:_QUOTED]
        lines.append(f'  {kind}, review {review}: "{shortened(sentence, _QUOTED)}"')
    return lines


def _priorities(findings: Findings) -> list[str]:
    lines = [
        f"  {_name(node)}: criticised in {_reviews(node.criticising, findings)}{_cost(node.cost)}"
        for node in (findings.nodes[i] for i in findings.priorities[:_PRIORITIES])
    ]
    return ["", "What hurts, by topic", *lines] if lines else []


def _reviews(count: int, findings: Findings) -> str:
    return f"{count:,} review{'s' * (count != 1)} ({count / findings.reviews:.1%})"


def _cost(cost: float | None) -> str:
    return f"; takes {cost:.2f} off the mean rating" if cost and cost >= 0.005 else ""


def _tree(findings: Findings) -> list[str]:
    """The most mentioned nodes. A node has all its children's reviews, so its parent is shown."""
    nodes = findings.nodes
    largest = sorted(range(len(nodes)), key=lambda i: (-nodes[i].reviews, nodes[i].depth))
    shown = [nodes[i] for i in sorted(largest[:_TREE_LINES])]
    lines = [
        "",
        f"{'reviews':>9} {'praising':>9} {'criticising':>12}  (+ includes the topics below it)",
    ]
    for node in shown:
        counts = f"{node.reviews:>9,} {node.praising:>9,} {node.criticising:>12,}"
        lines.append(f"{counts}  {'  ' * node.depth}{_name(node)}")
    if left := len(findings.nodes) - len(shown):
        lines.append(f"{'':34}and {left:,} more")
    return lines


def _name(node: Node) -> str:
    return node.name[:70] + " +" * node.has_children
