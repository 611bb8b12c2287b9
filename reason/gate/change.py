"""How the working tree differs from the base."""

from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from reason.evidence.git import git, listing
from reason.evidence.worktree import Tree, without_caches
from reason.gate import roles
from reason.gate.project import OUTPUT_FOLDER, Project
from reason.readers.registry import holds_secrets
from reason_contracts.gate import ChangedFile

_SUBMODULE = "160000"
_LARGEST_TEXT = 2**21
_BLOBS_AT_ONCE = 200


class Line(NamedTuple):
    file: str
    number: int
    text: str


class Edit:
    """One changed file. Its texts are empty where it is absent, private or too large to be source code."""

    def __init__(self, file: ChangedFile, before: str, after: str) -> None:
        self.file, self.path, self.before, self.after = file, file.path, before, after

    @cached_property
    def _lines(self) -> tuple[list[Line], list[Line]]:
        old, new = ([line.strip() for line in text.split("\n")] for text in (self.before, self.after))
        removed, added = list[Line](), list[Line]()
        for tag, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                removed += (Line(self.path, at + 1, old[at]) for at in range(old_start, old_end) if old[at])
                added += (Line(self.path, at + 1, new[at]) for at in range(start, end) if new[at])
        return removed, added

    @property
    def removed(self) -> list[Line]:
        return self._lines[0]

    @property
    def added(self) -> list[Line]:
        return self._lines[1]

    @property
    def first_line(self) -> int:
        return next((line.number for line in (*self.added, *self.removed)), 1)


class Change:
    """The files that are `left_out` are no part of it."""

    def __init__(self, project: Project, tree: Tree, left_out: Collection[str] = ()) -> None:
        self.project, self.tree = project, tree
        entries = (entry.split("\t", 1) for entry in listing(project.top, "ls-tree", "-rz", project.base))
        states = {path: details.replace(" blob", "").replace(" commit", "") for details, path in entries}
        self.submodules = [path for path, state in states.items() if state.startswith(_SUBMODULE)]
        self.base_files = without_caches({path: state for path, state in states.items() if path not in self.submodules})
        inside = (*(f"{path}/" for path in self.submodules), f"{project.folder / OUTPUT_FOLDER}/")
        differing = {path for path, _ in self.base_files.items() ^ tree.files.items() if not path.startswith(inside)}
        self.files = [self._changed(path) for path in sorted(differing) if path not in left_out]
        self.tests = [file for file in self.files if file.is_test]
        self.code = [file for file in self.files if not file.is_test]

    def _changed(self, path: str) -> ChangedFile:
        is_test = roles.is_test(self.project, path)
        if path not in self.base_files:
            return ChangedFile(path, "added", is_test)
        return ChangedFile(path, "modified" if path in self.tree.files else "removed", is_test)

    @cached_property
    def edits(self) -> dict[str, Edit]:
        """Of the files in the project's folder."""
        files = [file for file in self.files if self.project.holds(file.path)]
        old = [file.path for file in files if file.change != "added" and not holds_secrets(file.path)]
        before = dict(zip(old, self._base_texts(old), strict=True))
        return {file.path: Edit(file, before.get(file.path, ""), self.text(file.path)) for file in files}

    def text(self, path: str) -> str:
        """As it is now."""
        file = self.project.top / path
        if holds_secrets(path) or file.is_symlink() or not file.is_file() or file.stat().st_size > _LARGEST_TEXT:
            return ""
        return file.read_bytes().decode(errors="replace")

    def base_text(self, path: str) -> str:
        return self.edits[path].before if path in self.edits else self.text(path)

    def _base_texts(self, paths: list[str]) -> Iterator[str]:
        digests = [self.base_files[path].split()[1] for path in paths]
        headers = self._objects("--batch-check", digests).splitlines()
        small = [d for d, line in zip(digests, headers, strict=True) if int(line.split()[2]) <= _LARGEST_TEXT]
        texts = {}
        for first in range(0, len(small), _BLOBS_AT_ONCE):
            data, start = self._objects("--batch", small[first : first + _BLOBS_AT_ONCE]), 0
            while start < len(data):
                body = data.index(b"\n", start) + 1
                digest, _, size = data[start:body].split()
                texts[digest.decode()] = data[body : body + int(size)].decode(errors="replace")
                start = body + int(size) + 1
        return (texts.get(digest, "") for digest in digests)

    def _objects(self, mode: str, digests: list[str]) -> bytes:
        return git(self.project.top, "cat-file", mode, stdin="\n".join(digests).encode()) if digests else b""
