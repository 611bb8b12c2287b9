"""Searching the web, and fetching pages."""
