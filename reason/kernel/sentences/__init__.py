"""Sentences: splitting prose into them, and holding each to its check."""
