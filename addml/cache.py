"""A bounded store of work that a rerun can reuse. It holds numbers, and no text.

Any part of it may be missing, damaged or read-only.
"""

import contextlib
import os
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import platformdirs

from addml.errors import InputError

_DEFAULT_MEGABYTES = 2000
_ARRAYS = "vectors"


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


@dataclass(frozen=True)
class Entry:
    """The place of one array. It has no path when the cache is off."""

    path: Path | None

    def load(self) -> np.ndarray | None:
        """The array, or None if it cannot be read."""
        if self.path is None:
            return None
        # A zip member carries a checksum, so damage raises instead of giving wrong numbers.
        unreadable = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)
        with contextlib.suppress(*unreadable), self.path.open("rb") as file:
            array = np.load(file)["array"]
            with contextlib.suppress(OSError):
                self.path.touch()
            return array
        return None

    def save(self, array: np.ndarray) -> None:
        """Store the array if that can be done. Call `trim` after the last one."""
        if self.path is not None:
            with contextlib.suppress(OSError):
                _store(self.path, array)


def entry(key: str) -> Entry:
    """The place of the array whose inputs have this hash."""
    return Entry(cache_folder() / _ARRAYS / f"{key}.npz" if _limit() else None)


def trim() -> None:
    """Bring the arrays back under their share of the limit."""
    if limit := _limit():
        with contextlib.suppress(OSError):
            _evict((cache_folder() / _ARRAYS).glob("*.npz"), 0.9 * limit)


def cached(key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """The array stored under `key`, computed and stored if it cannot be read."""
    if (array := (place := entry(key)).load()) is None:
        place.save(array := compute())
        trim()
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
