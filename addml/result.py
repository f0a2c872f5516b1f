"""What one input says, as Python's tables, as files and as a page."""

from __future__ import annotations

import dataclasses
import html
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from addml.edits.teacher import sentences_to_read
from addml.store.folder import publishing

if TYPE_CHECKING:
    from addml.report.analysis import Analysis
    from addml.report.findings import Findings
    from addml.store.models import Model
    from addml.topics.taxonomy import Taxonomy
    from hierarchy import Tree

Rows = list[dict[str, Any]]
"""A table, as `pandas.DataFrame` and `polars.DataFrame` take it."""


class Result:
    """What one input says. `AspectModel.transform` makes it, and a notebook shows its report."""

    def __init__(
        self, model: Model, analysis: Analysis, quotes: bool = True, earlier: Path | None = None
    ) -> None:
        self._model, self._analysis = model, dataclasses.replace(analysis, quotes=quotes)
        self._earlier = earlier  # the run that it went on from

    @cached_property
    def groups(self) -> Rows:
        """The rows of `groups.csv`."""
        return group_table(self._analysis.topics.taxonomy, self._analysis.spelling_counts)

    @cached_property
    def mentions(self) -> Rows:
        """The rows of `mentions.csv`."""
        from addml.report.tables import mention_columns, mention_rows

        return _table(mention_columns(self._analysis), mention_rows(self._analysis))

    @cached_property
    def tree(self) -> Tree:
        """The named tree, with the phrases as its leaves."""
        return self._analysis.topics.taxonomy.tree()

    @property
    def new_themes(self) -> list[str]:
        """The groups made of new phrases that were near no saved group."""
        return list(self._analysis.topics.new_themes or [])

    @cached_property
    def by_review(self) -> Rows:
        """The rows of `by-review.csv`."""
        from addml.report.tables import review_columns, review_rows

        return _table(review_columns(self._analysis), review_rows(self._analysis))

    @cached_property
    def by_topic(self) -> Rows:
        """The rows of `by-topic.csv`."""
        from addml.report.tables import topic_rows

        return topic_rows(self._findings)

    @property
    def moved(self) -> Rows:
        """What followed the edits: `phrase`, `was`, `now`, and `sentence` if an example drew it."""
        return list(map(dataclasses.asdict, self._analysis.topics.moved))

    @cached_property
    def issues(self) -> Rows:
        """The rows of `recurring-issues.csv`."""
        from addml.report.issue_tables import issue_columns, issue_rows

        return _table(issue_columns(self._findings), issue_rows(self._analysis, self._findings))

    @cached_property
    def urgent(self) -> Rows:
        """The rows of `urgent.csv`."""
        from addml.report.issue_tables import URGENT_COLUMNS, urgent_rows

        return _table(URGENT_COLUMNS, urgent_rows(self._analysis))

    @property
    def suggested_topics(self) -> Rows:
        """With a codebook, the largest themes that it lacks: `topic`, `mentions` and `phrases`."""
        return list(map(dataclasses.asdict, self._analysis.topics.suggestions))

    @property
    def notes(self) -> list[str]:
        """Which columns were read, and what was skipped or odd."""
        return [*self._analysis.notes, *self._findings.notes]

    def question(self, sentences: bool = True, read: int = 0) -> str:
        """The question for a chat model, as `addml ask` prints it. Its answer is valid `edits`."""
        return self._analysis.question(sentences, sentences_to_read(read, sentences))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the tables, the tree, the report and the model, as the command does."""
        with publishing(Path(folder)) as draft:
            self._write(draft, Path(folder))

    def _write(self, draft: Path, out: Path) -> None:
        from addml.store.earlier import keep_dropped, refuse_trained_model
        from addml.store.writing import write_run

        if self._analysis.earlier:
            refuse_trained_model(out)
        write_run(self._model, self._analysis, self._findings, draft)
        steering = self._model.steering
        is_rerun = self._earlier is not None and self._earlier.resolve() == out.resolve()
        if not self._analysis.earlier:
            keep_dropped(out, None if is_rerun else steering.edits, bool(steering.codebook))

    @cached_property
    def _findings(self) -> Findings:
        from addml.report.findings import find

        return find(self._analysis)

    def __str__(self) -> str:
        from addml.report.summary import summary

        return summary(self._analysis, self._findings)

    def _repr_html_(self) -> str:
        from addml.report.rendering import render

        page = html.escape(render(self._analysis, self._findings))
        return (
            '<iframe title="addml report" sandbox="allow-scripts allow-downloads allow-forms" '
            f'style="width:100%;height:720px;border:0" srcdoc="{page}"></iframe>'
        )


def group_table(taxonomy: Taxonomy, counts: dict[str, int]) -> Rows:
    """Each spelling with its group and its count."""
    from addml.report.tables import GROUP_COLUMNS, group_rows

    return _table(GROUP_COLUMNS, group_rows(taxonomy, counts))


def _table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Rows:
    return [dict(zip(columns, row, strict=True)) for row in rows]
