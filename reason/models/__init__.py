"""Talking to models: the table of providers, their wire formats, and credentials."""
