"""The owner's `reason.toml`, and what `reason gate` records of one change."""

from typing import Literal

from attrs import Factory, define

from reason_contracts.inputs import RequiredCheck

JobKind = Literal["build", "tests", "lint", "types"]
Status = Literal["passed", "failed", "skipped"]
FindingKind = Literal[
    "job_fails",
    "test_fails",
    "test_skipped",
    "test_removed",
    "new_warning",
    "test_made_to_fit",
    "test_weakened",
    "test_not_run",
    "new_test_flaky",
    "suppression",
    "setting",
    "not_covered",
    "stale_build",
    "no_result",
    "not_compared",
    "note",
]


@define
class Job:
    """A shell command of the project's. `kind` is needed unless the job's name is one.

    `report` and `coverage` are the paths or globs of what it writes. `{files}` in `run` stands for the test files
    to run, and for nothing if all are wanted.
    """

    run: str
    kind: JobKind | None = None
    report: str | None = None
    coverage: str | None = None
    timeout: int = 1_800


@define
class GateFile:
    """`tests` and `not_tests` are globs that correct which files count as tests.

    `link` names ignored files and folders that the jobs need. `changed_lines_covered` is a percentage.
    """

    jobs: dict[str, Job]
    tests: tuple[str, ...] = ()
    not_tests: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    changed_lines_covered: int | None = None
    checks: tuple[str | RequiredCheck, ...] = ()
    definitions: dict[str, str] = Factory(dict)


@define
class Case:
    """One test's result. One that `failed_to_load` stands for a whole file or package."""

    name: str
    classname: str
    status: Status
    message: str = ""
    file: str = ""
    failed_to_load: bool = False


@define
class Complaint:
    """What a linter or a type checker reports. `source` is the text of that line."""

    file: str
    line: int
    message: str
    source: str = ""


@define
class Share:
    """Of the lines that tests ran, and of the branches that they took."""

    covered: int
    total: int
    branches_covered: int = 0
    branches_total: int = 0


@define(kw_only=True)
class JobRun:
    """One run of a job. `trouble` says why its results are not to be had. `uncovered` lists lines by file."""

    kind: JobKind
    command: str
    exit_code: int | None = None
    output: str = ""
    trouble: str | None = None
    cases: dict[str, Case] = Factory(dict)
    complaints: tuple[Complaint, ...] = ()
    covered: dict[str, tuple[int, ...]] = Factory(dict)
    uncovered: dict[str, tuple[int, ...]] = Factory(dict)
    branches_covered: int = 0
    branches_total: int = 0


@define
class Finding:
    """Something that the gate saw. `id` changes if what was seen does. `subject` is the test or word concerned."""

    id: str
    kind: FindingKind
    file: str
    line: int
    subject: str
    message: str


@define
class ChangedFile:
    path: str
    change: Literal["added", "modified", "removed"]
    is_test: bool


@define
class ComparedCase:
    """`before` is its status on the base. It `shows_a_fix` if it fails on the base's code and passes now."""

    name: str
    classname: str
    file: str
    status: Status
    before: Status | None = None
    shows_a_fix: bool = False


@define
class JobSummary:
    """`complaints` lists the file of each."""

    kind: JobKind
    command: str
    exit_code: int | None = None
    complaints: tuple[str, ...] = ()
    complaints_before: int = 0
    is_worse: bool = False


@define(kw_only=True)
class GateRecord:
    """`tree` is the working tree, as in a capture. `tests_added` counts definitions, whatever cases each has."""

    schema_version: Literal["reason-gate-v1"]
    base: str
    findings: tuple[Finding, ...] = ()
    files: tuple[ChangedFile, ...] = ()
    jobs: dict[str, JobSummary] = Factory(dict)
    cases: tuple[ComparedCase, ...] = ()
    tests_before: int = 0
    tests_added: int = 0
    tests_edited: int = 0
    tests_removed: int = 0
    coverage: Share | None = None
    coverage_before: Share | None = None
    tree: dict[str, str] = Factory(dict)
