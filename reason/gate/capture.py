"""Running a command, and recording what it did as evidence."""

import hashlib
import os
import time
from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path

from reason.evidence.destinations import CAPTURE, Destination
from reason.evidence.disk import read_bytes
from reason.evidence.files import Found, expand
from reason.evidence.privacy import is_env_file
from reason.evidence.redaction import Redactor
from reason.evidence.worktree import Tree, saved_form, scan
from reason.gate.edits import Watch
from reason.readers.ci.capture import FIELDS
from reason.readers.file import MAX_FILE_BYTES
from reason.readers.registry import holds_secrets
from reason_contracts.activity import note_begun
from reason_contracts.capture import Capture, Stream, Taken, TakenFile
from reason_contracts.codec import to_json
from reason_contracts.errors import InputError
from reason_resolvers import process

MAX_PRINTED = 2**20
# Some file systems keep times only to two seconds.
_CLOCK_SLACK_NS = 2 * 10**9


def capture(
    command: Sequence[str], save_to: Path, take: Mapping[str, str], echo: tuple[process.Echo, process.Echo]
) -> Capture:
    """Run `command` in the current folder, and save the capture. `take` names the reports that it must write."""
    destination = _prepare(save_to, take)
    stamps = {path: _stamp(path) for pattern in take.values() for path in _matches(pattern).paths}
    watch = Watch(scan(Path()))
    started = time.time_ns()
    note_begun("command")
    done = process.run(command, env=os.environ, stdin=None, max_output=MAX_PRINTED, overflow="trim", echo=echo)
    if done.exit_code is None:
        raise InputError(f"{command[0]}: it cannot be run: {done.cause}; for shell syntax, use sh -c '...'")
    after = scan(Path())
    redactor = Redactor(os.environ, Path(), after.top)

    reports = {name: _take(pattern, stamps, started, after, redactor) for name, pattern in sorted(take.items())}
    files = watch.tested_files(after)
    for path in (save_to, *(path for pattern in take.values() for path in _matches(pattern).paths)):
        files.pop(after.path_of(path), None)
    tree = saved_form(files)
    record = Capture(
        schema_version="reason-capture-v1",
        command=tuple(redactor.text(argument) for argument in command),
        exit_code=done.exit_code if done.exit_code >= 0 else 128 - done.exit_code,
        stdout=_stream(done.stdout, redactor),
        stderr=_stream(done.stderr, redactor),
        reports=reports,
        fingerprint=f"sha256:{hashlib.sha256(to_json(tree, indent=0)).hexdigest()}",
        tree=tree,
    )
    destination.write(to_json(record))
    return record


def _prepare(save_to: Path, take: Mapping[str, str]) -> Destination:
    for name, pattern in take.items():
        if not name.isidentifier() or name in FIELDS:
            raise InputError(f"--take {name}: use a plain name, and none of {', '.join(FIELDS)}")
        if holds_secrets(pattern) or Path(pattern).resolve() == save_to.resolve():
            raise InputError(f"--take {name}: {pattern} is private, or the capture itself; take a report")
    try:
        save_to.parent.mkdir(parents=True, exist_ok=True)
        destination = Destination(save_to, CAPTURE)
        # If this run is killed, the last one must not pass for it.
        if save_to.is_file() and save_to.stat().st_size:
            save_to.resolve().unlink()
    except OSError as error:
        raise InputError(f"{save_to}: it cannot be written: {error.strerror}") from None
    return destination


def _matches(pattern: str) -> Found:
    try:
        found = expand(pattern, Path())
    except InputError as error:
        return Found([], unread=() if error.code == "no_match" else (str(error),))
    return found._replace(paths=[path for path in found.paths if path.is_file()])


def _stamp(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino


def _take(pattern: str, stamps: Mapping[Path, object], started: int, tree: Tree, redactor: Redactor) -> Taken:
    paths, merged, _, unread = _matches(pattern)
    named = tuple(TakenFile(tree.path_of(path)) for path in paths)
    if unread:
        return Taken(named, refused=f"{pattern} was not read whole: {unread[0]}")
    if not paths:
        return Taken(refused=f"{pattern} was not written by the command")
    for path in paths:
        if (stamp := _stamp(path)) == stamps.get(path) or stamp[0] < started - _CLOCK_SLACK_NS:
            return Taken(named, refused=f"{path} is older than the command")
        if is_env_file(path):
            return Taken(named, refused=f"{path} is private")
    if sum(path.stat().st_size for path in paths) > MAX_FILE_BYTES // 2:
        return Taken(named, refused=f"{pattern} is larger than {MAX_FILE_BYTES // 2**21} MiB")
    for path, file in zip(paths, named, strict=True):
        data = read_bytes(path)
        try:
            file.text = redactor.text(data.decode())
        except UnicodeDecodeError:
            file.base64 = b64encode(redactor.data(data)).decode()
    return Taken(named, merged)


def _stream(captured: process.Captured, redactor: Redactor) -> Stream:
    head, tail = (redactor.data(part).decode(errors="replace") for part in (captured.head, captured.tail))
    if captured.omitted:
        # A secret that the cut went through would not be recognised, so the broken lines go too.
        head, tail = head.rpartition("\n")[0], tail.partition("\n")[2]
    return Stream(head, captured.omitted, tail)
