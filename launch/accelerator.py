"""Check addml on an accelerator: its groups beside the CPU's, the scripts, speed, and the tests.

python -m launch.accelerator --data data/sets --train data/train
python -m launch.accelerator --data data/sets --train data/train --cpu_devices 4 --quick

The exit status is 1 if a check falls short.
"""

import csv
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from absl import flags
from sklearn.metrics import adjusted_rand_score

from addml.errors import InputError
from addml.progress import log
from launch import harness
from launch.harness import FLAGS
from launch.tables import Row

flags.DEFINE_list("checks", [], "Of groups, scripts, speed and tests; by default all.")
flags.DEFINE_string("train", "data/train", "The training data, for launch.pretrain.")
flags.DEFINE_integer("cpu_devices", 0, "This many CPU devices stand in for an accelerator.")
flags.DEFINE_string("peers", "", "A Python with sentence-transformers, as for launch.benchmark.")

_LEAST_ARI, _LEAST_SPEED = 0.95, 1.5
_ONE_CPU = {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "1"}


def _python(name: str, *arguments: object, on_cpu: bool = False) -> bool:
    """Whether Python ends well, in a process of its own. What it prints goes to NAME.log."""
    environment = os.environ | {"ADDML_CACHE_MB": "0"} if name != "tests" else dict(os.environ)
    environment["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # the tests start further processes
    if on_cpu or FLAGS.cpu_devices:
        environment |= _ONE_CPU | (
            {} if on_cpu else {"JAX_NUM_CPU_DEVICES": str(FLAGS.cpu_devices)}
        )
    log.info("Running %s", name)
    with _log(name).open("wb") as output:
        command = [sys.executable, *map(str, arguments)]
        return not subprocess.run(command, env=environment, stdout=output, stderr=output).returncode


def _log(name: str) -> Path:
    return harness.workdir() / f"{name}.log"


def _table(name: str, file: str) -> list[dict[str, str]]:
    with (harness.workdir() / name / file).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def _failed(name: str) -> Row:
    return {"check": name, "result": f"failed; see {_log(name)}", "passes": False}


def groups() -> Iterator[Row]:
    """The ARI over the mentions that the CPU and the device both find."""
    folder = harness.set_folders(["headphones"], "reviews.csv")[0]
    found = {}
    for name, precision in ("cpu", "float32"), ("float32", "float32"), ("bfloat16", "bfloat16"):
        command = "-m", "addml", "group", folder / "reviews.csv", f"--set=precision={precision}"
        if not _python(name, *command, "--out", harness.workdir() / name, on_cpu=name == "cpu"):
            yield _failed(name)
            return
        rows = _table(name, "mentions.csv")
        found[name] = {(x["review"], x["sentence"], x["start"], x["end"]): x["group"] for x in rows}
    on_cpu = found.pop("cpu")
    for name, on_device in found.items():
        shared = [mention for mention in on_cpu if mention in on_device]
        ari = adjusted_rand_score([on_cpu[m] for m in shared], [on_device[m] for m in shared])
        result = f"ARI {ari:.3f} over {len(shared):,} of the CPU's {len(on_cpu):,} mentions"
        yield {"check": f"groups in {name}", "result": result, "passes": ari >= _LEAST_ARI}


def scripts() -> Iterator[Row]:
    has_labels = FLAGS["train"].present or Path(FLAGS.train).exists()
    train = ["--data", FLAGS.train] if has_labels else []
    for name, data in ("pretrain", train), ("ablation", ["--data", FLAGS.data]):
        given = "--quick", *data, "--workdir", harness.workdir() / name
        has_run = _python(name, "-m", f"launch.{name}", *given)
        yield {"check": name, "result": "ran", "passes": True} if has_run else _failed(name)


def speed() -> Iterator[Row]:
    """sentence-transformers' time over ours, at the same precision."""
    for precision in ("float32", "bfloat16"):
        name = f"speed-{precision}"
        given = (
            "--parts=encode",
            f"--precision={precision}",
            f"--peers={FLAGS.peers}",
            "--repeats=1",
        )
        where = "--data", FLAGS.data, "--workdir", harness.workdir() / name
        if not _python(name, "-m", "launch.benchmark", *given, *where, "--accelerator"):
            yield _failed(name)
            continue
        ratios = {row["job"]: float(row["ratio"]) for row in _table(name, "results.csv")}
        ratio = ratios["sentence-transformers"]
        yield {
            "check": name,
            "result": f"{ratio:.2f} times as fast",
            "passes": ratio >= _LEAST_SPEED,
        }


def tests() -> Iterator[Row]:
    has_passed = _python("tests", "-m", "pytest", "--numprocesses", min(os.cpu_count() or 1, 8))
    yield {"check": "tests", "result": "passed", "passes": True} if has_passed else _failed("tests")


def main() -> None:
    checks = {check.__name__: check for check in (groups, scripts, speed, tests)}
    if set(FLAGS.checks) - set(checks):
        raise InputError(f"Give --checks some of {', '.join(checks)}.")
    _python("devices", "-c", "from addml import devices; print(devices.describe())")
    described = _log("devices").read_text("utf-8").splitlines()[-1]
    if described.endswith("cpu") and not FLAGS.cpu_devices:
        raise InputError('JAX sees no accelerator. pip install ".[cuda]", or give --cpu_devices 4.')
    names = FLAGS.checks or (["groups"] if FLAGS.quick else checks)
    rows = [{"device": described} | row for name in names for row in checks[name]()]
    harness.publish(rows)
    if not all(row["passes"] for row in rows):
        raise SystemExit(1)


if __name__ == "__main__":
    harness.run(main)
