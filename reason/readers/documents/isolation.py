"""Parse a document in a child process, so that a parser that hangs, crashes or fills the memory does no harm."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reason.readers.documents.extracts import Extract
from reason.readers.file import File
from reason_contracts.errors import InputError, ReasonError
from reason_contracts.inputs import ReaderOptions

if TYPE_CHECKING:
    from reason.readers.documents.workers import Workers

MAX_SECONDS = 60
MAX_MEMORY = 2 * 2**30
MAX_OUTPUT = 256 * 2**20
_CHILD_SCRIPT = (
    "import sys; sys.path += sys.argv[1:]; from reason.readers.documents.isolation import child_main; child_main()"
)
_LOADER_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")

_shared: "ContextVar[Workers | None]" = ContextVar("workers", default=None)


@contextmanager
def shared_children() -> "Iterator[Workers]":
    """Inside this block, a child that has parsed one document is kept for the next."""
    from reason.readers.documents.workers import Workers

    if workers := _shared.get():
        yield workers
        return
    command = [sys.executable, "-IB" if sys.dont_write_bytecode else "-I", "-c", _CHILD_SCRIPT, *_import_paths()]
    env = {name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ}
    with closing(Workers(command, env)) as workers:
        token = _shared.set(workers)
        try:
            yield workers
        finally:
            _shared.reset(token)


def extract_in_child(module: str, file: File, **options: bool) -> Extract:
    """Run `extract(file, **options)` of the named module in a child process, with limits on time and memory."""
    from reason.readers.documents.workers import CrashError, TooMuchOutputError, TooSlowError

    header = json.dumps([module, options, file.path, file.options.encoding, len(file.data), MAX_MEMORY])
    try:
        with shared_children() as workers:
            reply = _reply(workers, b"%b\n%b" % (header.encode(), file.data))
    except TooSlowError:
        cause = f"reading it takes over {MAX_SECONDS} s; split it, or save it as text"
        raise file.refusal(cause, code="too_slow") from None
    except TooMuchOutputError:
        raise file.refusal(f"its text is larger than {MAX_OUTPUT // 2**20} MiB; split it", code="too_large") from None
    except CrashError:
        cause = f"its parser crashed: it is damaged, or needs over {MAX_MEMORY // 2**20:,} MiB of memory"
        raise file.refusal(cause) from None
    except (OSError, ValueError) as error:
        raise ReasonError(f"{file.path}: its reader cannot be started: {error}") from None
    if isinstance(reply, dict):
        raise InputError(reply["message"], reply["code"])
    return Extract(*reply)


def _reply(workers: "Workers", request: bytes, *, fresh: bool = False) -> Any:
    """Only a new child's crash or lack of memory counts, since an earlier document may be what caused it."""
    from reason.readers.documents.workers import CrashError, exchange

    child, is_used = workers.take(fresh=fresh)
    reply, is_sound = None, False
    try:
        reply = json.loads(exchange(child, request, MAX_SECONDS, MAX_OUTPUT))
        is_sound = not (isinstance(reply, dict) and reply["code"] == "too_large")
    except CrashError:
        if not is_used:
            raise
    finally:
        workers.give_back(child, reusable=is_sound)
    return _reply(workers, request, fresh=True) if is_used and not is_sound else reply


def _import_paths() -> list[str]:
    """Return the child's import paths: this process's, without the current folder, which may hold untrusted code."""
    paths = [path for path in sys.path if Path(path).is_absolute() and Path(path).resolve() != Path.cwd()]
    return [*paths, str(Path(__file__).parents[3])]


def child_main() -> None:
    """Read each request and its file from stdin, and write the extract or the error to stdout as a line of JSON."""
    while header := sys.stdin.buffer.readline():
        module, options, path, encoding, size, memory = json.loads(header)
        extract = import_module(module).extract
        file = File(sys.stdin.buffer.read(size), path, ReaderOptions(encoding=encoding))
        _set_limits(memory)
        try:
            try:
                reply = json.dumps(extract(file, **options))
            except MemoryError:
                cause = f"reading it takes over {memory // 2**20:,} MiB of memory; split it"
                raise file.refusal(cause, code="too_large") from None
        except InputError as error:
            reply = json.dumps({"message": str(error), "code": error.code})
        print(reply, flush=True)


def _set_limits(memory: int) -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_CORE: 0}
        for kind, limit in limits.items():
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (limit, limit))
