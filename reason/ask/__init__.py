"""`reason ask`: having a model write checks, for a question or for existing prose."""
