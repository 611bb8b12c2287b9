"""`reason check`, `run`, `verify`, `eval` and `batch`."""
