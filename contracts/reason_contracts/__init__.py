"""The documents that `reason` reads and writes, and the ways it can fail."""

__version__ = "0.1.0"
