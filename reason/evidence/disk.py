"""Reading and writing the files that a user names."""

import os
import stat
import sys
from pathlib import Path
from typing import Any, BinaryIO, TypeGuard

from reason.readers import json_text, registry
from reason.readers.file import MAX_FILE_BYTES, File, too_large
from reason_contracts.errors import InputError, nearest

STDIN = "-"

StrPath = str | os.PathLike[str]


def is_path(value: object) -> TypeGuard[StrPath]:
    return isinstance(value, str | os.PathLike)


def shown(path: StrPath) -> str:
    return "<stdin>" if path == STDIN else os.fspath(path)


def open_file(path: StrPath, label: str | None = None) -> BinaryIO:
    """Open a regular file, or standard input for "-". A pipe or a device could block, or never end."""
    if path == STDIN:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("<stdin>: nothing is piped in; pipe a file in, or give its path")
        return sys.stdin.buffer
    label = label or shown(path)
    try:
        mode = Path(path).stat().st_mode
        if not stat.S_ISREG(mode):
            kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device; use - to read standard input"
            raise InputError(f"{label}: this is no regular file, but {kind}")
        return Path(path).open("rb")
    except FileNotFoundError:
        folder = Path(path).parent
        match = nearest(Path(path).name, [p.name for p in folder.glob("*") if p.exists()][:500])
        raise InputError(f"{label}: no such file" + (f'; did you mean "{match}"?' if match else "")) from None
    except (OSError, ValueError) as error:
        raise InputError(f"{label}: {getattr(error, 'strerror', None) or 'this is no valid path'}") from None


def read_bytes(path: StrPath, label: str | None = None, limit: int = MAX_FILE_BYTES) -> bytes:
    with open_file(path, label) as file:
        size = 0 if path == STDIN else os.fstat(file.fileno()).st_size
        data = b"" if size > limit else file.read() if size else file.read(limit + 1)
    if max(size, len(data)) > limit:
        cause = (
            too_large(shown(path)) if limit == MAX_FILE_BYTES else f"it is larger than {limit // 2**30} GiB; split it"
        )
        raise InputError(f"{label or shown(path)}: {cause}")
    return data


def read_document(path: StrPath) -> Any:
    """An input, a candidate or other such document: JSON, unless its name says otherwise."""
    data = read_bytes(path)
    if reader := {".toml": "toml", ".yaml": "yaml", ".yml": "yaml"}.get(Path(path).suffix.lower()):
        return registry.read([File(data, shown(path))], [reader]).value
    return json_text.parse(data, shown(path))


def write_atomically(path: StrPath, data: bytes, *, mode: int | None = None) -> None:
    """Leave either the old file or the whole new one, whenever the process ends."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:50]}.{os.urandom(4).hex()}.tmp"
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)
            return
        try:
            with draft.open("xb") as file:
                if mode or target.exists():
                    draft.chmod(mode or stat.S_IMODE(target.stat().st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{shown(path)}: it cannot be written: {error.strerror}") from None
