"""Readers of nested data: JSON, YAML, TOML, INI, `.env` and XML."""
