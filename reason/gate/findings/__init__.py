"""What the runs and the edits show about a change."""
