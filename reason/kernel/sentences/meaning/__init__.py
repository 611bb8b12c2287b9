"""What a check found: each value with its measure and its scope."""
