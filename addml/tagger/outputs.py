"""What the tagger says about each span, and about each sentence."""

OPINION, VERDICT, POLARITY, WISH = 0, 1, slice(2, 5), 5
"""A span's outputs: whether it is an opinion's phrase; whether that opinion is a bare verdict on
the thing reviewed; one for each of `SENTIMENTS`; and whether it asks for something."""
OUTPUTS = 6

URGENT_KINDS = ("safety", "conduct", "fraud", "legal", "distress")
"""Why someone should read a sentence today, however rare it is."""
