"""The output folder: a run replaces an earlier one whole, and touches nothing that is not ours.

Files are written to a draft folder. Once all are there, one rename marks the draft complete, and
they are moved into place. If that move is cut short, the next addml to open the folder ends it.
"""

import contextlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import filelock

from addml.corpus.files import checksum
from addml.errors import InputError, some
from addml.progress import log

MODEL_FILES = ("model/model.json", "model/arrays.safetensors")
LLM_EDITS = "llm-edits.csv"
"""Only a run that used a language model writes it. Others leave it, so it may be their input."""
FILES = (
    "groups.csv",
    "mentions.csv",
    "by-review.csv",
    "by-topic.csv",
    "recurring-issues.csv",
    "urgent.csv",
    "tree.json",
    "report.html",
    LLM_EDITS,
    *MODEL_FILES,
)
_RECEIPT = "model/files.json"  # the checksum of each file as we wrote it
_DRAFT, _COMPLETE, _LOCK = ".addml-draft", ".addml-complete", ".addml-lock"


@contextlib.contextmanager
def publishing(out: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Claim `out` and yield a draft folder, whose files go into `out` if the block succeeds."""
    created = [folder for folder in (out, *out.parents) if not folder.exists()]
    try:
        with _writing(out):
            out.mkdir(parents=True, exist_ok=True)
        with _locked(out):
            draft = out / _DRAFT
            try:
                with _writing(out):
                    _move_in(out)
                    _check(out, inputs)
                    shutil.rmtree(draft, ignore_errors=True)
                    (draft / "model").mkdir(parents=True)
                    yield draft
                    _seal(draft, out)
                    _move_in(out)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except BaseException:
        for folder in created:
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise


def settle(out: Path) -> None:
    """End a move that a kill cut short, before the folder is read."""
    if (out / _COMPLETE).is_dir():
        with _locked(out), _writing(out):
            _move_in(out)


@contextlib.contextmanager
def _writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {out}: {error}. Close any of its files that are open, make room, "
            "or choose another --out. No earlier result was lost."
        ) from error


@contextlib.contextmanager
def _locked(out: Path) -> Iterator[None]:
    lock = filelock.FileLock(out / _LOCK)
    with _writing(out):
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout as error:
            raise InputError(f"Another run is writing to {out}. Wait, or change --out.") from error
    try:
        yield
    finally:
        with contextlib.suppress(OSError):  # Windows cannot delete it yet; releasing does there
            (out / _LOCK).unlink()
        lock.release()


def _receipt(out: Path) -> dict[str, str]:
    try:
        return dict(json.loads((out / _RECEIPT).read_text("utf-8"))["addml"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _check(out: Path, inputs: Iterable[Path]) -> None:
    present = [name for name in FILES if os.path.lexists(out / name)]
    replaced = [out / name for name in present if name != LLM_EDITS and (out / name).exists()]
    for path in inputs:
        if path.exists() and any(map(path.samefile, replaced)):
            raise InputError(
                f"{path} is an input of this run, and would be replaced by its output. Rename it "
                "(an edited groups.csv to edits.csv, say), or choose another --out."
            )
    ours = _receipt(out)
    foreign = [name for name in present if name not in ours or not (out / name).is_file()]
    foreign += [_RECEIPT] if not ours and (out / _RECEIPT).exists() else []
    foreign += ["model"] if (out / "model").is_file() else []
    if foreign:
        raise InputError(
            f"{out} holds {some(foreign)}, which addml has no record of writing. "
            "Move them away, or choose another --out."
        )


def _seal(draft: Path, out: Path) -> None:
    """Set aside files that a person has changed, and mark the draft complete."""
    _check(out, ())
    earlier = _receipt(out)
    written = {name: checksum(draft / name) for name in FILES if (draft / name).exists()}
    (draft / _RECEIPT).write_text(json.dumps({"addml": earlier | written}, indent=1), "utf-8")
    for name in [*written, _RECEIPT]:
        with (draft / name).open("rb+") as file:
            os.fsync(file.fileno())
    for name in written:
        if (path := out / name).exists() and checksum(path) != earlier[name]:
            copies = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            shutil.copy2(path, copy := next(copy for copy in copies if not copy.exists()))
            log.warning("%s had been changed; that version is now %s", path, copy.name)
    draft.rename(out / _COMPLETE)


def _move_in(out: Path) -> None:
    if (complete := out / _COMPLETE).is_dir():
        (out / "model").mkdir(exist_ok=True)
        for name in (*FILES, _RECEIPT):
            if (complete / name).exists():
                (complete / name).replace(out / name)
        shutil.rmtree(complete)
