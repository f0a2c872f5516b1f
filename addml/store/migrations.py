"""Saved models of earlier formats, brought up to the current one.

A setting that an earlier format lacks is pinned to what that release did, so that a changed default
never changes an old model's answers.
"""

from typing import Any

FORMAT = 2

FORMAT_1_SETTINGS: dict[str, Any] = {"batch_loss": "", "tree_cost": "readable"}


def migrate(description: dict[str, Any]) -> dict[str, Any]:
    """The content of a `model.json` of any released format, as the current format has it."""
    if description["format"] == 1:
        config = description["config"] | FORMAT_1_SETTINGS
        description = description | {"config": config, "code": {}}
    return description
