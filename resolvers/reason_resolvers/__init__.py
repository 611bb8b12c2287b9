"""The one child-process runner, and read-only adapters that fetch bytes. They decide nothing."""
