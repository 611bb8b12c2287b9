"""Readers of tables, and the conventions that they share."""
