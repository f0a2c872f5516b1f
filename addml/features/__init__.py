"""Mentions to the arrays that the metric's network reads."""
