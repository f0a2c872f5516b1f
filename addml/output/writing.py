"""Every file of a run."""

from pathlib import Path

import hierarchy
from addml.model import Analysis
from addml.output import tables
from addml.output.report import render
from addml.output.store import save_model
from addml.progress import log


def write_run(analysis: Analysis, folder: Path) -> None:
    """Write the tables, the tree, the report and the model into a draft folder."""
    log.info("Writing the tables and the report")
    save_model(analysis.model, folder)
    groups = tables.group_rows(analysis.taxonomy, tables.spelling_counts(analysis))
    tables.write_csv(folder / "groups.csv", tables.GROUP_COLUMNS, groups)
    columns, rows = tables.mention_columns(analysis), tables.mention_rows(analysis)
    tables.write_csv(folder / "mentions.csv", columns, rows)
    tree = hierarchy.to_json(analysis.taxonomy.tree(), heights=False)
    (folder / "tree.json").write_bytes(tree.encode())
    (folder / "report.html").write_bytes(render(analysis).encode())
