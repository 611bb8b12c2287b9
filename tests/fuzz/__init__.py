"""Coverage-guided fuzzing: `python -m tests.fuzz checks|readers|tables [SECONDS]`, with atheris installed."""
