"""Model clients: the table of providers, their request formats, and credentials."""
