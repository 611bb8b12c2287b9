"""Which files are private. Privacy belongs to a file, under whatever name, link or folder it is reached."""

import os
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reason.evidence.disk import StrPath
from reason.readers.registry import holds_secrets

# Many files are empty, and there is nothing in one to keep from anybody.
_EMPTY_DIGEST = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
_MOST_LINKS = 40


class PrivateFiles(NamedTuple):
    """A file is one of these by its real path, by its inode, or by the SHA-256 of its bytes."""

    identities: frozenset[Hashable] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.identities)

    def adding(self, paths: Iterable[StrPath] = (), digests: Iterable[str | None] = ()) -> "PrivateFiles":
        added = {*(identity for path in paths for identity in _identities(path)), *digests}
        return PrivateFiles(self.identities | added - {None, _EMPTY_DIGEST})

    def holds(self, path: StrPath | None, digest: str | None = None) -> bool:
        if digest in self.identities:
            return True
        return bool(self.identities and path) and not self.identities.isdisjoint(_identities(path or ""))


NONE_PRIVATE = PrivateFiles()


def _identities(path: StrPath) -> Iterator[Hashable]:
    with suppress(OSError, ValueError):
        yield os.path.realpath(path)
        status = Path(path).stat()
        # Some file systems number no inodes.
        if status.st_ino:
            yield status.st_dev, status.st_ino


def is_env_file(path: StrPath) -> bool:
    """Whether it is named as `.env` files are, is a link that leads through one, or is the `.env` beside it."""
    with suppress(OSError, ValueError):
        step = Path(path)
        for _ in range(_MOST_LINKS):
            if holds_secrets(step.name):
                return True
            if not step.is_symlink():
                break
            step = step.parent / step.readlink()
        return step.with_name(".env").samefile(step)
    return False
