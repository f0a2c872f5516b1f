"""The paper's recipe, with the word vectors trained too.

python -m launch.baselines --methods ADDML --variants configs/fine_tuned.py
"""

from dataclasses import replace

from addml import RECIPES

VARIANT = replace(RECIPES["paper"], fine_tune=True)
