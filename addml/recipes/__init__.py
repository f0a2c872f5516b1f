"""The ways from reviews to opinions and their vectors: the tagger's own, and the others."""
