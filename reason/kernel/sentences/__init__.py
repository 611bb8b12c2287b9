"""Holding a sentence to its check: `text` reads the one, `meaning` the other, and `rules` ties them together."""
