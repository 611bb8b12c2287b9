"""`reason batch`."""
