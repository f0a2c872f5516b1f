"""addml beside its peers, alternating in one run: median seconds, ratios and peak memory.

python -m launch.benchmark --data data/sets --reviews data/sets/headphones/reviews.csv
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from absl import flags

import addml
from addml import RECIPES, InputError
from addml.corpus.reviews import read_sentences
from launch import harness
from launch.harness import FLAGS
from launch.tables import Row
from launch.timing import generate
from launch.timing.measure import Job, alternate, run_once

Comparisons = Iterator[tuple[str, dict[str, Job]]]

flags.DEFINE_list("parts", [], "Of whole, rerun, encode, train, search, scale and phrases.")
flags.DEFINE_list("reviews", [], "Review files; by default those of the first set.")
flags.DEFINE_string("peers", "", "A Python that has the peers; else they install in the workdir.")
flags.DEFINE_integer("repeats", 3, "Runs of each job. Scale and phrases run once.")
flags.DEFINE_multi_integer("size", [10_000, 100_000, 1_000_000], "Reviews, for scale.", 1)
flags.DEFINE_integer("sentences", 4, "In each of those reviews.", lower_bound=1)
flags.DEFINE_bool("accelerator", False, "Encode enough text to keep an accelerator busy.")

_PEERS = ["bertopic", "sentence-transformers", "onnxruntime", "torch"]


def _ours(job: str, *arguments: object) -> Job:
    return Job([sys.executable, "-m", "launch.timing.ours", job, *arguments], reports_seconds=True)


def _peer(job: str, *arguments: object) -> Job:
    home = harness.workdir() / "peers"
    python = FLAGS.peers or home / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not FLAGS.peers and not (home / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *_PEERS], check=True)
        (home / "installed").touch()
    script = Path(__file__).parent / "timing" / "peers.py"
    return Job([python, script, job, *arguments], reports_seconds=job != "bertopic")


def _group(file: Path, *more: object) -> Job:
    return Job(
        [sys.executable, "-m", "addml", "group", file, "--out", harness.workdir() / "run", *more]
    )


def _review_files() -> list[Path]:
    return [Path(f) for f in FLAGS.reviews] or [
        harness.set_folders(["headphones"])[0] / "reviews.csv"
    ]


def _sentences(file: Path, most: int | None = None) -> Path:
    path = harness.workdir() / "sentences.json"
    path.write_text(json.dumps(read_sentences(file)[:most]), "utf-8")
    return path


def whole() -> Comparisons:
    """Both sides first run once untimed, since BERTopic takes minutes to compile."""
    for number, file in enumerate(_review_files()):
        jobs = {"addml": _group(file, "--fresh"), "BERTopic": _peer("bertopic", _sentences(file))}
        for job in jobs.values() if number == 0 else ():
            run_once(job, harness.workdir() / "cache")
        yield f"whole: {file.name}", jobs


def rerun() -> Comparisons:
    """The edits put the two commonest phrases in one group."""
    for file in _review_files():
        run_once(first := _group(file, "--fresh"), harness.workdir() / "cache")
        counts = addml.load(harness.workdir() / "run").groups_
        commonest = sorted(counts, key=lambda row: -row["mentions"])[:2]
        edits = harness.workdir() / "edits.json"
        rows = [{"phrase": row["phrase"], "group": "both"} for row in commonest]
        edits.write_text(json.dumps(rows), "utf-8")
        again = replace(_group(file, "--edits", edits), keeps_cache=True)
        yield f"rerun: {file.name}", {"first run": first, "with edits": again}


def encode() -> Comparisons:
    """Both sides in float32, or in what --precision says."""
    precision = FLAGS.precision or "float32"
    files = [harness.set_folders(["hotels"])[0] / "reviews.csv"] if FLAGS.accelerator else []
    most = None if FLAGS.accelerator else 100 if FLAGS.quick else 3000
    file = _sentences((FLAGS.reviews or files or _review_files())[0], most)
    jobs = {"addml": _ours("encode", file, precision)}
    if not FLAGS.quick:
        jobs["sentence-transformers"] = _peer("transformers", file, precision)
    if precision == "float32" and not FLAGS.accelerator:  # these two run on the CPU
        jobs["matrix products"] = _ours("products", file)
        jobs |= {} if FLAGS.quick else {"ONNX Runtime": _peer("onnx", file)}
    yield "encode", jobs


def train() -> Comparisons:
    from addml.metric import Pairs, PairWeights, sample_pairs
    from addml.research.protocol import features_of
    from addml.research.sets import load_set

    config = replace(RECIPES["paper"], steps=1000)
    arrays = features_of(load_set(harness.set_folders(["headphones"])[0]), config).arrays
    same = np.eye(len(arrays.phrase_tokens))
    batches = sample_pairs(PairWeights(same, 1 - same), arrays.phrase_index, config.steps)
    pairs = Pairs._make(np.stack(column) for column in zip(*batches, strict=True))
    np.savez(file := harness.workdir() / "pairs.npz", **arrays._asdict(), **pairs._asdict())
    jobs = {"addml": _ours("train", file), "addml, with compiling": _ours("cold", file)}
    yield f"train: {pairs.label.size:,} pairs", jobs | {"PyTorch": _peer("pytorch", file)}


def search() -> Comparisons:
    size = 200 if FLAGS.quick else 2000
    jobs = {f"search, {n:,}": _ours("search", n) for n in (size, 2 * size, 4 * size)}
    yield "tree search", {f"SciPy linkage, {size:,}": _ours("linkage", size), **jobs}


def scale() -> Comparisons:
    sizes = [100, 1000] if FLAGS.quick else FLAGS.size
    files = {n: generate.reviews(harness.workdir(), n, FLAGS.sentences) for n in sizes}
    yield "scale", {f"{n:,} reviews": _group(file) for n, file in files.items()}


def phrases() -> Comparisons:
    size = 500 if FLAGS.quick else 50_000
    yield "phrases", {f"{size:,} phrases": _group(generate.mentions(harness.workdir(), size))}


def main() -> None:
    parts = {part.__name__: part for part in (whole, rerun, encode, train, search, scale, phrases)}
    rows: list[Row] = []
    if set(FLAGS.parts) - set(parts):
        raise InputError(f"Give --parts some of {', '.join(parts)}.")
    for name in FLAGS.parts or (["encode", "search"] if FLAGS.quick else parts):
        repeats = 1 if FLAGS.quick or name in ("scale", "phrases") else FLAGS.repeats
        for work, jobs in parts[name]():
            rows += [
                {"work": work} | row
                for row in alternate(jobs, repeats, harness.workdir() / "cache")
            ]
    harness.publish(rows)


if __name__ == "__main__":
    harness.run(main)
