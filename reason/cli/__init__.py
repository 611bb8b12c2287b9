"""The command line: a thin surface over `reason.operations`, which each command imports only when it runs."""
