"""`reason inquire`."""
