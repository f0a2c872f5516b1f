"""One thin script for each experiment. Run them from a clone: `python -m launch.baselines`."""
