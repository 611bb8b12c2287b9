"""The `reason` command."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress


def _fill_closed_streams() -> None:
    """Otherwise the next file to be opened would take a closed stream's descriptor, and be written to in its place."""
    for descriptor, (name, mode) in enumerate((("stdin", "r"), ("stdout", "w"), ("stderr", "w"))):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115 - it stays open to the end
            os.set_inheritable(descriptor, True)


def _write_utf8() -> None:
    """Windows gives redirected output a code page, which lacks most characters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main() -> None:
    _fill_closed_streams()
    if sys.platform == "win32":
        _write_utf8()
    # A run builds much that lives to its end. Searching that for cycles, and freeing it piece by
    # piece on the way out, would each take longer than the checks do.
    gc.set_threshold(2_000_000, 5, 5)
    from reason.cli.app import run

    code = run(sys.argv[1:])
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):
            stream.flush()
    os._exit(code)


if __name__ == "__main__":
    main()
