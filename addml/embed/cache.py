"""A bounded store of encoded text. Any part of it may be missing, damaged or read-only."""

import contextlib
import os
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import platformdirs

from addml.errors import InputError

_DEFAULT_MEGABYTES = 2000


def cache_folder() -> Path:
    """$ADDML_CACHE, or the user's cache folder."""
    return Path(os.environ.get("ADDML_CACHE") or platformdirs.user_cache_dir("addml"))


def program_cache() -> Path | None:
    """A folder for JAX's compiled programs, trimmed to a tenth of the limit; None if unusable."""
    folder = cache_folder() / "programs"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _evict(folder.glob("*-cache"), _limit() / 10)
    except OSError:
        return None
    return folder if _limit() else None


def cached(key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """The array stored under `key`, computed and stored if it cannot be read."""
    path, limit = cache_folder() / "vectors" / f"{key}.npz", _limit()
    if not limit:
        return compute()
    # A zip member carries a checksum, so damage raises instead of giving wrong vectors.
    unreadable = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)
    with contextlib.suppress(*unreadable), path.open("rb") as file:
        array = np.load(file)["array"]
        with contextlib.suppress(OSError):
            path.touch()
        return array
    array = compute()
    with contextlib.suppress(OSError):
        _store(path, array)
        _evict(path.parent.glob("*.npz"), 0.9 * limit)
    return array


def _limit() -> float:
    given = os.environ.get("ADDML_CACHE_MB", str(_DEFAULT_MEGABYTES))
    if not given.isdecimal():
        raise InputError(f"ADDML_CACHE_MB is {given!r}. Set it to a whole number of megabytes.")
    return int(given) * 1e6


def _store(path: Path, array: np.ndarray) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(".npz", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            np.savez(file, array=array)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _evict(files: Iterable[Path], limit: float) -> None:
    """Delete the files used longest ago until the rest fit."""
    entries = [(path.stat(), path) for path in files]
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        limit -= status.st_size
        if limit < 0:
            path.unlink(missing_ok=True)
