"""Readers turn a file's bytes into values. Each format has one module."""
