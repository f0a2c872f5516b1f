"""Baselines, scores and the papers' protocols. The product never imports this package."""
