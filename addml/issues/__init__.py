"""Opinions to issues: the few things that many reviews say are wrong, or right."""
