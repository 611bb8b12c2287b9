"""Sessions: work on one question over many turns, on the record."""
