"""The one place where a session meets the kernel."""
