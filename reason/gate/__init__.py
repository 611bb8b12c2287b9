"""`reason gate`, `hook`, `init` and `capture`: judging a change to a repository."""
