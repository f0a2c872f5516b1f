"""Training that can be killed and started again, through Orbax's checkpoint manager.

A workdir holds `config.json`, the run's settings; `metrics.jsonl`, the mean loss of each stretch of
steps; and the two newest checkpoints. Each has the state under its own names, the loss of every
step so far, and fingerprints of the data.
"""

import contextlib
import json
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import jax
import numpy as np
from orbax.checkpoint import v1 as ocp

from addml.arrays import digest
from addml.errors import InputError
from addml.metric.fingerprints import Fingerprint, fingerprint
from addml.metric.state import STEPS_AT_ONCE, Batch, Params, State
from addml.progress import log

SETTINGS_FILE = "config.json"
_KEPT = 2
_DIGITS = 9


class Checkpoints:
    """One run's checkpoints. Call `resume` first, then `save` after each stretch of steps."""

    def __init__(self, workdir: Path, manager: ocp.training.Checkpointer, seed: int) -> None:
        self._workdir, self._manager = workdir, manager
        self._batches = digest([int(seed)])  # a running hash of all that the steps have drawn
        self._data = Fingerprint("", [])

    def resume(
        self,
        loss: Callable[[Params, Batch, jax.Array], jax.Array],
        fresh: State[Params],
        stretches: Iterator[Batch],
    ) -> tuple[State[Params], np.ndarray, Iterator[Batch]]:
        """The newest readable state, the losses up to it, and the stretches that are left."""
        first = next(stretches, None)
        if first is not None:
            batch = jax.tree.map(lambda leaf: leaf[0], first)
            self._data = fingerprint(_constants(loss, fresh.params, batch), fresh)
            stretches = chain([first], stretches)
        # The manager's own list fails on a damaged checkpoint, which must only be passed over.
        for path in sorted(self._manager.directory.glob("[0-9]" * _DIGITS), reverse=True):
            step = int(path.name)
            try:
                stored = ocp.metadata(path).custom_metadata
                self._check_data(stored)
                load = self._load if stored else self._load_format_1
                state, history = load(step, fresh)
            except InputError:
                raise
            except Exception as error:  # damage surfaces from Orbax, TensorStore or json alike
                self._set_aside(step, error)
                continue
            self._skip(stretches, step, stored)
            log.info("Resuming from step %d", step)
            return state, history, stretches
        return fresh, np.zeros(0, np.float32), stretches

    def save(self, state: State[Params], history: np.ndarray, stretch: object) -> None:
        """Store the state that this stretch of batches led to."""
        self._take_in(stretch)
        lines = []
        for start in range(0, len(history), STEPS_AT_ONCE):
            losses = history[start : start + STEPS_AT_ONCE]
            lines.append({"step": start + len(losses), "loss": float(losses.mean())})
        log.info("Step %d: loss %.4f", *lines[-1].values())
        _write(self._workdir / "metrics.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
        self._manager.save(
            len(history),
            jax.device_get(state._asdict()) | {"losses": history},
            custom_metadata={"data": asdict(self._data), "batches": self._batches},
        )

    def _take_in(self, stretch: object) -> None:
        self._batches = digest([self._batches, *jax.tree.leaves(stretch)])

    def _skip(self, stretches: Iterator[Batch], step: int, stored: Any) -> None:
        """Pass over the batches that a checkpoint has been trained on, which must be the same."""
        for _ in range(0, step, STEPS_AT_ONCE):
            self._take_in(next(stretches, None))
        if stored and stored["batches"] != self._batches:
            raise self._refusal("other batches or another seed")

    def _check_data(self, stored: Any) -> None:
        if stored and not Fingerprint(**stored["data"]).matches(self._data):
            raise self._refusal("other data or parameters of another shape")

    def _refusal(self, difference: str) -> InputError:
        return InputError(
            f"The checkpoints in {self._workdir} were trained with {difference}. "
            "Use the same data and flags, or a new workdir."
        )

    def _load(self, step: int, fresh: State[Params]) -> tuple[State[Params], np.ndarray]:
        expected = jax.tree.map(np.asarray, fresh._asdict())
        loaded = self._manager.load(step, expected | {"losses": np.zeros(step, np.float32)})
        history = loaded.pop("losses")
        return State(**loaded), history

    def _load_format_1(self, step: int, fresh: State[Params]) -> tuple[State[Params], np.ndarray]:
        """Format 1 has a list of unnamed leaves, no fingerprints, and each stretch's mean loss."""
        leaves, structure = jax.tree.flatten(fresh)
        loaded = self._manager.load(step)["leaves"]
        if list(map(np.shape, loaded)) != list(map(np.shape, leaves)):
            raise self._refusal("parameters of another shape")
        history = np.full(step, np.nan, np.float32)
        with contextlib.suppress(OSError, ValueError):  # a kill may have cut the last line short
            for line in (self._workdir / "metrics.jsonl").read_text("utf-8").splitlines():
                logged = json.loads(line)
                start = (logged["step"] - 1) // STEPS_AT_ONCE * STEPS_AT_ONCE
                history[start : logged["step"]] = logged["loss"]
        return jax.tree.unflatten(structure, loaded), history

    def _set_aside(self, step: int, error: Exception) -> None:
        path = self._workdir / "checkpoints" / f"{step:0{_DIGITS}}"
        log.warning("%s cannot be read (%s), so it is set aside", path, type(error).__name__)
        aside = self._workdir / f"damaged-{path.name}"
        shutil.rmtree(aside, ignore_errors=True)
        path.rename(aside)
        self._manager.reload()


@contextlib.contextmanager
def open_checkpoints(
    workdir: Path, settings: Mapping[str, object], seed: int
) -> Iterator[Checkpoints]:
    """The checkpoints in a folder, which must be new or have been used with these settings."""
    workdir.mkdir(parents=True, exist_ok=True)
    path, text = workdir / SETTINGS_FILE, json.dumps(settings, indent=1)
    if not path.exists():
        _write(path, text)
    # A run that an earlier release began knows fewer settings.
    if not json.loads(path.read_bytes()).items() <= json.loads(text).items():
        raise InputError(f"{path} holds another config. Use the same flags, or a new workdir.")
    manager = ocp.training.Checkpointer(
        workdir.resolve() / "checkpoints",
        preservation_policy=ocp.training.preservation_policies.LatestN(_KEPT),
        step_name_format=ocp.path.step.standard_name_format(step_format_fixed_length=_DIGITS),
        cleanup_tmp_directories=True,
    )
    with manager:
        yield Checkpoints(workdir, manager, seed)


def _constants(
    loss: Callable[[Params, Batch, jax.Array], jax.Array], params: Params, batch: Batch
) -> list[object]:
    """The arrays that a loss is bound to, and those that it closes over."""
    traced = jax.make_jaxpr(lambda f, *inputs: f(*inputs))(loss, params, batch, jax.random.key(0))
    return [*jax.tree.leaves(loss), *traced.consts]


def _write(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(text, "utf-8")
    draft.replace(path)
