"""Every file of a run."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import hierarchy
from addml.edits.table import COLUMNS
from addml.progress import Counted, log
from addml.report import tables
from addml.report.analysis import Analysis
from addml.report.findings import Findings
from addml.report.issue_tables import URGENT_COLUMNS, issue_columns, issue_rows, urgent_rows
from addml.report.rendering import render
from addml.store.folder import LLM_EDITS
from addml.store.models import Model, save_model


def write_run(model: Model, analysis: Analysis, findings: Findings, folder: Path) -> None:
    """Write the tables, the tree, the report and the model into a draft folder."""
    log.info("Writing the tables and the report")
    save_model(model, folder)
    taxonomy, topics = analysis.topics.taxonomy, tables.topic_rows(findings)
    groups = tables.group_rows(taxonomy, analysis.spelling_counts)
    mentions = Counted(tables.mention_rows(analysis), len(analysis.mentions.row))
    reviews = Counted(tables.review_rows(analysis), len(analysis.mentions.rows.ids))
    files: dict[str, tuple[Sequence[str], Iterable[Sequence[Any]]]] = {
        "groups.csv": (tables.GROUP_COLUMNS, groups),
        "mentions.csv": (tables.mention_columns(analysis), mentions),
        "by-review.csv": (tables.review_columns(analysis), reviews),
        "by-topic.csv": (list(topics[0]), [list(row.values()) for row in topics]),
        "recurring-issues.csv": (issue_columns(findings), issue_rows(analysis, findings)),
        "urgent.csv": (URGENT_COLUMNS, urgent_rows(analysis)),
    }
    for name, (columns, rows) in files.items():
        tables.write_csv(folder / name, columns, rows)
    if model.steering.answered and not analysis.earlier:
        tables.write_csv(folder / LLM_EDITS, COLUMNS, model.steering.answered.rows())
    (folder / "tree.json").write_bytes(hierarchy.to_json(taxonomy.tree(), heights=False).encode())
    (folder / "report.html").write_bytes(render(analysis, findings).encode())
