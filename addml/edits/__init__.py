"""Corrections: their table, what they do to topics, and the language model that writes them."""
