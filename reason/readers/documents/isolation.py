"""Parse a document in a child process, so that a parser that hangs, crashes or fills the memory does no harm."""

import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from reason.readers.documents.extracts import Extract
from reason.readers.file import File
from reason_contracts.errors import InputError, ReasonError
from reason_contracts.inputs import ReaderOptions

MAX_SECONDS = 60
MAX_MEMORY = 2 * 2**30
MAX_OUTPUT = 256 * 2**20
_CHILD_SCRIPT = (
    "import sys; sys.path += sys.argv[1:]; from reason.readers.documents.isolation import child_main; child_main()"
)
_LOADER_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


def extract_in_child(module: str, file: File) -> Extract:
    """Run `extract(file)` of the named module in a child process, with limits on time and memory."""
    from reason_resolvers.process import run

    request = json.dumps([module, file.path, file.options.encoding, MAX_MEMORY])
    done = run(
        [sys.executable, "-IB" if sys.dont_write_bytecode else "-I", "-c", _CHILD_SCRIPT, *_import_paths()],
        env={name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ},
        stdin=b"%b\n%b" % (request.encode(), file.data),
        timeout=MAX_SECONDS,
        max_output=MAX_OUTPUT,
    )
    if done.outcome == "timed_out":
        raise file.refusal(f"reading it takes over {MAX_SECONDS} s; split it, or save it as text", code="too_slow")
    if done.outcome == "too_much_output":
        raise file.refusal(f"its text is larger than {MAX_OUTPUT // 2**20} MiB; split it", code="too_large")
    if done.outcome != "exited":
        raise ReasonError(f"{file.path}: its reader cannot be started: {done.cause}")
    if done.exit_code:
        raise file.refusal(f"its parser crashed: it is damaged, or needs over {MAX_MEMORY // 2**20:,} MiB of memory")
    reply = json.loads(done.stdout.head)
    if isinstance(reply, dict):
        raise InputError(reply["message"], reply["code"])
    return Extract(*reply)


def _import_paths() -> list[str]:
    """Return the child's import paths: this process's, without the current folder, which may hold untrusted code."""
    paths = [path for path in sys.path if Path(path).is_absolute() and Path(path).resolve() != Path.cwd()]
    return [*paths, str(Path(__file__).parents[3])]


def child_main() -> None:
    """Read a request and a file from stdin, and write the extract or the error to stdout as JSON."""
    module, path, encoding, memory = json.loads(sys.stdin.buffer.readline())
    extract = import_module(module).extract
    file = File(sys.stdin.buffer.read(), path, ReaderOptions(encoding=encoding))
    _set_limits(memory)
    try:
        try:
            reply = json.dumps(extract(file))
        except MemoryError:
            cause = f"reading it takes over {memory // 2**20:,} MiB of memory; split it"
            raise file.refusal(cause, code="too_large") from None
    except InputError as error:
        reply = json.dumps({"message": str(error), "code": error.code})
    sys.stdout.write(reply)


def _set_limits(memory: int) -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_CORE: 0}
        for kind, limit in limits.items():
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (limit, limit))
