import logging
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from addml import progress
from tests.helpers import ROOT, write_csv

# A background job, as CI may be, inherits a Ctrl-C that is ignored.
HEARING = """import signal, sys, addml.cli
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(addml.cli.run())"""


def workers(process):
    return [child for child in process.children() if "popen_loky" in " ".join(child.cmdline())]


@pytest.mark.skipif(os.name != "posix" or os.cpu_count() < 2, reason="needs signals and workers")
@pytest.mark.parametrize("stage", ["workers", "Encoding"])
def test_ctrl_c_stops_the_command_and_its_workers_quietly(stage, reviews, tiny, tmp_path):
    rows = [[f"{row['text']} Number {copy}."] for copy in range(60) for row in reviews]
    file = write_csv(tmp_path / "many.csv", [["text"], *rows])
    process = psutil.Popen(
        [
            sys.executable,
            "-c",
            HEARING,
            "group",
            file,
            "--out",
            tmp_path / "a",
            "--finder=rules",
            "--encoder",
            tiny,
        ],
        stderr=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        env=os.environ | {"ADDML_CACHE_MB": "0"},
        start_new_session=True,
    )
    while stage == "workers" and not workers(process):
        assert process.poll() is None
    if stage != "workers":
        next(line for line in process.stderr if line.startswith(stage))
    started = workers(process)
    os.killpg(process.pid, signal.SIGINT)
    said = process.communicate(timeout=120)[1]
    assert process.returncode == 130 and "addml: stopped" in said and "Traceback" not in said
    assert started and not (tmp_path / "a").exists()
    left = psutil.wait_procs(started, timeout=5)[1]
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)


def test_a_closed_pipe_gives_no_traceback(saved):
    command = [sys.executable, "-m", "addml", "ask", saved, "--quiet"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT)
    process.stdout.close()
    assert process.stderr.read() == b"" and process.wait() == 0


def test_a_lazy_loop_estimates_its_end(monkeypatch, caplog):
    clock = [0]
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    with caplog.at_level(logging.INFO, "addml"):
        for _ in progress.track(progress.Counted((n for n in range(12)), 12), "Work"):
            clock[0] += 30
    assert caplog.messages[0] == "Work: 1 of 12, about 6 min left"
    assert caplog.messages[-1] == "Work: 11 of 12, about 30 s left"
