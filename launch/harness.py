"""What every script shares: flags, sweeps, cells that survive a restart, and files of results."""

import contextlib
import dataclasses
import hashlib
import json
import logging
import runpy
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import quote

from absl import app, flags

from addml.config import RECIPES, Config, parse_settings, resolve
from addml.corpus.files import checksum
from addml.errors import InputError, printable
from addml.progress import log
from addml.report.tables import write_csv
from launch import catalogue, sweep
from launch.identity import commit, identity, project_code
from launch.tables import Row, markdown

PAPER_SETS = ("crd-dc", "crd-dvd", "crd-mp3", "crd-phone", "headphones", "hotels")
_FIELDS = [field.name for field in dataclasses.fields(Config)]
_QUICK = {"steps": 10, "mentions_per_phrase": 4}

flags.DEFINE_string("data", "data/sets", "A folder of sets, as launch.prepare builds it.")
flags.DEFINE_list("sets", [], "The sets to use, in place of the script's own.")
flags.DEFINE_string("workdir", "", "Where results go; work/SCRIPT by default.")
flags.DEFINE_bool("quick", False, "A rough run on one set, in under a minute.")
flags.DEFINE_multi_string("sweep", [], "FLAG=A,B: a run for each value, or each combination.")
for _name in _FIELDS:
    flags.DEFINE_string(_name, None, f"Config.{_name}, for every method.")
FLAGS = flags.FLAGS

_published: list[Row] = []  # by the run under way
_checksums: dict[str, str] = {}  # of the sets' files that it has used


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
            if FLAGS.sweep:
                _sweep(main)
            else:
                main()
        except (InputError, flags.Error) as error:
            print(printable(f"error: {error}"), file=sys.stderr)
            return 2
        return 0

    app.run(guarded)
    raise SystemExit


def _sweep(main: Callable[[], None]) -> None:
    """Each run has a folder of its own in the workdir, which gets the table of them all."""
    rows, home = [], workdir()
    points = sweep.points(FLAGS.sweep, set(_own_flags()) - {"sweep", "workdir"})
    if given := [name for name in points[0] if FLAGS[name].present]:
        raise InputError(f"--{given[0]} is both given and swept. Leave one out.")
    for point in points:
        for name, value in point.items():
            FLAGS[name].parse(value)
        FLAGS["workdir"].value = str(home / quote(sweep.label(point).replace(" ", "_"), safe="=,"))
        _published.clear()
        main()
        rows += [{"sweep": sweep.label(point)} | point | row for row in _published]
    FLAGS["workdir"].value = str(home)
    for name in points[0]:
        FLAGS[name].unparse()
    if rows:
        publish(rows, sweep.summary(rows))


def workdir() -> Path:
    folder = Path(FLAGS.workdir or Path("work", Path(sys.argv[0]).stem))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def set_folders(usual: Sequence[str], file: str = "groups.tsv") -> list[Path]:
    """The folders of --sets, or of the script's usual ones. Each must have this file."""
    folders = [Path(FLAGS.data, name) for name in FLAGS.sets or usual[: 1 if FLAGS.quick else None]]
    if missing := [str(folder) for folder in folders if not (folder / file).is_file()]:
        raise InputError(
            f"There is no {file} in {', '.join(missing)}. Give --data and --sets, or get "
            "the sets with `python -m launch.prepare`."
        )
    for folder in folders:
        if catalogue.differs(folder):
            log.warning("%s is not the set that launch.prepare builds, so scores differ", folder)
        _checksums.update({f"{folder.name}/{x.name}": checksum(x) for x in folder.glob("*.?sv")})
    return folders


def at_hand(names: Sequence[str], file: str = "groups.tsv") -> list[str]:
    """Those of these sets that --data has. Not every set can be had by everyone."""
    return [name for name in names if Path(FLAGS.data, name, file).is_file()]


def with_flags(config: Config) -> Config:
    """A config with the field flags applied."""
    given = [f"{name}={FLAGS[name].value}" for name in _FIELDS if FLAGS[name].value is not None]
    return resolve(config, **parse_settings(given))


def adjust(config: Config) -> Config:
    """A config with --quick and the field flags applied."""
    is_quick = FLAGS.quick and with_flags(config).asks_for_windows
    quick = {k: min(v, getattr(config, k)) for k, v in _QUICK.items()} if is_quick else {}
    return with_flags(resolve(config, **quick))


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
    given = {name: FLAGS[name].value for name in _FIELDS}
    named = [Path(value) for value in given.values() if value]  # weights, or word vectors
    files = [*sorted(folder.glob("*.?sv")), *filter(Path.is_file, named)]
    data = [folder.name, *map(checksum, files)]
    whole = json.dumps([data, label, identity(key), FLAGS.quick, given, project_code()])
    path = workdir() / "cells" / f"{hashlib.sha256(whole.encode()).hexdigest()[:20]}.json"
    with contextlib.suppress(OSError, ValueError):  # a cell cut short is not valid JSON
        return json.loads(path.read_text("utf-8"))
    log.info("%s: %s", folder.name, label)
    result = compute()
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(result), "utf-8")
    return result


def publish(rows: Sequence[Row], text: str = "", configs: Mapping[str, Any] | None = None) -> None:
    """Write `results.csv` and `run.json`, and print `results.md`: the text, or else the rows.

    `configs` has the record of settings that each method ran with.
    """
    _published[:] = rows
    columns = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[row.get(column, "") for column in columns] for row in rows]
    text = text or markdown(columns, cells)
    about = {
        "script": Path(sys.argv[0]).stem,
        "commit": commit(),
        "flags": _own_flags(),
        "configs": {name: vars(x) | getattr(x, "code", {}) for name, x in (configs or {}).items()},
        "data": dict(sorted(_checksums.items())),
    }
    write_csv(workdir() / "results.csv", columns, cells)
    (workdir() / "results.md").write_text(text, "utf-8")
    (workdir() / "run.json").write_text(json.dumps(about, indent=1), "utf-8")
    print(text)


def _own_flags() -> dict[str, Any]:
    """The value of each flag that is not absl's own."""
    by_module = FLAGS.flags_by_module_dict().items()
    return {x.name: x.value for module, some in by_module if "launch" in module for x in some}


def figure(columns: int, size: tuple[float, float], rows: int = 1) -> tuple[Any, Any]:
    """A Matplotlib figure that needs no screen, and its [rows, columns] axes."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise InputError('Plots need Matplotlib: pip install ".[research]"') from error
    canvas = Figure(figsize=size, layout="constrained", dpi=110)
    return canvas, canvas.subplots(rows, columns, squeeze=False)
