"""`reason hook`: running the gate when a coding agent is about to stop."""
