"""Turning an agent's closing message into claims, without a model."""
