"""The paper's recipe, with attention that the phrase can change.

python -m launch.baselines --methods ADDML --variants configs/phrase_aware.py
"""

from dataclasses import replace

from addml import RECIPES

VARIANT = replace(RECIPES["paper"], composer="attention")
