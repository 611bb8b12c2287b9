"""A project's files, as `init` looks at them."""

from fnmatch import fnmatchcase
from pathlib import Path

from reason.evidence.disk import read_bytes
from reason.evidence.worktree import scan


class Files:
    """`paths` start at the project's folder."""

    def __init__(self, home: Path) -> None:
        tree = scan(home)
        prefix = "" if tree.top == home else f"{home.relative_to(tree.top).as_posix()}/"
        self.home, self.paths = home, sorted(p.removeprefix(prefix) for p in tree.files if p.startswith(prefix))
        self._at_top = {path for path in tree.files if "/" not in path}

    def matching(self, *globs: str) -> list[str]:
        return [path for path in self.paths if any(fnmatchcase(path, glob) for glob in globs)]

    def has_here_or_at_top(self, name: str) -> bool:
        return name in self._at_top or name in self.paths

    def text(self, *globs: str) -> str:
        return "\n".join(map(self.text_of, self.matching(*globs)))

    def text_of(self, path: str) -> str:
        return read_bytes(self.home / path).decode(errors="replace") if (self.home / path).is_file() else ""
