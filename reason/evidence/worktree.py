"""The state of a working tree: the mode and content of each file that is not ignored."""

import hashlib
import os
import re
import stat
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from reason.evidence.files import MAX_FILES
from reason.evidence.git import listing, top_of
from reason.evidence.globs import Walk
from reason.readers.registry import holds_secrets
from reason_contracts.errors import InputError

_SUBMODULE = "160000"
_CACHE = re.compile(
    r"(?:^|/)(?:(?:__pycache__|\.(?:pytest|mypy|ruff|import_linter)_cache|\.hypothesis|\.nyc_output|\.gradle"
    r"|node_modules/\.(?:cache|vite\w*))/|(?:\.coverage|\.eslintcache|\.stylelintcache|[^/]*\.tsbuildinfo)$)"
)


class Tree(NamedTuple):
    """`files` maps each path from `top` to its mode and its hash as git would have it."""

    top: Path
    files: dict[str, str]
    untracked: set[str]
    # For each .env file that git holds no copy of: its mode and time, which a capture keeps in place of the hash.
    undisclosed: dict[str, str]

    def path_of(self, file: Path) -> str:
        return Path(os.path.relpath(file.parent.resolve() / file.name, self.top)).as_posix()


def scan(folder: Path) -> Tree:
    """The git repository that holds `folder`; or else the folder itself, without its hidden and generated files."""
    folder = folder.resolve()
    top = top_of(folder)
    tree = Tree(top or folder, {}, set(), {})
    if top:
        _add_repository(tree, "")
        return tree._replace(files=without_caches(tree.files))
    found = list(islice(Walk(folder).files(["**"]), MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise InputError(
            f"{folder.name}: it is no git repository, and holds over {MAX_FILES:,} files; run in the project"
        )
    for path in (file.relative_to(folder).as_posix() for file in found):
        _add_file(tree, path, "sha1")
    tree.untracked.update(tree.files)
    return tree


def without_caches(files: Mapping[str, str]) -> dict[str, str]:
    """A cache that running the code writes is no edit, whether or not git tracks it."""
    return {path: state for path, state in files.items() if not _CACHE.search(path)}


def _add_repository(tree: Tree, prefix: str) -> None:
    """Git's index gives the hash of each file that is unchanged, so only the others are read."""
    folder, unsure, algorithm = tree.top / prefix, set(), "sha1"
    for entry in listing(folder, "ls-files", "-z", "--stage", "-v"):
        details, _, path = entry.partition("\t")
        flag, mode, digest, _ = details.split(" ")
        tree.files[prefix + path] = f"{mode} {digest}"
        algorithm = "sha256" if len(digest) == 64 else "sha1"
        # Any other flag means that git was told not to look at the file.
        if flag != "H" or mode == _SUBMODULE:
            unsure.add(path)
    for entry in listing(folder, "ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"):
        unsure.add(path := entry[2:].rstrip("/"))
        if entry[0] == "?":
            tree.untracked.add(prefix + path)
    for path in unsure:
        tree.files.pop(prefix + path, None)
        if (folder / path / ".git").exists() and not (folder / path).is_symlink():
            _add_repository(tree, f"{prefix}{path}/")
        else:
            _add_file(tree, prefix + path, algorithm)


def _add_file(tree: Tree, path: str, algorithm: str) -> None:
    file = tree.top / path
    try:
        status = file.lstat()
        if stat.S_ISLNK(status.st_mode):
            target = os.fsencode(file.readlink())
            mode, digest = "120000", hashlib.new(algorithm, b"blob %d\0%s" % (len(target), target))
        elif stat.S_ISREG(status.st_mode):
            with file.open("rb") as content:
                digest = hashlib.file_digest(content, lambda: hashlib.new(algorithm, b"blob %d\0" % status.st_size))
            mode = "100755" if status.st_mode & stat.S_IXUSR else "100644"
        else:
            return
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; make it readable, or have git ignore it") from None
    tree.files[path] = f"{mode} {digest.hexdigest()}"
    if holds_secrets(path):
        tree.undisclosed[path] = f"{mode} written at {status.st_mtime_ns}"


def saved_form(files: dict[str, str]) -> dict[str, str]:
    """Paths as JSON can hold them, in order."""
    return {p if p.isascii() else os.fsencode(p).decode(errors="backslashreplace"): files[p] for p in sorted(files)}
