"""Fuzzing: `python -m tests.fuzz TARGET [SECONDS]`. See its `--help`."""
