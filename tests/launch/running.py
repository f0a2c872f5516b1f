"""Run a script as `python -m` would, but in this process, where JAX's programs are compiled."""

import contextlib
import io
import logging
import runpy
import struct
import sys
from collections import defaultdict
from subprocess import CompletedProcess
from unittest import mock

from absl import flags

from addml.progress import log


def forget_scripts():
    """Each script defines its flags as it is imported."""
    for name in [name for name in sys.modules if name.split(".")[0] == "launch"]:
        del sys.modules[name]
    for module, defined in flags.FLAGS.flags_by_module_dict().copy().items():
        for flag in list(defined) if "launch" in module else []:
            delattr(flags.FLAGS, flag.name)


def run_script(name, *arguments, check=True):
    forget_scripts()
    out, errors, root = io.StringIO(), io.StringIO(), logging.getLogger()
    with contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch.object(sys, "argv", [name, *map(str, arguments)]))
        stack.enter_context(mock.patch.multiple(log, handlers=[], propagate=log.propagate))
        stack.enter_context(mock.patch.object(root, "handlers", []))
        stack.callback(log.setLevel, log.level)
        stack.enter_context(contextlib.redirect_stdout(out))
        stack.enter_context(contextlib.redirect_stderr(errors))
        try:
            runpy.run_module(f"launch.{name}", run_name="__main__", alter_sys=True)
        except SystemExit as stop:
            done = CompletedProcess(arguments, stop.code, out.getvalue(), errors.getvalue())
    assert not check or done.returncode == 0, done.stderr[-3000:]
    return done


def read_events(folder):
    """Each tag's value at each step, from TensorBoard's records: length, sum, event, sum."""
    from tensorboardX.proto.event_pb2 import Event

    found = defaultdict(dict)
    for path in sorted(folder.glob("events.out.tfevents.*")):
        with path.open("rb") as file:
            while header := file.read(12):
                event = Event.FromString(file.read(struct.unpack("<QI", header)[0] + 4)[:-4])
                for value in event.summary.value:
                    found[value.tag][event.step] = value.simple_value
    return found
