"""What tells a method from another, or from itself after a change."""

import contextlib
import dataclasses
import functools
import inspect
import subprocess
from collections.abc import Mapping
from pathlib import Path

import numpy as np

import addml
import hierarchy
from addml.arrays import digest
from addml.corpus.files import checksum


def commit() -> str | None:
    """The commit that runs, with "-dirty" after it if files were changed. None outside a clone."""
    command = "git describe --always --dirty --abbrev=40 --exclude=*".split()
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, check=True)
        return done.stdout.decode().strip()
    return None


@functools.cache
def project_code() -> str:
    """A hash of the project's code, word lists and shipped weights."""
    folders = [Path(file).parent for file in (addml.__file__, hierarchy.__file__, __file__)]
    files = [path for folder in folders for path in sorted(folder.rglob("*"))]
    return digest(checksum(path) for path in files if path.is_file() and path.suffix != ".pyc")


def identity(thing: object, within: tuple[int, ...] = ()) -> object:
    """JSON values for a setting, or for a method's name, source file and bound values."""
    if thing is None or isinstance(thing, str | int | float):
        return thing
    if id(thing) in within:
        return "itself"
    return [identity(part, (*within, id(thing))) for part in _parts(thing)]


def _parts(thing: object) -> list[object]:
    if isinstance(thing, list | tuple):
        return list(thing)
    if isinstance(thing, Mapping):
        return list(thing.items())
    if isinstance(thing, functools.partial):
        return [thing.func, thing.args, thing.keywords]
    if hasattr(thing, "__wrapped__"):  # under jax.jit, say
        return [thing.__wrapped__]
    if inspect.isfunction(thing):
        closure = [cell.cell_contents for cell in thing.__closure__ or ()]
        file = Path(thing.__code__.co_filename)
        content = checksum(file) if file.is_file() else thing.__code__.co_code.hex()
        return [thing.__qualname__, content, thing.__defaults__, closure]
    if isinstance(thing, type):
        return [thing.__qualname__, vars(thing).get("__call__")]
    if dataclasses.is_dataclass(thing):
        fields = {f.name: getattr(thing, f.name) for f in dataclasses.fields(thing)}
        return [type(thing), fields]
    if hasattr(thing, "__array__"):
        return [digest([np.asarray(thing)])]
    if callable(thing) and hasattr(thing, "__dict__"):
        return [type(thing), vars(thing)]
    return [repr(thing)]
