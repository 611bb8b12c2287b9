"""Opening a file of evidence. A large CSV file is not held in memory, but hashed as its blocks go by."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from reason.evidence.disk import open_file, read_bytes
from reason.evidence.progress import observer
from reason.readers import registry
from reason.readers.compression import SUFFIXES
from reason.readers.file import MAX_FILE_BYTES, MAX_TABLE_BYTES, File, has_engine
from reason_contracts.errors import InputError

LEAST_BYTES_STREAMED = 2 * 2**20
_OPENING_BYTES = 2**20
_MAX_BINARY_TABLE_BYTES = 2 * 2**30


def opened(path: Path, label: str, reader: str | None) -> File:
    """`label` names it in errors, and `reader` is the one that was chosen for it, if any."""
    reader = reader or registry.reader_by_name(path.name)
    if reader == "csv" and not path.name.lower().endswith(SUFFIXES):
        with open_file(path, label) as file:
            size = os.fstat(file.fileno()).st_size
            if LEAST_BYTES_STREAMED <= size <= MAX_TABLE_BYTES and has_engine():
                opening = file.read(_OPENING_BYTES)
                return File(opening, label, streamed=_OnDisk(path, label, size, opening))
    data = read_bytes(path, label, limit_for(path, reader))
    logs = (Path(f"{path.resolve()}-{kind}") for kind in ("wal", "journal"))
    if data.startswith(b"SQLite format 3\0") and any(log.exists() and log.stat().st_size for log in logs):
        from reason.readers.tables.sqlite import snapshot

        data = snapshot(path, label)
    return File(data, label)


def limit_for(path: Path, reader: str | None) -> int:
    reader = reader or registry.reader_by_name(path.name)
    if reader == "csv" and has_engine() and not path.name.lower().endswith(SUFFIXES):
        return MAX_TABLE_BYTES
    return _MAX_BINARY_TABLE_BYTES if reader in ("parquet", "arrow", "sqlite") else MAX_FILE_BYTES


class _OnDisk:
    """Every pass over it must find the same bytes, so that the hash is that of what was checked."""

    def __init__(self, path: Path, label: str, size: int, opening: bytes) -> None:
        self._path, self._label, self.size, self._opening = path.absolute(), label, size, opening
        self._digest: str | None = None

    @property
    def digest(self) -> str:
        for _ in () if self._digest else self.blocks(_OPENING_BYTES):
            pass
        return self._digest or ""

    def blocks(self, size: int) -> Iterator[bytes]:
        from hashlib import sha256

        hashed, done, is_same = sha256(), 0, True
        with open_file(self._path, self._label) as file:
            while is_same and (block := file.read(_to_line_end(file, done, min(size, self.size + 1)))):
                is_same = block.startswith(self._opening[done : done + len(block)]) and done < self.size
                hashed.update(block)
                done += len(block)
                observer().progress(f"MiB of {self._label}", done // 2**20, self.size // 2**20)
                yield block
        if not is_same or done != self.size or self._digest not in (None, hashed.hexdigest()):
            raise InputError(f"{self._label}: it changed while it was being read; run this again")
        self._digest = hashed.hexdigest()


def _to_line_end(file: BinaryIO, start: int, size: int) -> int:
    """A block that ends with a line need not be cut and copied."""
    file.seek(start + size)
    rest = file.readline(_OPENING_BYTES)
    file.seek(start)
    return size + len(rest)
