"""Matching a glob against the disk, and saying what was passed over."""

import os
import re
import stat
from collections import deque
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from reason_contracts.errors import InputError

WILDCARD = re.compile(r"[*?[]")
# What tools keep for themselves, and the copies that editors and macOS leave beside a file.
_TOOLS_OWN = re.compile(r"__pycache__|node_modules|\.(git|hg|svn|venv|ipynb_checkpoints|\w+_cache|DS_Store|[_~#].*)")
_MOST_HIDDEN_FOLDERS = 20_000


class _Step(NamedTuple):
    """A path that has matched the parts of the glob before `part`."""

    path: Path
    part: int


class Walk:
    """A wildcard passes over hidden and generated names. Links are followed, and each file is given once.

    `unread` lists what could hold a match and cannot be looked into. With `within`, so is any link that leaves it.
    """

    def __init__(self, start: Path, within: Path | None = None) -> None:
        self._start, self._within = start, within
        self._parts: Sequence[str] = ()
        self._passed: set[str] = set()
        self._hidden: list[_Step] = []
        self._seen: set[tuple[str, int]] = set()
        self.unread: dict[Path, str] = {}

    def files(self, parts: Sequence[str]) -> Iterator[Path]:
        self._parts = [*parts, "*"] if parts[-1] == "**" else parts
        return self._walk([_Step(self._start, 0)])

    def hidden_files(self) -> Iterator[Path]:
        """After `files`: those that would have matched too, had they or their folders not been hidden."""
        enough = len(self._seen) + _MOST_HIDDEN_FOLDERS
        while self._hidden and len(self._seen) < enough:
            yield from self._walk([self._hidden.pop()], is_hidden=True)

    def notes(self) -> tuple[str, ...]:
        names = sorted(self._passed)
        listed = ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
        return (f"hidden files and generated folders are not walked: {listed}",) if names else ()

    def _walk(self, first: list[_Step], *, is_hidden: bool = False) -> Iterator[Path]:
        # Links wait to the end, so that a file which is reached both ways goes by its own path.
        pending = deque((step, os.path.realpath(step.path)) for step in first)
        while pending:
            (path, part), real = pending.pop()
            if (real, part) in self._seen:
                continue
            self._seen.add((real, part))
            try:
                mode = self._mode(path, real, {} if is_hidden else self.unread)
                if part == len(self._parts) and mode and not stat.S_ISDIR(mode):
                    yield path
                elif part < len(self._parts) and stat.S_ISDIR(mode):
                    for step in self._steps(path, part):
                        if step.path == path:
                            pending.append((step, real))
                        elif step.path.name == ".." or step.path.is_symlink():
                            pending.appendleft((step, os.path.realpath(step.path)))
                        else:
                            pending.append((step, os.path.join(real, step.path.name)))  # noqa: PTH118 - for speed
            except OSError as error:
                if not is_hidden:
                    raise InputError(f"{error.filename}: {error.strerror}") from None
                self.unread[path] = "is hidden, and cannot be read"

    def _mode(self, path: Path, real: str, unread: dict[Path, str]) -> int:
        """0 for what is not there."""
        if self._within and not Path(real).is_relative_to(self._within):
            unread[path] = "leads outside the root"
            return 0
        try:
            return path.stat().st_mode
        except PermissionError:
            raise
        except (OSError, ValueError):
            if os.path.lexists(path):
                unread[path] = "is a link that leads nowhere"
            return 0

    def _steps(self, folder: Path, part: int) -> Iterator[_Step]:
        pattern = self._parts[part]
        if not WILDCARD.search(pattern):
            yield _Step(folder / pattern, part + 1)
            return
        with os.scandir(folder) as found:
            entries = sorted((entry for entry in found if fnmatch(entry.name, pattern)), key=lambda e: e.name)
        if pattern == "**":
            yield _Step(folder, part + 1)
            entries = [entry for entry in entries if entry.is_dir() or not os.path.exists(entry)]  # noqa: PTH110
        for entry in entries:
            if entry.is_symlink() and folder.resolve().is_relative_to(os.path.realpath(entry)):
                continue  # A link back to a folder above it is a loop.
            step = _Step(Path(entry), part + (pattern != "**"))
            is_hidden = entry.name.startswith(".")
            if (is_hidden and pattern.startswith(".")) or not (is_hidden or _TOOLS_OWN.fullmatch(entry.name)):
                yield step
            else:
                self._passed.add(entry.name)
                if not _TOOLS_OWN.fullmatch(entry.name):
                    self._hidden.append(step)
