"""Finding the files that a name stands for, and reading them into one source."""

import glob
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from reason.evidence import formats
from reason.evidence.reading import File
from reason.kernel.namespace import Source
from reason.operations.disk import MAX_FILE_BYTES, STDIN, read_bytes, shown
from reason_contracts.failures import InputError
from reason_contracts.inputs import Evidence, FileRecord, FileSpec, ReaderOptions

MAX_FILES = 50_000


class Loaded(NamedTuple):
    """What one name offers, a record of each file behind it, and their bytes by hash."""

    source: Source
    records: tuple[Evidence, ...]
    contents: dict[str, bytes]
    paths: tuple[Path, ...] = ()


def default_name(path: str) -> str:
    """A file's stem in lower case, with other characters as `_`."""
    name = Path(path).name if Path(path).name not in ("", "..") else Path(path).resolve().name
    stem = Path(name.lstrip(".")).stem if path != STDIN else "stdin"
    return re.sub(r"\W", "_", stem.lower())


def load_files(name: str, spec: FileSpec, base: Path, root: Path) -> Loaded:
    """`spec.path` is relative to `base`. What is recorded is relative to `root`."""
    paths, merged = _expand(spec.path, base)
    options = ReaderOptions(*(getattr(spec, field.name) for field in attrs.fields(ReaderOptions)))
    files, size = [], 0
    for path, label in zip(paths, _labels(paths, root, base), strict=True):
        data = read_bytes(STDIN) if spec.path == STDIN else read_bytes(path, label if merged else spec.path)
        files.append(File(data, shown(STDIN) if spec.path == STDIN else label, options, str(root)))
        if (size := size + len(data)) > MAX_FILE_BYTES:
            raise InputError(f"{spec.path}: its files are larger than {MAX_FILE_BYTES // 2**20} MiB in all; narrow it")
    loaded = read_files(name, files, [spec.reader] * len(files), private=spec.private, merged=merged)
    return loaded._replace(paths=tuple(paths))


def read_files(
    name: str, files: Sequence[File], chosen: Sequence[str | None], *, private: bool, merged: bool
) -> Loaded:
    private = private or any(formats.holds_secrets(file.path) for file in files)
    try:
        readers = [formats.reader_for(file, reader) for file, reader in zip(files, chosen, strict=True)]
        private = private or "env" in readers
        reading = formats.read(files, readers, merged=merged)
    except InputError:
        if private:
            raise InputError(f"{files[0].path}: it cannot be read, and is private, so the cause is withheld") from None
        raise
    records, contents = [], {}
    for file, reader in zip(files, readers, strict=True):
        digest = hashlib.sha256(file.data).hexdigest()
        options = None if file.options == ReaderOptions() else file.options
        record = FileRecord(name, file.path, digest, len(file.data), reader, options, private or None, merged or None)
        records.append(Evidence(f"{name}:{file.path}" if merged else name, file.path, f"read as {reader}", file=record))
        contents[digest] = file.data
    label = files[0].path if len(files) == 1 else f"{files[0].path} and {len(files) - 1:,} more"
    ids = tuple(record.id for record in records)
    return Loaded(Source(reading.value, ids, label, private, reading.notes), tuple(records), contents)


def _expand(pattern: str, base: Path) -> tuple[list[Path], bool]:
    """The files that a path, glob or folder stands for, in sorted order, and whether it could be several."""
    path = base / pattern
    is_glob = bool(re.search(r"[*?[]", pattern)) and not os.path.lexists(path)
    if pattern == STDIN or not (is_glob or os.path.isdir(path)):  # noqa: PTH112 - it never raises
        return [path], False
    where, wanted = (base, pattern) if is_glob else (path, "**")
    found = []
    for match in glob.iglob(wanted, root_dir=where, recursive=True):  # noqa: PTH207 - it skips hidden files
        if not (where / match).is_dir():
            found.append(where / match)
        if len(found) > MAX_FILES:
            raise InputError(f"{pattern}: it holds more than {MAX_FILES:,} files; narrow it")
    if not found:
        raise InputError(f"{pattern}: no file matches; check the path")
    return sorted(set(found), key=Path.as_posix), True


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
