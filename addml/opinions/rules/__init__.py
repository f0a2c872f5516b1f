"""Find noun phrases by their parts of speech, and keep those that reviews judge."""
