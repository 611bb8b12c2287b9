"""Readers of documents, which checks can quote."""
