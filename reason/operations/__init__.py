"""One function a use case. This is the only place that wires the parts together."""
