"""What a run owes to the one that it replaces: its corrections, its codebook and its model."""

import contextlib
import os
from dataclasses import replace
from itertools import count
from pathlib import Path

from addml.edits.steering import Steering
from addml.edits.table import COLUMNS, Edits
from addml.errors import InputError
from addml.progress import announce, log
from addml.store.folder import MODEL_FILES
from addml.store.models import load_steering

_APPLIED = "change"  # a column that by-topic.csv has only after `apply`


def going_on_from(
    run: str | os.PathLike[str] | None, given: Edits, with_codebook: bool
) -> tuple[Steering, list[str]]:
    """What stays in force of the run in a folder, if it has one; and a note of that."""
    if run is None or not Path(run, MODEL_FILES[0]).exists():
        return Steering(), []
    try:
        kept = load_steering(Path(run))
    except InputError as error:
        raise InputError(f"{error} Add --fresh to do without that run's corrections.") from error
    kept = kept if with_codebook else replace(kept, codebook=None)
    count = len(kept.edits.overruled_by(given).without(given))
    parts = [*[f"{count:,} correction(s)"] * bool(count), *["the codebook"] * bool(kept.codebook)]
    note = f"Kept from the earlier run: {' and '.join(parts)}. --fresh starts without."
    return kept, announce([note] * bool(parts))


def keep_dropped(out: Path, now: Edits | None, has_codebook: bool) -> None:
    """Save what the run in `out` had, and this lacks. One that went on from it has no `now`."""
    from addml.report.tables import write_csv  # which loads SciPy's statistics

    with contextlib.suppress(InputError):
        earlier = load_steering(out)
        if now is not None and earlier.edits.without(now):
            path = _unused(out, "edits")
            write_csv(path, COLUMNS, earlier.edits.rows())
            log.warning("The corrections of the run that this replaces are now in %s", path)
        if earlier.codebook and not has_codebook:
            path = _unused(out, "topics")
            write_csv(path, ("topic", "parent", "description", "examples"), earlier.codebook.rows())
            log.warning("The codebook of the run that this replaces is now in %s", path)


def _unused(out: Path, name: str) -> Path:
    paths = (out / f"earlier-{name}-{number}.csv" for number in count(1))
    return next(path for path in paths if not path.exists())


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
