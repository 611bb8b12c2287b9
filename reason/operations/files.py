"""Finding the files that a name stands for, and reading them into one source."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import attrs

from reason.evidence import formats
from reason.evidence.reading import File, Reading
from reason.kernel.namespace import Source
from reason.operations.disk import MAX_FILE_BYTES, STDIN, read_bytes, shown
from reason.operations.walking import WILDCARD, Walk
from reason_contracts.failures import InputError
from reason_contracts.inputs import Evidence, FileRecord, FileSpec, ReaderOptions

MAX_FILES = 50_000

Found = tuple[list[Path], bool, tuple[str, ...]]
Watcher = Callable[[str, int, int], None]
_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda label, done, total: None)


class Loaded(NamedTuple):
    """What one name offers, a record of each file behind it, and their bytes by hash.

    `wanted` is what was asked for, and the folder that it is relative to.
    """

    source: Source
    records: tuple[Evidence, ...]
    contents: dict[str, bytes]
    root: Path
    paths: tuple[Path, ...] = ()
    wanted: tuple[FileSpec, Path] | None = None


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Tell `watcher` what is being read, and how many of how many files are done."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def default_name(path: str) -> str:
    """A file's stem in lower case, with other characters as `_`."""
    name = Path(path).name if Path(path).name not in ("", "..") else Path(path).resolve().name
    stem = Path(name.lstrip(".")).stem if path != STDIN else "stdin"
    return re.sub(r"\W", "_", stem.lower())


def load_files(name: str, spec: FileSpec, base: Path, root: Path) -> Loaded:
    """`spec.path` is relative to `base`. What is recorded is relative to `root`."""
    _watcher.get()(f"reading {shown(spec.path)}", 0, 0)
    return load_found(name, spec, base, root, expand(spec.path, base))


def load_found(name: str, spec: FileSpec, base: Path, root: Path, found: Found) -> Loaded:
    paths, merged, notes = found
    options = ReaderOptions(*(getattr(spec, field.name) for field in attrs.fields(ReaderOptions)))
    files, size = [], 0
    for path, label in zip(paths, _labels(paths, root, base), strict=True):
        data = read_bytes(STDIN) if spec.path == STDIN else read_bytes(path, label if merged else spec.path)
        files.append(File(data, shown(STDIN) if spec.path == STDIN else label, options, str(root)))
        if (size := size + len(data)) > MAX_FILE_BYTES:
            raise InputError(f"{spec.path}: its files are larger than {MAX_FILE_BYTES // 2**20} MiB in all; narrow it")
    loaded = read_files(name, files, [spec.reader] * len(files), private=spec.private, merged=merged)
    source = loaded.source._replace(notes=notes + loaded.source.notes)
    return loaded._replace(source=source, paths=tuple(paths), wanted=(spec, base))


def read_files(
    name: str, files: Sequence[File], chosen: Sequence[str | None], *, private: bool, merged: bool
) -> Loaded:
    private = private or any(formats.holds_secrets(file.path) for file in files)
    readers = []
    try:
        for file, reader in zip(files, chosen, strict=True):
            with _offering_a_glob(file, files if merged else ()):
                readers.append(formats.reader_for(file, reader))
        private = private or "env" in readers
        if merged and any(reader in formats.DOCUMENTS for reader in readers):
            readers = [c or (r if r in formats.DOCUMENTS else "text") for c, r in zip(chosen, readers, strict=True)]
            reading = _read_folder(files, readers)
        else:
            reading = formats.read(files, readers, merged=merged)
    except InputError:
        # Only the .env reader is known to quote nothing.
        if private and readers != ["env"]:
            raise InputError(f"{files[0].path}: it cannot be read, and is private, so the cause is withheld") from None
        raise
    from hashlib import sha256

    records, contents = [], {}
    for file, reader in zip(files, readers, strict=True):
        digest = sha256(file.data).hexdigest()
        options = None if file.options == ReaderOptions() else file.options
        record = FileRecord(name, file.path, digest, len(file.data), reader, options, private or None, merged or None)
        records.append(Evidence(f"{name}:{file.path}" if merged else name, file.path, f"read as {reader}", file=record))
        contents[digest] = file.data
    if merged and (secret := next((file.path for file in files if formats.holds_secrets(file.path)), None)):
        reading = Reading(reading.value, (f"{secret} makes all of it private; leave it out with a glob",))
    elif private:
        reading = Reading(reading.value)
    label = files[0].path if len(files) == 1 else f"{files[0].path} and {len(files) - 1:,} more"
    ids = tuple(sorted(record.id for record in records))
    source = Source(reading.value, ids, label, private, reading.notes, size=sum(len(file.data) for file in files))
    return Loaded(source, tuple(records), contents, Path(files[0].root))


def _read_folder(files: Sequence[File], readers: Sequence[str]) -> Reading:
    from reason.evidence.merging import merge

    readings: list[Reading] = []
    for file, reader in zip(files, readers, strict=True):
        _watcher.get()(f"reading {file.path}", len(readings), len(files))
        with _offering_a_glob(file, files if reader == "text" else ()):
            readings.append(formats.read([file], [reader]))
    return merge(files, readings)


@contextmanager
def _offering_a_glob(file: File, among: Sequence[File]) -> Iterator[None]:
    """Add to the refusal of one file among several a glob that leaves it out."""
    try:
        yield
    except InputError as error:
        if not among:
            raise
        suffixes = Counter(Path(other.path).suffix for other in among if b"\0" not in other.data[:1024])
        suffix = next((s for s, _ in suffixes.most_common() if s not in ("", Path(file.path).suffix)), ".txt")
        folder = Path(os.path.commonpath([Path(other.path).parent for other in among]))
        glob = (folder / "**" / f"*{suffix}").as_posix()
        raise InputError(f"{error}; or leave it out with a glob such as '{glob}'", error.code) from None


def expand(pattern: str, base: Path) -> Found:
    """The files of a path, glob or folder in sorted order, whether it could be several, and what was passed over."""
    path = base / pattern
    is_glob = bool(WILDCARD.search(pattern)) and not os.path.lexists(path)
    if pattern == STDIN or not (is_glob or os.path.isdir(path)):  # noqa: PTH112 - it never raises
        return [path], False, ()
    walk = Walk(base if is_glob else path)
    found = list(islice(walk.files(Path(pattern).parts if is_glob else ["**"]), MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise InputError(f"{pattern}: it holds more than {MAX_FILES:,} files; narrow it")
    if not found:
        raise InputError("; ".join((f"{pattern}: no file matches", "check the path", *walk.notes())))
    return sorted(found, key=Path.as_posix), True, walk.notes()


def _labels(paths: list[Path], root: Path, base: Path) -> list[str]:
    """Paths from the root. Files outside it go by their own folder, so that no machine's layout is recorded."""
    plain = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 - a link keeps its own name
    real = [path.parent.resolve() / path.name for path in plain]
    for start in (root, base):
        for candidates, folder in ((plain, start.absolute()), (real, start.resolve())):
            if all(path.is_relative_to(folder) for path in candidates):
                return [path.relative_to(folder).as_posix() for path in candidates]
    common = os.path.commonpath([path.parent for path in plain])
    return [path.relative_to(common).as_posix() for path in plain]
