"""Saved models of earlier formats, brought up to the current one.

A setting that an earlier format lacks is pinned to what that release did, so that a changed default
never changes an old model's answers.
"""

from typing import Any

FORMAT = 2

FORMAT_1_SETTINGS: dict[str, Any] = {
    "precision": "float32",
    "finder": "rules",
    "tagger": "shipped",
    "tagger_budget": 50_000,
    "adapter": "",
    "rare_window": 0,
    "batch_loss": "",
    "tree_cost": "readable",
}


def migrate(description: dict[str, Any]) -> dict[str, Any]:
    """The content of a `model.json` of any released format, as the current format has it."""
    if description["format"] == 1:
        config = description["config"] | FORMAT_1_SETTINGS
        lacking: dict[str, Any] = {"code": {}, "tagger": None, "adapter": None, "codebook": None}
        description = description | {"config": config} | lacking
    return description
