"""Child processes, HTTP requests, and read-only adapters that fetch bytes. Nothing here judges a claim."""
