"""Writing reason.toml."""

import json
from collections.abc import Iterator
from pathlib import Path

from reason.evidence.disk import read_bytes, write_atomically
from reason.gate.hooks.install import install
from reason.gate.init import javascript, python
from reason.gate.init.files import Files
from reason.gate.project import GATE_FILE, repository
from reason_contracts.errors import InputError
from reason_contracts.gate import Job

_OPENING = """\
# The jobs that `reason gate` runs, on a change and on its base. An edit here counts once it is on the base.
"""
_COVERAGE = """
# To ask that tests run this percentage of the changed lines:
# changed_lines_covered = 80
"""
_INLINE_TESTS = (
    "Rust keeps unit tests in the files of its code, so their base versions cannot be run on new code. The gate "
    "compares their assertions instead."
)
_COMPILED_TOGETHER = (
    "Tests here are compiled against the code. If a change renames what they call, their base versions do not "
    "compile, and the gate asks for a review."
)


def initialize(folder: Path, *, force: bool, agent: str | None) -> list[str]:
    """Write the gate in `folder`, and return the lines that say what was done and what comes next."""
    home = folder.resolve()
    top, path = repository(home), home / GATE_FILE
    if path.is_symlink():
        raise InputError(f"{GATE_FILE}: it is a link; remove it first")
    is_kept = path.exists() and not force
    if is_kept and not (agent and b"[jobs." in read_bytes(path)):
        raise InputError(f"{GATE_FILE}: it exists already; --force overwrites it")
    lines = [] if is_kept else _write(Files(home))
    if agent:
        lines += install(agent, top, home)
    else:
        lines += [
            "",
            "Commit it, and run `reason gate`. To hold a coding agent to it, run `reason init --hook claude`.",
        ]
    return lines


def _write(files: Files) -> list[str]:
    jobs: dict[str, Job] = {}
    for language, found in (("python", python.jobs), ("js", javascript.jobs), ("", _compiled)):
        for name, job in found(files):
            if name in jobs:
                name, job.kind = f"{name}_{language or 'other'}", job.kind or name  # type: ignore[assignment]
            jobs[name] = job
    if not jobs:
        raise InputError(
            "found no tests of pytest, unittest, jest, vitest, mocha, node, Go, cargo or Maven here; go to the "
            f"project's folder, or write {GATE_FILE} by hand, as the manual's page on the gate shows"
        )
    text = _OPENING + (_COVERAGE if any(job.coverage for job in jobs.values()) else "")
    for name, job in jobs.items():
        fields = {"kind": job.kind, "run": job.run, "report": job.report, "coverage": job.coverage}
        text += f"\n[jobs.{name}]\n" + "".join(
            f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in fields.items() if v
        )
    write_atomically(files.home / GATE_FILE, text.encode())
    lines = [f"Wrote {GATE_FILE}, with these jobs:", "", *(f"  {name:<9} {job.run}" for name, job in jobs.items())]
    lines += ["", _INLINE_TESTS] if "Cargo.toml" in files.paths else []
    return lines + (["", _COMPILED_TOGETHER] if files.matching("go.mod", "pom.xml") else [])


def _compiled(files: Files) -> Iterator[tuple[str, Job]]:
    if "go.mod" in files.paths:
        yield "build", Job("go build -o /dev/null ./...")
        yield "tests", Job("go test -json ./...")
        yield "lint", Job("golangci-lint run" if files.matching(".golangci.*") else "go vet ./...")
    elif "Cargo.toml" in files.paths:
        yield "build", Job("cargo build --workspace")
        yield "tests", Job("cargo test --workspace --no-fail-fast")
        if "clippy" in files.text("Cargo.toml", "Makefile", "justfile", ".github/workflows/*") or files.matching(
            "*clippy.toml"
        ):
            yield "lint", Job("cargo clippy --workspace --all-targets --message-format=short")
    elif "pom.xml" in files.paths:
        command = f"{'./mvnw' if 'mvnw' in files.paths else 'mvn'} --batch-mode -Dmaven.test.failure.ignore=true test"
        yield "tests", Job(command, report="**/target/surefire-reports/TEST-*.xml")
