"""A copy of the base outside the working tree, with some of the change laid over it."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath

from reason.evidence.git import git, listing
from reason.evidence.worktree import without_caches
from reason.gate import roles
from reason.gate.change import Change
from reason.readers.registry import holds_secrets
from reason_contracts.gate import ChangedFile

_INSTALLED = (".venv", "venv", "vendor")
# Of the ignored files, those that are built from the code must be built anew. A file with the version is not.
_BUILT = re.compile(r".*\.(?:class|jar|[oa]|py[co]|map|wasm|exe|log)", re.DOTALL)
_GENERATED = re.compile(r".*(?:version|generated|_pb2|\.pb|\.gen)\w*\.\w+", re.DOTALL)
_LARGEST_COPIED = 2**24
EXTENSION = re.compile(r".*\.(?:so|pyd|dylib|node)", re.DOTALL)
NATIVE_SOURCE = re.compile(r".*\.(?:[ch](?:pp|xx)?|cc|pyx|pxd|rs|f90|zig)", re.DOTALL)


class Copies:
    def __init__(self, change: Change) -> None:
        self._change, self._project = change, change.project

    @cached_property
    def ignored(self) -> list[str]:
        """What git ignores in the working tree. A folder ends in a slash, and stands for all that it holds."""
        found = listing(self._project.top, "ls-files", "-z", "-oi", "--exclude-standard", "--directory")
        return list(without_caches(dict.fromkeys(found, "")))

    @contextmanager
    def of_base(self, changed: Iterable[ChangedFile] = ()) -> Iterator[Path]:
        """Outside the tree, a tool that looks upwards finds none of the tree's settings."""
        top = self._project.top
        with tempfile.TemporaryDirectory(prefix="reason-gate-", ignore_cleanup_errors=True) as folder:
            copy = Path(folder).resolve() / top.name
            git(top, "clone", "--quiet", "--shared", "--no-checkout", ".", str(copy))
            git(copy, "checkout", "--quiet", "--detach", self._project.base)
            for file in sorted(changed, key=lambda file: file.change != "removed"):
                _replace(copy, file.path, None if file.change == "removed" else top / file.path)
            self._supply(copy)
            yield copy

    def _supply(self, copy: Path) -> None:
        """Give the copy what the jobs need and git does not hold."""
        project, top = self._project, self._project.top
        for path in (*self._change.submodules, *(str(project.folder / path) for path in project.gate.link)):
            if (copy / path).is_dir() and not any((copy / path).iterdir()):
                (copy / path).rmdir()
            _link(copy / path, top / path)
        is_same_build = not any(NATIVE_SOURCE.fullmatch(file.path) for file in self._change.files)
        for path in self.ignored:
            name = PurePosixPath(path).name
            if name == "node_modules":
                _mirror_packages(top / path, copy / path, top, copy)
            elif name in _INSTALLED or holds_secrets(path):
                _link(copy / path, top / path)
            elif (copy / path).exists() or not (copy / path).parent.is_dir():
                continue
            elif is_same_build if EXTENSION.fullmatch(path) else _is_data(top / path):
                _replace(copy, path, top / path)


def _is_data(file: Path) -> bool:
    is_built = _BUILT.fullmatch(file.name) or (
        roles.SOURCE.fullmatch(file.name) and not _GENERATED.fullmatch(file.name)
    )
    return not is_built and file.is_file() and file.stat().st_size <= _LARGEST_COPIED


def _replace(copy: Path, path: str, source: Path | None) -> None:
    target = copy / path
    # Where the base has a link in place of a folder, writing would leave the copy.
    for folder in reversed(PurePosixPath(path).parents[:-1]):
        if (copy / folder).is_symlink() or (copy / folder).is_file():
            (copy / folder).unlink()
    if target.is_dir() and not target.is_symlink():
        shutil.rmtree(target)
    target.unlink(missing_ok=True)
    if source and (source.is_symlink() or source.exists()):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target, follow_symlinks=False)


def _link(link: Path, target: Path) -> None:
    if target.exists() and not (link.exists() or link.is_symlink()):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)


def _mirror_packages(packages: Path, mirror: Path, top: Path, copy: Path) -> None:
    """A workspace's own packages are links into the tree, and must lead into the copy."""
    for package in packages.iterdir() if packages.is_dir() else ():
        real = package.resolve()
        if package.name.startswith("@") and not package.is_symlink():
            _mirror_packages(package, mirror / package.name, top, copy)
        elif real.is_relative_to(top) and "node_modules" not in real.relative_to(top).parts:
            _link(mirror / package.name, copy / real.relative_to(top))
        elif not package.name.startswith((".cache", ".vite")):
            _link(mirror / package.name, package)
