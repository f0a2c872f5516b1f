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


def run_once(job: Job, cache: Path) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the process with its workers."""
    if not job.keeps_cache:
        shutil.rmtree(cache / "vectors", ignore_errors=True)
    environment = os.environ | {"ADDML_CACHE": str(cache)}
    environment |= {"ADDML_CACHE_MB": "0"} if job.reports_seconds else {}
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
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
        return float(out.read().split()[-1]) if job.reports_seconds else seconds, peak / 1e6


def alternate(jobs: Mapping[str, Job], repeats: int, cache: Path) -> list[dict[str, object]]:
    """A row for each job. Its ratio is its time over the first job's."""
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in jobs}
    for _ in range(repeats):
        for name, job in jobs.items():
            runs[name].append(run_once(job, cache))
            log.info("%s: %.2f s, %.0f MB", name, *runs[name][-1])
    medians = {name: statistics.median(s for s, _ in found) for name, found in runs.items()}
    first = next(iter(medians.values()))
    return [
        {"job": name, "seconds": medians[name], "ratio": medians[name] / first}
        | {"peak MB": round(max(peak for _, peak in found))}
        for name, found in runs.items()
    ]
