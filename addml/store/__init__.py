"""What stays on disk: the saved model, the output folder and the cache."""
