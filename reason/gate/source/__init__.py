"""Reading test code, without running it."""
