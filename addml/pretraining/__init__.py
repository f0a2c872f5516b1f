"""Training the shipped models: the tagger, and the adapter of the metric."""
