"""A training's loss and validation scores, as events for TensorBoard."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from absl import flags

from addml.errors import InputError
from addml.metric.state import STEPS_AT_ONCE
from addml.progress import log
from launch.harness import FLAGS

flags.DEFINE_integer("validate_every", STEPS_AT_ONCE, "Steps between validations.", lower_bound=1)


def monitor(
    workdir: Path, steps: int, validate: Callable[[Any], Mapping[str, float]]
) -> Callable[[Any, np.ndarray], None]:
    """An `on_round` for a training of so many steps. The last round is always validated."""
    try:
        from tensorboardX import SummaryWriter
    except ImportError as error:
        raise InputError('Training logs need tensorboardX: pip install ".[research]"') from error

    def on_round(trained: Any, losses: np.ndarray) -> None:
        step = len(losses)
        before = (step - 1) // STEPS_AT_ONCE * STEPS_AT_ONCE
        values = {"loss": float(losses[before:].mean())}
        if step == steps or step // FLAGS.validate_every > before // FLAGS.validate_every:
            for name, score in validate(trained).items():
                values[f"validation/{name}"] = score
                log.info("Step %d: %s %.3f", step, name, score)
        # Only a writer that is closed has written all, and the run may be killed at any time.
        with SummaryWriter(str(workdir / "events"), filename_suffix=f".{step:09}") as writer:
            for name, value in values.items():
                writer.add_scalar(name, value, step)

    return on_round
