"""The paper's recipe on GloVe vectors trained from each set's own sentences: no model download.

python -m launch.baselines --methods ADDML --variants configs/corpus_glove.py
"""

from dataclasses import replace

from addml import RECIPES

VARIANT = replace(RECIPES["paper"], word_vectors="corpus")
