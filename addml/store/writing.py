"""Every file of a run."""

from pathlib import Path

import hierarchy
from addml.analysis import Analysis, spelling_counts
from addml.progress import log
from addml.report import tables
from addml.report.rendering import render
from addml.store.models import save_model


def write_run(analysis: Analysis, folder: Path) -> None:
    """Write the tables, the tree, the report and the model into a draft folder."""
    log.info("Writing the tables and the report")
    save_model(analysis.model, folder)
    taxonomy = analysis.topics.taxonomy
    groups = tables.group_rows(taxonomy, spelling_counts(analysis.mentions, taxonomy))
    tables.write_csv(folder / "groups.csv", tables.GROUP_COLUMNS, groups)
    columns, rows = tables.mention_columns(analysis), tables.mention_rows(analysis)
    tables.write_csv(folder / "mentions.csv", columns, rows)
    tables.write_csv(
        folder / "recurring-issues.csv", tables.ISSUE_COLUMNS, tables.issue_rows(analysis)
    )
    tree = hierarchy.to_json(taxonomy.tree(), heights=False)
    (folder / "tree.json").write_bytes(tree.encode())
    (folder / "report.html").write_bytes(render(analysis).encode())
