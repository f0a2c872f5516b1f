"""A bounded store of work that a rerun can reuse. It holds arrays, and no sentences.

Any part of it may be missing, damaged or read-only.
"""

import contextlib
import functools
import hashlib
import os
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import platformdirs

from addml.arrays import Nested, digest, flatten, nest
from addml.errors import InputError
from addml.hardware import several_hosts
from addml.opinions import lexicons
from addml.reusable import keeper

_DEFAULT_MEGABYTES = 2000
_ARRAYS = "vectors"
# A zip member carries a checksum, so damage raises instead of giving wrong numbers.
_UNREADABLE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)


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


def key(*inputs: object) -> str:
    """A name for what this very code makes of these inputs."""
    return digest([_code(), *inputs])


@functools.cache
def _code() -> str:
    hashed = hashlib.sha256(f"{sys.version}{np.__version__}".encode())
    for path in [*sorted(Path(__file__).parents[1].rglob("*.py")), *lexicons.files()]:
        hashed.update(path.read_bytes())
    return hashed.hexdigest()


@dataclass(frozen=True)
class Entry:
    """The place of some arrays. It has no path when the cache is off."""

    path: Path | None

    def load(self) -> Nested | None:
        """The arrays, or None if they cannot be read."""
        if self.path is None:
            return None
        with contextlib.suppress(*_UNREADABLE), self.path.open("rb") as file:
            arrays = dict(np.load(file))
            if arrays.pop("names").tolist() != list(arrays):  # the zip's index has no checksum
                return None
            with contextlib.suppress(OSError):
                self.path.touch()
            return nest(arrays)
        return None

    def save(self, arrays: Nested) -> None:
        """Store the arrays if that can be done. Call `trim` after the last entry."""
        if self.path is not None:
            with contextlib.suppress(OSError):
                _store(self.path, flatten(arrays))


def entry(name: str) -> Entry:
    """The entry with this `key` or `digest`."""
    return Entry(cache_folder() / _ARRAYS / f"{name}.npz" if _limit() else None)


@contextlib.contextmanager
def whole_run() -> Iterator[None]:
    """Keeps what `reusable` functions give.

    Nothing is evicted until the run has ended well, so that one of any size can resume.
    """
    token = keeper.set(kept)
    try:
        yield
    finally:
        keeper.reset(token)
    trim()


def trim() -> None:
    """Bring the entries back under their share of the limit."""
    if (limit := _limit()) and not keeper.get():
        with contextlib.suppress(OSError):
            _evict((cache_folder() / _ARRAYS).glob("*.npz"), 0.9 * limit)


def cached(name: str, compute: Callable[[], Nested]) -> Nested:
    """The arrays stored under a name, computed and stored if they cannot be read."""
    if (arrays := (place := entry(name)).load()) is None:
        place.save(arrays := compute())
        trim()
    return arrays


def kept(inputs: Iterable[object], compute: Callable[[], Nested]) -> Nested:
    """`cached`, under the `key` of all that a step reads. No host of several may skip its share."""
    return compute() if several_hosts() else cached(key(*inputs), compute)


def _limit() -> float:
    given = os.environ.get("ADDML_CACHE_MB", str(_DEFAULT_MEGABYTES))
    if not given.isdecimal():
        raise InputError(f"ADDML_CACHE_MB is {given!r}. Set it to a whole number of megabytes.")
    return int(given) * 1e6


def _store(path: Path, arrays: dict[str, np.ndarray]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(".npz", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            np.savez(file, **arrays, names=list(arrays))  # type: ignore[arg-type]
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
