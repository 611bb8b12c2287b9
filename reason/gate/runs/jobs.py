"""Running jobs in one tree, and reading what they report."""

import os
import re
import shlex
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

from reason.evidence.disk import StrPath, read_bytes
from reason.evidence.progress import observer
from reason.evidence.redaction import Redactor
from reason.gate.project import OUTPUT_FOLDER, Project
from reason.gate.runs import cases, complaints, environment
from reason.gate.runs.homes import Homes
from reason.readers import registry
from reason.readers.ci.coverage import CoverageReport
from reason.readers.documents.text import without_colour
from reason.readers.file import File
from reason_contracts.activity import note_begun
from reason_contracts.errors import InputError
from reason_contracts.gate import Case, Complaint, Job, JobRun
from reason_resolvers import process

_MAX_OUTPUT = 2**28
_KEPT_OUTPUT = 2_000
_LONGEST_MESSAGE = 160
NOT_FOUND = 127


def make_output_folder(home: Path) -> Path:
    folder = home / OUTPUT_FOLDER
    if folder.is_symlink():
        raise InputError(f"{OUTPUT_FOLDER} is a link; remove it")
    folder.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(folder / ".gitignore"):
        (folder / ".gitignore").write_text("*\n")
    return folder


class Runner:
    """`top` is that of the working tree or of a copy, which holds these `paths`. `label` says which, for a person."""

    def __init__(self, project: Project, top: Path, paths: Collection[str], label: str) -> None:
        self._project, self._top, self._home, self._label = project, top, top / project.folder, label
        self._paths, self._homes = paths, Homes(project, top, paths)
        self._variables = environment.for_jobs(project, top)
        self._redactor = Redactor(os.environ, project.top, project.top / project.folder)
        make_output_folder(self._home)

    def run_all(self, kinds: Collection[str], files: Sequence[str] = ()) -> dict[str, JobRun]:
        """`files` are the only test files that need to run."""
        return {name: self.run(name, files) for name, job in self._project.gate.jobs.items() if job.kind in kinds}

    def run(self, name: str, files: Sequence[str] = ()) -> JobRun:
        job, jobs = self._project.gate.jobs[name], list(self._project.gate.jobs)
        assert job.kind
        observer().progress(f"{name}, on {self._label}", jobs.index(name), len(jobs))
        inner = [f"./{_relative(path, self._project.folder)}" for path in files]
        command = job.run.replace("{files}", shlex.join(inner))
        stale = {path: _stamp(path) for pattern in (job.report, job.coverage) for path in self._matches(pattern)}
        note_begun("command")
        done = process.run(
            ["sh", "-c", f"exec 2>&1\n{command}"],
            env=self._variables,
            cwd=self._home,
            timeout=job.timeout,
            max_output=_MAX_OUTPUT,
        )
        output = without_colour(done.stdout.head.decode(errors="replace"))
        run = JobRun(
            kind=job.kind, command=job.run, exit_code=done.exit_code, output=self._plain(output)[-_KEPT_OUTPUT:]
        )
        try:
            if done.exit_code is None:
                cause = f"it ran past its timeout of {job.timeout:,} s" if done.outcome == "timed_out" else done.cause
                raise InputError(cause or "it printed too much")
            self._read(job, run, output, stale)
        except InputError as error:
            run.trouble = self._plain(str(error))
        return run

    def _read(self, job: Job, run: JobRun, output: str, stale: dict[Path, object]) -> None:
        reports = self._written(job.report, stale) if job.report else []
        if job.kind == "tests":
            run.cases = self._by_id(cases.in_reports(reports) if reports else cases.in_output(output))
        elif job.kind != "build":
            is_file = cache(lambda path: self._from_top(path) in self._paths)
            run.complaints = self._placed(
                complaints.in_sarif(reports) if reports else complaints.in_output(output, is_file)
            )
        if job.coverage and (files := self._written(job.coverage, stale, may_lack=True)):
            self._read_coverage(files, run)

    def _matches(self, pattern: str | None) -> list[Path]:
        return sorted(path for path in self._home.glob(pattern) if path.is_file()) if pattern else []

    def _written(self, pattern: str, stale: dict[Path, object], *, may_lack: bool = False) -> list[File]:
        """A report that an earlier run left is passed over."""
        paths = [path for path in self._matches(pattern) if _stamp(path) != stale.get(path)]
        if not paths and not may_lack:
            raise InputError(f"it did not write {pattern}")
        return [File(read_bytes(path), _relative(path, self._home), root=str(self._home)) for path in paths]

    def _plain(self, text: str) -> str:
        """Without secrets, or anything that differs between two like runs in different folders."""
        text = text.replace(f"{self._top}/", "").replace(str(self._top), ".")
        return self._redactor.text(re.sub(r"\b0x[0-9a-f]{8,}", "0x…", text))

    def _by_id(self, found: Iterable[Case]) -> dict[str, Case]:
        by_id: dict[str, Case] = {}
        repeats: dict[str, int] = {}
        for case in found:
            case.name, case.classname, case.file = map(self._plain, (case.name, case.classname, case.file))
            case.message = next(iter(self._plain(without_colour(case.message)).strip().splitlines()), "")[
                :_LONGEST_MESSAGE
            ]
            case.file = self._homes.of(case)
            key = f"{case.classname}::{case.name}"
            repeats[key] = repeats.get(key, 0) + 1
            by_id[key if repeats[key] == 1 else f"{key}#{repeats[key]}"] = case
        return by_id

    def _from_top(self, path: str) -> str:
        return _relative(self._home / path, self._top)

    def _placed(self, found: Iterable[Complaint]) -> tuple[Complaint, ...]:
        lines = cache(lambda path: (self._top / path).read_text("utf-8", "replace").split("\n"))
        placed = {}
        for each in found:
            each.file, each.message = self._from_top(each.file), self._plain(each.message)[:_LONGEST_MESSAGE]
            if each.file in self._paths and not registry.holds_secrets(each.file) and (self._top / each.file).is_file():
                each.source = self._plain("".join(lines(each.file)[each.line - 1 : each.line]).strip()[:200])
            placed[each.file, each.line, each.message] = each
        return tuple(placed.values())

    def _read_coverage(self, files: list[File], run: JobRun) -> None:
        report = registry.read(files, [registry.reader_for(file) for file in files], merged=True).value
        if not isinstance(report, CoverageReport):
            raise InputError(f"{files[0].path} is no coverage report")
        for source in report.sources:
            path = self._homes.of(Case("", source.path, "passed", failed_to_load=True)) or source.path
            lines = {line: count for line, count in source.points["lines"].items() if isinstance(line, int)}
            run.covered[path] = tuple(line for line, count in lines.items() if count.covered)
            run.uncovered[path] = tuple(line for line, count in lines.items() if not count.covered)
            run.branches_covered += sum(count.covered for count in source.points["branches"].values())
            run.branches_total += sum(count.total for count in source.points["branches"].values())


def _relative(path: StrPath, start: StrPath) -> str:
    """With forward slashes on Windows too, as git and `sh` have them."""
    return Path(os.path.relpath(path, start)).as_posix()


def _stamp(path: Path) -> object:
    status = path.stat()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_ino
