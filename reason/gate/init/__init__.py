"""`reason init`: writing a gate that fits a project, without running any of its code."""
