"""Run a script in a process of its own, forked from one that has imported the slow libraries."""

import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    ["flax.linen", "matplotlib.figure", "nltk", "optax", "orbax.checkpoint", "sklearn.cluster"]
)


def run_module(name, *flags, cwd, check=True):
    """As `python -m name`, started in the folder `cwd`."""
    arguments = [name, *map(str, flags)]
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        process = _PROCESSES.Process(target=_run, args=(arguments, cwd, outputs))
        process.start()
        process.join(280)
        process.kill()
        printed = [output.read_text("utf-8") for output in outputs]
    done = CompletedProcess(arguments, process.exitcode, *printed)
    assert not check or done.returncode == 0, done.stderr[-3000:]
    return done


def _run(arguments, cwd, outputs):
    import jax

    jax.config.update("jax_optimization_level", "O0")  # compiles sooner
    for descriptor, output in enumerate(outputs, start=1):
        os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    sys.path.insert(0, str(cwd))
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
