"""What a run owes to the one that it replaces: its corrections, and its trained model."""

import contextlib
from itertools import count
from pathlib import Path

from addml.edits.table import COLUMNS, Edits
from addml.errors import InputError
from addml.progress import log
from addml.report.tables import write_csv
from addml.store.folder import MODEL_FILES
from addml.store.models import load_edits

_APPLIED = "change"  # a column that by-topic.csv has only after `apply`


def keep_dropped_edits(out: Path, now: Edits) -> None:
    """If the run in `out` has corrections that are not in force `now`, save them all beside it."""
    earlier = load_edits(out)
    dropped = len(earlier.groups.keys() - now.groups.keys()) + len(
        earlier.parents.keys() - now.parents.keys()
    )
    if not dropped:
        return
    path = next(
        p for p in (out / f"earlier-edits-{number}.csv" for number in count(1)) if not p.exists()
    )
    write_csv(path, COLUMNS, earlier.rows())
    log.warning(
        "Warning: this run lacks %d correction(s) of the one that it replaces. To keep them, rerun "
        "with --edits %s.",
        dropped,
        path,
    )


def refuse_trained_model(out: Path) -> None:
    """An `apply` may replace an earlier `apply`, whose model is only a copy, but no other run."""
    if not (out / MODEL_FILES[0]).is_file():
        return
    with contextlib.suppress(OSError), (out / "by-topic.csv").open(encoding="utf-8-sig") as file:
        if _APPLIED in file.readline().strip().split(","):
            return
    raise InputError(
        f"{out} holds a trained model, which this would replace. Choose another --out."
    )
