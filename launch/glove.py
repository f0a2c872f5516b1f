"""Train GloVe on review files, as §3.2 of the grouping paper does, for `--word_vectors FILE`.

python -m launch.glove --reviews a.csv,b.xlsx --workdir work/glove
"""

from pathlib import Path

from absl import flags

from addml.config import RECIPES
from addml.corpus.reviews import read_sentences
from addml.encoder.vector_files import write_vectors
from addml.encoder.words import word_vectors
from launch import harness
from launch.harness import FLAGS

flags.DEFINE_list("reviews", None, "Files in any format that addml reads.", required=True)


def main() -> None:
    sentences = read_sentences([Path(name) for name in FLAGS.reviews])
    config = harness.adjust(RECIPES["paper"])
    vectors = word_vectors(
        "corpus", sentences[: 500 if FLAGS.quick else None], width=config.word_dim, seed=config.seed
    )
    write_vectors(path := harness.workdir() / "vectors.txt", vectors.words, vectors.table)
    print(f"{len(vectors.words):,} words in {path}")


if __name__ == "__main__":
    harness.run(main)
