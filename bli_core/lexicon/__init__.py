"""Building a dictionary of a whole vocabulary, with no gold answers."""
