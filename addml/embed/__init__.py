"""Text to vectors: the Flax encoder, word-vector files and GloVe."""
