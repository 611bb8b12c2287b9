"""The folder that a job in a copy has first on its PYTHONPATH."""
