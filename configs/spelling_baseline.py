"""An example of a new baseline: k-means on character n-grams.

python -m launch.baselines --methods AP --variants configs/spelling_baseline.py
"""

from sklearn.feature_extraction.text import TfidfVectorizer

from addml.research.baselines import cosine_kmeans
from addml.research.protocol import Clusterings, Trial


def spelling(trial: Trial) -> Clusterings:
    ngrams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4))
    return cosine_kmeans(ngrams.fit_transform(trial.data.mentions.phrases).toarray(), trial)


VARIANT = spelling
