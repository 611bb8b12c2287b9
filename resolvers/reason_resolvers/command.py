"""Run a resolver program: send a JSON request to its stdin, and read its stdout."""

import os
import shlex

from reason_contracts.activity import note_begun
from reason_contracts.config import Program
from reason_contracts.errors import ResolverError
from reason_resolvers import process

_INHERITED = ("PATH", "TMPDIR", "TMP", "TEMP", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "TZ")
_INHERITED_ON_WINDOWS = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT")


def bare_environment() -> dict[str, str]:
    """Return only the variables for PATH, temporary files and the locale, so that no credential is passed on."""
    return {name: os.environ[name] for name in (*_INHERITED, *_INHERITED_ON_WINDOWS) if name in os.environ}


def exchange(program: Program, request: bytes) -> bytes:
    """Run the program on `request` and return its stdout. Its stderr is dropped, since it could hold a secret."""
    note_begun("resolver call")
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
    kind, problem = {
        "exited": ("protocol", f"exited with {done.exit_code}; to see why, run it here with a request on stdin"),
        "missing_program": ("unavailable", "was not found; check the path"),
        "not_executable": ("permission_denied", "cannot be run; make it executable, with a #! line"),
        "not_started": ("transport", f"could not be started: {done.cause}"),
        "timed_out": ("timeout", f"ran past {program.timeout_ms:,} ms; raise timeout_ms"),
        "too_much_output": ("protocol", f"printed over {program.max_response_bytes:,} bytes; raise max_response_bytes"),
    }[done.outcome]
    raise ResolverError(kind, f"`{shlex.join([program.program, *program.args])[:200]}` {problem}")
