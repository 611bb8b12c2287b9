"""Noticing what was edited while a command ran, even if it was put back."""

import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from reason.evidence.worktree import Tree
from reason.gate.roles import SOURCE

EDITED = "edited while the command ran"
# How git logs that it has put other files in the tree, as `git stash` and `git checkout` do.
_SWAPS = re.compile(rb"\t(?:reset|checkout|rebase|merge|pull)\b")


class Watch:
    """Made before the command starts. Writing to a file, or moving it, changes its ctime, which cannot be set back."""

    def __init__(self, before: Tree) -> None:
        self._before = before
        self._watched = {
            path: _stamp(before.top / path) for path in before.files if path not in before.untracked or _is_source(path)
        }
        folders = {folder for path in self._watched for folder in PurePosixPath(path).parents if folder.name}
        self._folders = {str(folder): _stamp(before.top / folder) for folder in folders}
        self._logged = len(self._head_log())

    def tested_files(self, after: Tree) -> dict[str, str]:
        """The tree that the command ran in. A file that was edited meanwhile has a state that no tree will match."""
        before = self._before
        files = {path: state for path, state in (after.files | after.undisclosed).items() if path in after.untracked}
        files |= {path: EDITED for path in files if _is_source(path)}
        for folder, stamp in self._folders.items():
            # Adding a file to a folder sets both of its times alike. Moving the folder sets only its ctime.
            if (now := _stamp(before.top / folder)) != stamp and now and now[1] != now[2]:
                files[folder] = EDITED
        for path, stamp in self._watched.items():
            is_same = _stamp(before.top / path) == stamp
            files[path] = before.undisclosed.get(path, before.files[path]) if is_same else EDITED
        # A file that was there only in between leaves no trace but this.
        if _SWAPS.search(self._head_log(), self._logged) and EDITED not in files.values():
            files["HEAD"] = EDITED
        return files

    def _head_log(self) -> bytes:
        with suppress(OSError):
            return (self._before.top / ".git/logs/HEAD").read_bytes()
        return b""


def _is_source(path: str) -> bool:
    """An untracked file may be the command's own output, unless it is source code."""
    return bool(SOURCE.fullmatch(path))


def _stamp(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = path.lstat()
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return None
