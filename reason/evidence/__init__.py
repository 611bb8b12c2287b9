"""The owner's side: finding, reading and outlining evidence, and keeping it private and fresh."""
