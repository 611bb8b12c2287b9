"""What models are told, and how their replies are read. There are no loops here, and nothing is decided."""
