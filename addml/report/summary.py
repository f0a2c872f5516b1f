"""The summary on the terminal."""

import numpy as np

from addml.errors import printable, some
from addml.report.analysis import Analysis
from addml.report.findings import Findings, Node

_TREE_LINES = 30
_PRIORITIES = 5
_MOVES = 500  # more than that follow only a whole new taxonomy


def summary(analysis: Analysis, findings: Findings) -> str:
    """The totals, what to fix first and the top of the tree, safe to print."""
    topics = analysis.topics
    lines = [
        f"{findings.reviews:,} reviews: {(topics.labels >= 0).sum():,} mentions of "
        f"{(topics.of_phrase >= 0).sum():,} phrases in {len(topics.groups):,} groups",
        *_priorities(findings),
        *_tree(findings),
    ]
    for direction in ("rose", "fell"):
        if changed := [
            name for name, change in findings.changes.items() if change.direction == direction
        ]:
            lines += ["", f"Criticism {direction} beyond chance: {some(changed)}"]
    if topics.new_themes:
        lines += ["", f"New themes: {some(topics.new_themes)}"]
    if topics.suggestions:
        offered = (f"{each.topic} ({each.mentions:,})" for each in topics.suggestions)
        lines += ["", f"Topics that the codebook lacks, with their mentions: {some(offered)}"]
    if len(topics.moved) > _MOVES:
        lines += [
            "",
            f"{len(topics.moved):,} other phrases followed the edits; the report lists them.",
        ]
    elif topics.moved:
        lines += ["", "Phrases that followed your edits:"]
        lines += [f"  {move.phrase}: {move.was} -> {move.now}" for move in topics.moved]
    return "\n".join(printable(line).replace("\n", " ") for line in lines)


def _priorities(findings: Findings) -> list[str]:
    lines = []
    for node in (findings.nodes[i] for i in findings.priorities[:_PRIORITIES]):
        share = node.criticising / findings.reviews
        line = f"  {_name(node)}: criticised in {node.criticising:,} reviews ({share:.1%})"
        if node.effect:
            line += ", rated {:+.2f} ({:+.2f} to {:+.2f})".format(*node.effect)
        lines.append(line)
    return ["", "What hurts", *lines] if lines else []


def _tree(findings: Findings) -> list[str]:
    levels = np.cumsum(np.bincount([node.depth for node in findings.nodes]))
    deepest = max(int(np.searchsorted(levels, _TREE_LINES, side="right")) - 1, 1)
    shown = [node for node in findings.nodes if node.depth <= deepest][:_TREE_LINES]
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
