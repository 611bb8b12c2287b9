"""Which files are private. Privacy belongs to a file, under whatever name, link or folder it is reached."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reason.evidence.disk import StrPath, read_bytes
from reason.readers.registry import holds_secrets
from reason_contracts.errors import InputError

# Many files are empty, and there is nothing in one to keep from anybody.
_EMPTY_DIGEST = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
_MOST_LINKS = 40


class PrivateFiles(NamedTuple):
    """A file is one of these by its real path, by its inode, or by the SHA-256 of its bytes."""

    identities: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.identities)

    def adding(self, paths: Iterable[StrPath] = (), digests: Iterable[str | None] = ()) -> "PrivateFiles":
        added = {*(identity for path in paths for identity in _identities(path)), *filter(None, digests)}
        return PrivateFiles(self.identities | added - {_EMPTY_DIGEST})

    def adding_unread(self, paths: Iterable[Path]) -> "PrivateFiles":
        """For files that this command was not given. They are hashed, so that a copy of one is known too."""
        from hashlib import sha256

        paths, digests = list(paths), []
        for path in paths:
            with suppress(InputError):
                digests.append(sha256(read_bytes(path)).hexdigest())
        return self.adding(paths, digests)

    def holds(self, path: StrPath | None, digest: str | None = None) -> bool:
        if digest in self.identities:
            return True
        return bool(self.identities and path) and not self.identities.isdisjoint(_identities(path or ""))


NONE_PRIVATE = PrivateFiles()


def _identities(path: StrPath) -> Iterator[str]:
    with suppress(OSError, ValueError):
        yield os.path.realpath(path)
        status = Path(path).stat()
        # A link or a move keeps both of these. The number alone passes to another file once this one is deleted.
        if status.st_ino:
            yield f"inode {status.st_ino} written at {status.st_mtime_ns}"


def is_env_file(path: StrPath) -> bool:
    """Whether it or a link on the way is named as `.env` files are, or it has the bytes of the `.env` beside it."""
    with suppress(OSError, ValueError, InputError):
        step = Path(path)
        for _ in range(_MOST_LINKS):
            if holds_secrets(step.name):
                return True
            if not step.is_symlink():
                break
            step = step.parent / step.readlink()
        env = step.with_name(".env")
        if env.stat().st_size == step.stat().st_size > 0:
            return read_bytes(env) == read_bytes(step)
    return False
