"""`reason think`."""
