"""Run commands in turn, and take the median time and the peak memory of each."""

import contextlib
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from addml.errors import InputError
from addml.progress import log

_SECONDS_BETWEEN_LOOKS = 0.3  # looking at memory takes time from the job


@dataclass(frozen=True)
class Job:
    """A command. Of addml's cache it finds only the compiled programs, unless it `keeps_cache`."""

    command: Sequence[object]
    reports_seconds: bool = False  # whether its last line is its own timing of the part that counts
    keeps_cache: bool = False


class Cost(NamedTuple):
    """Of a process with its workers."""

    seconds: float
    core_seconds: float  # which other work on the machine changes less; 0 on Windows
    megabytes: float  # at the peak


def _core_seconds() -> float:
    return os.times().children_user + os.times().children_system


def run_once(job: Job, cache: Path) -> Cost:
    if not job.keeps_cache:
        shutil.rmtree(cache / "vectors", ignore_errors=True)
    environment = os.environ | {"ADDML_CACHE": str(cache)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or each run would compile its imports
    environment |= {"ADDML_CACHE_MB": "0"} if job.reports_seconds else {}
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start, used, peak = time.perf_counter(), _core_seconds(), 0
        process = psutil.Popen(
            list(map(str, job.command)), stdout=out, stderr=errors, env=environment
        )
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(_SECONDS_BETWEEN_LOOKS)
        seconds = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            said = errors.read().decode(errors="replace")[-2000:]
            raise InputError(f"{subprocess.list2cmdline(map(str, job.command))} failed:\n{said}")
        seconds = float(out.read().split()[-1]) if job.reports_seconds else seconds
        return Cost(seconds, _core_seconds() - used, peak / 1e6)


def alternate(jobs: Mapping[str, Job], repeats: int, cache: Path) -> list[dict[str, object]]:
    """A row for each job. Its ratio is its time over the first job's."""
    runs: dict[str, list[Cost]] = {name: [] for name in jobs}
    for _ in range(repeats):
        for name, job in jobs.items():
            runs[name].append(run_once(job, cache))
            log.info("%s: %.2f s, %.0f core s, %.0f MB", name, *runs[name][-1])
    medians = {name: statistics.median(x.seconds for x in found) for name, found in runs.items()}
    first = next(iter(medians.values()))
    return [
        {"job": name, "seconds": medians[name], "ratio": medians[name] / first}
        | {"core seconds": round(statistics.median(x.core_seconds for x in found))}
        | {"peak MB": round(max(x.megabytes for x in found))}
        for name, found in runs.items()
    ]
