"""From a file's bytes to values, one module a format."""
