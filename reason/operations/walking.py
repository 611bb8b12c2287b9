"""Matching a glob against the disk, and saying what was passed over."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from reason_contracts.failures import InputError

WILDCARD = re.compile(r"[*?[]")
_GENERATED = ("__pycache__", "node_modules")


class Walk:
    """A wildcard passes over hidden and generated names, and `**` over links to folders, so it cannot loop."""

    def __init__(self, start: Path) -> None:
        self._start = start
        self._passed: set[Path] = set()

    def files(self, parts: Sequence[str]) -> Iterator[Path]:
        parts = [*parts, "*"] if parts[-1] == "**" else parts
        pending, seen = [(self._start, 0)], set()
        while pending:
            if (step := pending.pop()) in seen:
                continue
            seen.add(step)
            path, index = step
            is_folder = os.path.isdir(path)  # noqa: PTH112 - it never raises
            if index == len(parts):
                if not is_folder and os.path.lexists(path):
                    yield path
            elif is_folder and parts[index] == "**":
                pending += [(path, index + 1), *((folder, index) for folder in self._folders(path))]
            elif is_folder and WILDCARD.search(parts[index]):
                pending += [(Path(entry), index + 1) for entry in self._entries(path, parts[index])]
            elif is_folder:
                pending.append((path / parts[index], index + 1))

    def notes(self) -> tuple[str, ...]:
        names = sorted({path.name for path in self._passed})
        listed = ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
        return (f"hidden files, generated folders and links to folders are not walked: {listed}",) if names else ()

    def _folders(self, folder: Path) -> Iterator[Path]:
        for entry in self._entries(folder, "*", folders_only=True):
            if entry.is_symlink():
                self._passed.add(Path(entry))
            else:
                yield Path(entry)

    def _entries(self, folder: Path, pattern: str, *, folders_only: bool = False) -> Iterator[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                found = [e for e in entries if fnmatch(e.name, pattern) and (not folders_only or e.is_dir())]
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from None
        for entry in found:
            if entry.name in _GENERATED or (entry.name.startswith(".") and not pattern.startswith(".")):
                self._passed.add(Path(entry))
            else:
                yield entry
