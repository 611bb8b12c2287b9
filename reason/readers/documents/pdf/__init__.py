"""PDF: the words that a reader sees on each page, their order, and the tables that they are in."""
