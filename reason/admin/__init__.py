"""Keys, models, `doctor`, and updating or removing this copy."""
