"""The command line, one module a command: flags in, one request out, one result printed.

Each command imports its feature only when it runs, so that it starts quickly.
"""
