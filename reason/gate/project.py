"""A project's gate: where it is, which commit it compares with, and the jobs that this commit lists."""

import os
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, get_args

from reason.evidence.disk import read_bytes
from reason.evidence.git import fork_point, git, top_of
from reason.readers import registry
from reason.readers.file import File
from reason_contracts.codec import structure
from reason_contracts.errors import InputError
from reason_contracts.gate import GateFile, JobKind

GATE_FILE = "reason.toml"
OUTPUT_FOLDER = ".reason-gate"


class Project(NamedTuple):
    """`folder` leads from the `top` of the repository to reason.toml. Other paths start at the top.

    The gate `is_its_own` if the base has none, so that the change supplies it.
    """

    top: Path
    folder: PurePosixPath
    base: str
    gate: GateFile
    is_its_own: bool

    @property
    def gate_file(self) -> str:
        return str(self.folder / GATE_FILE)

    def holds(self, path: str) -> bool:
        return PurePosixPath(path).is_relative_to(self.folder)


def repository(folder: Path) -> Path:
    if (top := top_of(folder.resolve())) is None:
        raise InputError("this folder is not in a git repository; go to your project, or run `git init`")
    return top


def storage(top: Path) -> Path:
    """For what is kept from run to run, where no checkout or commit reaches it."""
    home = top / ".git"
    if not home.is_dir():
        home = top / os.fsdecode(git(top, "rev-parse", "--git-dir")).strip()
    (home / "reason-gate").mkdir(exist_ok=True)
    return home / "reason-gate"


def find(start: Path, base: str | None) -> Project:
    """The nearest gate at or above `start`."""
    top, start = repository(start), start.resolve()
    commit = fork_point(top, base)
    here = PurePosixPath(start.relative_to(top).as_posix())
    for folder in (here, *here.parents):
        path = str(folder / GATE_FILE)
        committed = _parse(git(top, "cat-file", "blob", f"{commit}:{path}", may_fail=True), path)
        if "jobs" in committed:
            return Project(top, folder, commit, _checked(committed, f"the base's {path}"), is_its_own=False)
        if (top / path).is_file():
            if "jobs" not in (own := _parse(read_bytes(top / path), path)):
                raise InputError(f"{path} lists no jobs; `reason init --force` writes it anew")
            return Project(top, folder, commit, _checked(own, path), is_its_own=True)
    raise InputError(f"there is no {GATE_FILE} here or above; `reason init` writes one")


def _parse(data: bytes, path: str) -> Any:
    return registry.read([File(data, path)], ["toml"]).value if data.strip() else {}


def _checked(document: Any, origin: str) -> GateFile:
    gate = structure(document, GateFile, origin)
    for name, job in gate.jobs.items():
        job.kind = job.kind or next((kind for kind in get_args(JobKind) if kind == name), None)
        if job.kind is None:
            raise InputError(f"{origin}: jobs.{name} needs a kind: {', '.join(get_args(JobKind))}")
        for path in filter(None, (job.report, job.coverage)):
            _refuse_outside(path, f"{origin}: jobs.{name}")
    for path in gate.link:
        _refuse_outside(path, f"{origin}: link")
    kinds = [job.kind for job in gate.jobs.values()]
    if "tests" not in kinds:
        raise InputError(f"{origin}: no job runs tests; add [jobs.tests]")
    if gate.changed_lines_covered is not None and not any(job.coverage for job in gate.jobs.values()):
        raise InputError(f"{origin}: changed_lines_covered needs a job that writes `coverage`")
    gate.jobs = dict(sorted(gate.jobs.items(), key=lambda item: get_args(JobKind).index(item[1].kind)))
    return gate


def _refuse_outside(path: str, place: str) -> None:
    if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts:
        raise InputError(f"{place}: {path} must lie in the project's folder")
