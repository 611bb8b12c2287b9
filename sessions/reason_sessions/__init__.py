"""The one record: append-only events in a hash chain, and evidence frozen by hash, in one SQLite file."""
