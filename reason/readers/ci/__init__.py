"""Readers of what CI tools write: test reports, coverage, findings, diffs and captures."""
