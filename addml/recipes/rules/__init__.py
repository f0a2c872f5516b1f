"""Opinions from rules, a lexicon and a linear model of sentiment."""
