"""Vectors to named groups and their tree, with a person's corrections."""
