"""What every script shares: flags, cells that survive a restart, and result tables."""

import contextlib
import dataclasses
import hashlib
import json
import logging
import runpy
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from absl import app, flags

from addml.config import RECIPES, Config, parse_settings, resolve
from addml.corpus.files import checksum
from addml.errors import InputError, printable
from addml.progress import log
from addml.report.tables import write_csv
from launch.identity import identity, project_code

Row = dict[str, Any]

PAPER_SETS = ("crd-dc", "crd-dvd", "crd-mp3", "crd-phone", "headphones", "hotels")
_FIELDS = [field.name for field in dataclasses.fields(Config)]
_QUICK = {"steps": 10, "mentions_per_phrase": 4}

flags.DEFINE_string("data", "data/sets", "A folder of sets, as launch.prepare builds it.")
flags.DEFINE_list("sets", [], "The sets to use, in place of the script's own.")
flags.DEFINE_string("workdir", "", "Where results go; work/SCRIPT by default.")
flags.DEFINE_bool("quick", False, "A rough run on one set, in under a minute.")
for _name in _FIELDS:
    flags.DEFINE_string(_name, None, f"Config.{_name}, for every method.")
FLAGS = flags.FLAGS


def run(main: Callable[[], None]) -> NoReturn:
    """Parse the flags and run a script. Bad input gives a message and exit status 2."""

    def guarded(arguments: list[str]) -> int:
        log.propagate = False
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO)
        logging.getLogger().setLevel(logging.WARNING)
        logging.getLogger("absl").setLevel(logging.WARNING)
        try:
            if arguments[1:]:
                raise InputError(f"Unexpected {arguments[1:]}. See --helpfull.")
            main()
        except InputError as error:
            print(printable(f"error: {error}"), file=sys.stderr)
            return 2
        return 0

    app.run(guarded)
    raise SystemExit


def workdir() -> Path:
    folder = Path(FLAGS.workdir or Path("work", Path(sys.argv[0]).stem))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def set_folders(usual: Sequence[str]) -> list[Path]:
    """The folders of --sets, or of the script's usual ones."""
    folders = [Path(FLAGS.data, name) for name in FLAGS.sets or usual[: 1 if FLAGS.quick else None]]
    if missing := [str(folder) for folder in folders if not (folder / "groups.tsv").is_file()]:
        raise InputError(
            f"There is no groups.tsv in {', '.join(missing)}. Give --data and --sets, or build "
            "the sets with `python -m launch.prepare`."
        )
    return folders


def _settings() -> dict[str, Any]:
    return parse_settings([f"{n}={FLAGS[n].value}" for n in _FIELDS if FLAGS[n].value is not None])


def adjust(config: Config) -> Config:
    """A config with --quick and the field flags applied."""
    settings = _settings()
    is_quick = FLAGS.quick and resolve(config, **settings).asks_for_windows
    quick = {k: min(v, getattr(config, k)) for k, v in _QUICK.items()} if is_quick else {}
    return resolve(config, **quick | settings)


def variant(name: str) -> Any:
    """A recipe by name, or the `VARIANT` of a Python file."""
    if name in RECIPES:
        return RECIPES[name]
    if not Path(name).is_file() or "VARIANT" not in (defined := runpy.run_path(name)):
        raise InputError(
            f"{name} is neither one of {list(RECIPES)} nor a file that defines VARIANT."
        )
    return defined["VARIANT"]


def recipe(name: str) -> Config:
    """A `variant` that must be a `Config`."""
    if not isinstance(found := variant(name), Config):
        raise InputError(
            f"The VARIANT of {name} is not a Config. Give a recipe, or a file with one."
        )
    return found


def cell(folder: Path, label: str, key: Any, compute: Callable[[], Any]) -> Any:
    """The result for one set and one method, kept in the workdir until its data or code changes."""
    data = [checksum(path) for path in sorted(folder.glob("*.?sv"))]
    inputs = [folder.name, data, label, identity(key), FLAGS.quick, _settings(), project_code()]
    whole = json.dumps(inputs)
    path = workdir() / "cells" / f"{hashlib.sha256(whole.encode()).hexdigest()[:20]}.json"
    with contextlib.suppress(OSError, ValueError):  # a cell cut short is not valid JSON
        return json.loads(path.read_text("utf-8"))
    log.info("%s: %s", folder.name, label)
    result = compute()
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(result), "utf-8")
    return result


def markdown(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """A table; floats get three decimals."""
    lines = [header, ["---"] * len(header), *rows]
    cells = ([f"{c:.3f}" if isinstance(c, float) else str(c) for c in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def means(rows: Iterable[Row], value: str, *keys: str) -> Mapping[Any, float]:
    """The mean of a column for each combination of others, in order of appearance."""
    found = defaultdict(list)
    for row in rows:
        found[tuple(row[key] for key in keys)].append(row[value])
    return {key: float(np.mean(values)) for key, values in found.items()}


def publish(rows: Sequence[Row], text: str = "") -> None:
    """Write `results.csv`, and `run.json` beside it; print `results.md`: the text, or the rows."""
    text = text or markdown(list(rows[0]), (list(row.values()) for row in rows))
    columns = list(dict.fromkeys(name for row in rows for name in row))
    write_csv(
        workdir() / "results.csv", columns, ([row.get(c, "") for c in columns] for row in rows)
    )
    (workdir() / "results.md").write_text(text, "utf-8")
    (workdir() / "run.json").write_text(json.dumps(_provenance(), indent=1), "utf-8")
    print(text)


def _provenance() -> dict[str, Any]:
    """The script, its flags with their defaults, and the commit where it runs from a clone."""
    commit = None
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        command = "git describe --always --dirty --abbrev=40 --exclude=*".split()
        done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, check=True)
        commit = done.stdout.decode().strip()
    by_module = FLAGS.flags_by_module_dict().items()
    own = (flag for module, some in by_module if "launch" in module for flag in some)
    return {
        "script": Path(sys.argv[0]).stem,
        "commit": commit,
        "flags": {x.name: x.value for x in own},
    }


def figure(columns: int, size: tuple[float, float], rows: int = 1) -> tuple[Any, Any]:
    """A Matplotlib figure that needs no screen, and its [rows, columns] axes."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise InputError('Plots need Matplotlib: pip install ".[research]"') from error
    canvas = Figure(figsize=size, layout="constrained", dpi=110)
    return canvas, canvas.subplots(rows, columns, squeeze=False)
