"""From bytes to evidence, one module a format. Number and date conventions are settled here."""
