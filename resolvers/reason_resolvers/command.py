"""Asking a program: one JSON object in, and bytes out."""

import os
import shlex

from reason_contracts.config import Program
from reason_contracts.errors import ResolverError
from reason_resolvers import process

_KEPT = ("PATH", "TMPDIR", "TMP", "TEMP", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "TZ")
_KEPT_ON_WINDOWS = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT")


def bare_environment() -> dict[str, str]:
    """Enough to find programs and speak the user's language. No credential is in it."""
    return {name: os.environ[name] for name in (*_KEPT, *_KEPT_ON_WINDOWS) if name in os.environ}


def exchange(program: Program, request: bytes) -> bytes:
    """What the program prints. Its stderr is dropped, since it could hold a secret."""
    done = process.run(
        [program.program, *program.args],
        env=bare_environment(),
        stdin=request,
        timeout=program.timeout_ms / 1000,
        max_output=program.max_response_bytes,
        keep_stderr=False,
    )
    if done.exit_code == 0:
        return done.stdout.head
    kind, what = {
        "exited": ("protocol", f"exited with {done.exit_code}; to see why, run it here with a request on stdin"),
        "missing_program": ("unavailable", "was not found; check the path"),
        "not_executable": ("permission_denied", "cannot be run; make it executable, with a #! line"),
        "not_started": ("transport", f"could not be started: {done.cause}"),
        "timed_out": ("timeout", f"ran past {program.timeout_ms:,} ms; raise timeout_ms"),
        "too_much_output": ("protocol", f"printed over {program.max_response_bytes:,} bytes; raise max_response_bytes"),
    }[done.outcome]
    raise ResolverError(kind, f"`{shlex.join([program.program, *program.args])[:200]}` {what}")
