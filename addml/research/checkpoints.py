"""Training that can be killed and started again, through Orbax."""

import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import jax
from orbax.checkpoint import v1 as ocp

from addml.embed.features import Arrays
from addml.errors import InputError
from addml.metric.pairs import Pairs
from addml.metric.record import Metric
from addml.metric.training import State, initial_state, train
from addml.progress import log

_KEPT = 2


def train_in(workdir: Path, metric: Metric, arrays: Arrays, pairs: Pairs) -> Metric:
    """Train from the newest readable checkpoint, and log each stretch's loss to `metrics.jsonl`."""
    folder, config = workdir.resolve() / "checkpoints", metric.config
    folder.mkdir(parents=True, exist_ok=True)
    _check_same_run(workdir / "config.json", json.dumps(asdict(config), indent=1, default=_name))
    state = _restore(folder, initial_state(config, metric.params))
    logged = workdir / "metrics.jsonl"
    lines = logged.read_text("utf-8").splitlines(keepends=True) if logged.exists() else []
    whole = [
        line for line in lines if line.endswith("\n") and json.loads(line)["step"] <= state.step
    ]
    logged.write_text("".join(whole), "utf-8")
    for reached, losses in train(config, arrays, metric.views, state, pairs):
        state = jax.device_get(reached)
        with logged.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"step": int(state.step), "loss": float(losses.mean())}) + "\n")
        log.info("Step %d: loss %.4f", state.step, losses.mean())
        ocp.save(folder / f"{state.step:09}", {"leaves": jax.tree.leaves(state)})
        for old in _saved(folder)[_KEPT:]:
            shutil.rmtree(old)
    return replace(metric, params=state.params)


def _name(code: object) -> str:
    return getattr(code, "__qualname__", type(code).__qualname__)


def _check_same_run(path: Path, config: str) -> None:
    if path.exists() and path.read_text("utf-8") != config:
        raise InputError(f"{path} holds another config. Use the same flags, or a new --workdir.")
    draft = path.with_suffix(".draft")
    draft.write_text(config, "utf-8")
    draft.replace(path)


def _saved(folder: Path) -> list[Path]:
    """Newest first. Orbax gives a checkpoint its final name only once it is whole."""
    return sorted((path for path in folder.iterdir() if path.name.isdecimal()), reverse=True)


def _restore(folder: Path, fresh: State) -> State:
    leaves, structure = jax.tree.flatten(fresh)
    for path in _saved(folder):
        try:
            state = jax.tree.unflatten(structure, ocp.load(path, {"leaves": leaves})["leaves"])
        except Exception as error:  # damage surfaces from Orbax, TensorStore or json alike
            log.warning("%s cannot be read (%s), so it is set aside", path, type(error).__name__)
            shutil.rmtree(aside := path.with_name(f"{path.name}.damaged"), ignore_errors=True)
            path.rename(aside)
        else:
            log.info("Resuming from step %d", state.step)
            return jax.device_get(state)
    return fresh
