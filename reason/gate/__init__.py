"""`reason init` and `reason capture`: gating a change to a repository."""
