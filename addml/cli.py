"""The `addml` command: flags in, the Python API, an exit status out."""

import argparse
import contextlib
import gc
import io
import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import addml
from addml.config import RECIPES, parse_settings, resolve
from addml.corpus.formats import expanded
from addml.errors import InputError, printable
from addml.progress import log

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_READING = {
    "text_column": "the column with the review text; may be repeated (default: found)",
    "title_column": "the column with the title; '' for none (default: found)",
    "rating_column": "the column with the rating; '' for none (default: found)",
    "id_column": "the column with the review's id; '' for none (default: found)",
    "by": "compare the values of this column, or show its dates as a trend; may be repeated",
    "date_order": "dmy, mdy or ymd, for dates such as 01/02/03 (default: found)",
    "best_rating": "low or high: which end of the rating scale is best (default: found)",
    "encoding": "the text encoding, such as cp1252 (default: found)",
}
_FORMATS = "CSV, TSV, XLSX, JSON, JSON Lines, Parquet, text or SemEval XML; gzip and zip too"
_EXAMPLES = {
    "demo": ["addml demo", "addml demo --out my-demo"],
    "group": [
        "addml group reviews.xlsx --out run",
        "addml group reviews.csv --out run --by product --edits edits.csv",
        "addml group reviews.csv --out run --topics topics.csv",
        "addml group mentions.tsv --out run --groups 30 --recipe paper",
        "addml group reviews.csv --out run --llm MODEL --llm-url http://localhost:11434/v1",
    ],
    "apply": ["addml apply run next-month.csv --out run-2"],
    "ask": ["addml ask run", "addml ask run --no-sentences", "addml ask run --read 600"],
}


def _parser() -> argparse.ArgumentParser:
    def style(examples: list[str]) -> dict[str, Any]:
        epilog = "examples:\n  " + "\n  ".join(examples)
        formatter = argparse.RawDescriptionHelpFormatter
        return {"epilog": epilog, "formatter_class": formatter, "allow_abbrev": False}

    firsts = [examples[0] for examples in _EXAMPLES.values()]
    about = "Find what reviews talk about and how they feel."
    parser = argparse.ArgumentParser("addml", description=about, **style(firsts))
    parser.add_argument("--version", action="version", version=f"addml {addml.__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    demo, group, apply, ask = (
        commands.add_parser(name, help=text, description=text, **style(_EXAMPLES[name]))
        for name, text in (
            ("demo", "run on a bundled sample of synthetic reviews"),
            ("group", "learn groups and a tree from reviews or mentions"),
            ("apply", "read new reviews with a saved run"),
            ("ask", "print what to ask a chat model; save the reply and give it to --edits"),
        )
    )
    demo.add_argument(
        "--out", type=Path, default="addml-demo", metavar="DIR", help="default: %(default)s"
    )
    for command in (apply, ask):
        command.add_argument(
            "run", type=Path, metavar="RUN_DIR", help="the --out of an earlier run"
        )
    ask.add_argument("--no-sentences", action="store_true", help="quote nothing from the reviews")
    ask.add_argument(
        "--read", type=int, default=0, metavar="N", help="ask it to code N whole sentences"
    )
    for command in (group, apply):
        add = command.add_argument
        add("inputs", type=Path, nargs="+", metavar="INPUT", help=_FORMATS)
        add("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
        add("--encoder", metavar="NAME_OR_FOLDER", help="a BERT-family sentence encoder")
        add("--read-all", action="store_true", help="read every review, whatever tagger_budget is")
        add(
            "--no-quotes",
            action="store_true",
            help="a report with counts, and no review's sentence",
        )
        for name, text in _READING.items():
            action = "append" if name in ("text_column", "by") else "store"
            add(f"--{name.replace('_', '-')}", action=action, metavar="NAME", help=text)
    add = group.add_argument
    add("--groups", type=int, metavar="K", help="how many groups (default: chosen from the data)")
    add("--depth", type=int, default=3, metavar="N", help="most levels below the root (default: 3)")
    add(
        "--edits",
        type=Path,
        action="append",
        metavar="FILE",
        help="your corrections or coded sentences, or a chat model's answer; may be repeated",
    )
    add(
        "--fresh", action="store_true", help="drop the corrections and codebook of the run in --out"
    )
    add("--phrases", type=Path, metavar="FILE", help="look for these phrases, in any language")
    add("--topics", type=Path, metavar="FILE", help="your own topics: a list, or a codebook")
    add("--llm", metavar="MODEL", help="let this language model teach the taxonomy")
    add("--llm-url", metavar="URL", help="its OpenAI-compatible server; a key is in ADDML_LLM_KEY")
    add("--llm-read", type=int, default=0, metavar="N", help="send it N whole sentences to code")
    add("--llm-no-sentences", action="store_true", help="send it phrases alone, and no quotations")
    add("--llm-timeout", type=float, default=600, metavar="SECONDS", help="default: %(default)s")
    add("--finder", choices=("tagger", "rules"), help="what finds opinions (default: the tagger)")
    add("--tagger", type=Path, metavar="FILE", help="a tagger that you trained")
    add("--recipe", choices=RECIPES, default="default", help="default: %(default)s")
    add("--seed", type=int, metavar="N", help="default: 0")
    add("--word-vectors", metavar="SOURCE", help="one vector a word: encoder, corpus or a file")
    add("--set", action="append", default=[], metavar="FIELD=VALUE", help="change any recipe field")
    add("--distributed", metavar="HOST:PORT,COUNT,INDEX", help="be one of COUNT JAX processes")
    for command in (demo, group, apply, ask):
        command.add_argument("--quiet", action="store_true", help="show warnings but no progress")
    return parser


def _reading(flags: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(flags, name) for name in _READING}


def _demo(flags: argparse.Namespace) -> None:
    log.info("The demo's reviews are synthetic")
    with resources.as_file(resources.files("addml") / "synthetic-reviews.csv") as sample:
        fit = addml.AspectModel().fit_transform
        _publish(flags.out, [], lambda: fit(sample, by="product", earlier=flags.out))


def _group(flags: argparse.Namespace) -> None:
    recipe = resolve(
        flags.recipe, **{"word_vectors": flags.word_vectors, **parse_settings(flags.set)}
    )
    options = "groups", "depth", "encoder", "seed", "finder", "tagger", "read_all"
    chosen = {
        name: getattr(flags, name)
        for name in (*options, "llm", "llm_url", "llm_timeout", "llm_read")
    }
    model = addml.AspectModel(
        recipe=recipe,
        quotes=not flags.no_quotes,
        llm_sentences=not flags.llm_no_sentences,
        **chosen,
    )

    def fit() -> "addml.Result":
        lists = {"edits": flags.edits, "phrases": flags.phrases, "topics": flags.topics}
        earlier = None if flags.fresh else flags.out
        return model.fit_transform(flags.inputs, earlier=earlier, **lists, **_reading(flags))

    if flags.distributed and flags.llm:
        raise InputError("Each process would get its own answer. Give one as --edits, not --llm.")
    if flags.distributed:
        from addml import devices

        if not devices.join(flags.distributed):  # only the first process writes
            fit()
            return
    lists = [*(flags.edits or ()), *filter(None, (flags.phrases, flags.topics))]
    _publish(flags.out, [*flags.inputs, *lists], fit)


def _ask(flags: argparse.Namespace) -> None:
    print(addml.ask(flags.run, sentences=not flags.no_sentences, read=flags.read))
    log.info("Paste that into a chat model, save its answer, and rerun with --edits ANSWER_FILE")


def _apply(flags: argparse.Namespace) -> None:
    from addml.store.earlier import refuse_trained_model

    model = addml.load(flags.run, encoder=flags.encoder).set_params(
        read_all=flags.read_all, quotes=not flags.no_quotes
    )
    if flags.run.resolve() in (flags.out.resolve(), flags.out.resolve() / "model"):
        raise InputError(f"{flags.out} holds the saved run. Choose another --out.")
    refuse_trained_model(flags.out)
    _publish(flags.out, flags.inputs, lambda: model.transform(flags.inputs, **_reading(flags)))


def _publish(out: Path, inputs: list[Path], compute: Callable[[], "addml.Result"]) -> None:
    """The folder is claimed before the work starts, so that a bad one costs no waiting."""
    from addml.store.folder import publishing

    with publishing(out, list(expanded(inputs))) as draft:
        result = compute()
        result._write(draft, out)
    print(f"{result}\n\nOpen {printable(str(out / 'report.html'))}")


def _set_up_jax() -> None:
    """JAX reads these when it is imported. A user's own settings win."""
    from addml.store.cache import program_cache

    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # else 75% of a GPU, at once
    if folder := program_cache():
        os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(folder))
        os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
        warnings.filterwarnings("ignore", "Error (reading|writing) persistent compilation cache")


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


@contextlib.contextmanager
def _logging(quiet: bool) -> Iterator[None]:
    handler, before = logging.StreamHandler(), (log.level, log.propagate)
    handler.setFormatter(_Printable())
    log.addHandler(handler)
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(before[0])
        log.propagate = before[1]


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status 0 on success, 2 for bad input or flags, and 130 after Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal may lack a review's characters. A file or a pipe must not.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    flags = _parser().parse_args(arguments)
    with _logging(flags.quiet):
        try:
            _set_up_jax()
            {"demo": _demo, "group": _group, "apply": _apply, "ask": _ask}[flags.command](flags)
            sys.stdout.flush()
        except InputError as error:
            log.error("addml: error: %s", error)
            return 2
        except BrokenPipeError:  # as after `| head`; Python would flush to the pipe again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            log.error("addml: stopped. No earlier result was lost.")
            return 130
    return 0


def run() -> int:
    """`main`, in a process of its own.

    JAX's modules hold so many objects that looking through them for garbage takes seconds.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = main()
    gc.freeze()
    return status
