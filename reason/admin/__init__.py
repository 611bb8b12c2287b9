"""Manage keys and models, run `doctor`, and update or uninstall `reason`."""
