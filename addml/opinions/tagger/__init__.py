"""Find opinions, with or without a noun, by a tagger that was trained across domains."""
