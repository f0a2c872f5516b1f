"""Vectors from a metric that is trained on the input, over windows around a sample of mentions."""
