"""Saved models of earlier formats, brought up to the current one.

A setting that an earlier format lacks is pinned to what that release did, so that a changed default
never changes an old model's answers.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from addml.arrays import Nested
from addml.topics.coder import Coder

FORMAT = 3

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
FORMAT_2_SETTINGS: dict[str, Any] = {"vectors": "windows"}

_FORMAT_2_LEAST_FIT, _FORMAT_2_LEAST_CODED_FIT = 0.33, 0.45


def migrate(description: dict[str, Any], arrays: Nested) -> tuple[dict[str, Any], Nested]:
    """The content of a model of any released format, as the current format has it."""
    if description["format"] == 1:
        config = description["config"] | FORMAT_1_SETTINGS
        lacking: dict[str, Any] = {"code": {}, "tagger": None, "adapter": None, "codebook": None}
        description = description | {"config": config} | lacking
    if description["format"] <= 2:
        # Its budget was where a matcher took over, and left no review out.
        config = description["config"] | FORMAT_2_SETTINGS | {"tagger_budget": 0}
        coder = dict(vars(_phrase_coder(description, arrays)))
        arrays = arrays | {
            "coder": {name: coder.pop(name) for name in ("exemplars", "centre", "subjects")}
        }
        description = description | {"config": config, "coder": coder, "issues": {}, "answered": {}}
        description["own_edits"] = description["edits"]
        description["given_codebook"] = _given_codebook(description["codebook"])
    return description, arrays


def _given_codebook(codebook: dict[str, Any] | None) -> dict[str, Any] | None:
    """Format 2 has it only as edits left it, where merged topics share a name."""
    return codebook and codebook | {"topics": list(dict.fromkeys(codebook["topics"]))}


def _phrase_coder(description: dict[str, Any], arrays: Nested) -> Coder:
    """Up to format 2, a phrase had one group wherever it stood. So every known one is pinned."""
    taxonomy, codebook = description["taxonomy"], description["codebook"]
    group_of = taxonomy["group_of"]
    if codebook:
        topics, centre = arrays["codebook"]["vectors"], arrays["codebook"]["centre"]
        coder = Coder(
            {}, None, codebook["topics"], topics, centre, True, 1, _FORMAT_2_LEAST_CODED_FIT
        )
    else:
        vectors, pretrained = arrays["vectors"], bool(description["adapter"])
        groups = [group_of[phrase] for phrase in description["anchors"]]
        groups = [
            None if pretrained and group == taxonomy.get("other") else group for group in groups
        ]
        centre = np.zeros(vectors.shape[1], np.float32)
        coder = Coder.of_phrases(groups, vectors, centre, _FORMAT_2_LEAST_FIT if pretrained else -1)
    root = next(name for name, parent in taxonomy["parents"].items() if not parent)
    has_verdicts = description["tagger"] and not description["listed"] and root in group_of.values()
    return replace(
        coder, pinned=description["edits"]["groups"] | group_of, root=root if has_verdicts else None
    )
