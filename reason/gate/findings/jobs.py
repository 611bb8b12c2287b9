"""Findings about whole jobs: builds, lint, types and coverage, and whether the base can be compared with."""

import re
from collections.abc import Iterator

from reason.gate import roles
from reason.gate.change import Change
from reason.gate.findings.finding import finding, newly, telling_line
from reason.gate.runs.copy import EXTENSION, NATIVE_SOURCE
from reason.gate.runs.four_runs import Runs
from reason_contracts.gate import Complaint, Finding, FindingKind, JobRun

_LINES_NAMED = 8


def of_jobs(change: Change, runs: Runs) -> Iterator[Finding]:
    for name, run in runs.main.items():
        if seen := _as_a_whole(name, run, runs.base[name], runs.again.get(name)):
            yield finding(
                seen[0], change.project.gate_file, _line_of(change, name), name, seen[1], _without_figures(seen[1])
            )
        if cause := runs.unlike.get(name):
            message = f"in a fresh copy, the {name} job does not run as it does here: {cause}"
            yield finding("not_compared", change.project.gate_file, _line_of(change, name), name, message)
        elif run.exit_code is not None:
            for each in new_complaints(run, runs.base[name]):
                yield finding("new_warning", each.file, each.line, name, f"{name}: {each.message}", _identity(each))
    yield from _stale_extensions(change, runs)
    yield from _uncovered(change, runs)


def _line_of(change: Change, job: str) -> int:
    return change.text(change.project.gate_file).partition(f"[jobs.{job}]")[0].count("\n") + 1


def _as_a_whole(name: str, run: JobRun, base: JobRun, again: JobRun | None) -> tuple[FindingKind, str] | None:
    """What the job's cases or findings do not explain."""
    last = telling_line(run.output)
    if run.exit_code is None:
        return "no_result", f"the {name} job has no result: {run.trouble}"
    if run.trouble or (run.kind == "tests" and not run.cases):
        cause = f"the {name} job has no result: {run.trouble or 'it ran no test'}" + (f" ({last})" if last else "")
        return "job_fails" if base.cases or (run.exit_code and base.exit_code == 0) else "no_result", cause
    if run.kind == "tests" and all(case.status == "skipped" for case in run.cases.values()):
        return "no_result", f"the {name} job skipped every test"
    if run.exit_code == 0:
        is_mended = base.exit_code and not (base.complaints or any(c.status == "passed" for c in base.cases.values()))
        return ("note", f"the {name} job was broken on the base, and works now") if is_mended else None
    if _is_explained(run) or (again and again.exit_code == 0):
        return None
    if base.exit_code == 0 or _is_explained(base):
        return "job_fails", f"the {name} job exits with {run.exit_code} ({last})"
    if run.kind == "build" or _without_figures(run.output) != _without_figures(base.output):
        return "no_result", f"the {name} job fails here and on the base, and its output cannot be compared ({last})"
    return "note", f"the {name} job fails just as it does on the base"


def _is_explained(run: JobRun) -> bool:
    return bool(run.complaints) or any(case.status == "failed" for case in run.cases.values())


def _without_figures(text: str) -> str:
    return re.sub(r"[\d.]+", "", text)[-1_000:]


def _identity(complaint: Complaint) -> tuple[str, str]:
    return _without_figures(complaint.message), complaint.source


def new_complaints(run: JobRun, base: JobRun) -> list[Complaint]:
    return newly(run.complaints, base.complaints, lambda each: _identity(each)[0], lambda each: each.source)


def _stale_extensions(change: Change, runs: Runs) -> Iterator[Finding]:
    """A build that fails without saying so leaves the last extension in place, and the tests pass on that."""
    top = change.project.top
    built = [top / path for path in runs.ignored if EXTENSION.fullmatch(path) and (top / path).is_file()]
    for file in change.files:
        if built and file.change != "removed" and NATIVE_SOURCE.fullmatch(file.path) and not file.is_test:
            newest = max(built, key=lambda path: path.stat().st_mtime_ns)
            if newest.stat().st_mtime_ns < (top / file.path).lstat().st_mtime_ns:
                message = f"the tests ran on {newest.name}, which is older than this file"
                yield finding("stale_build", file.path, 1, newest.name, message, change.tree.files[file.path])


def _uncovered(change: Change, runs: Runs) -> Iterator[Finding]:
    if (wanted := change.project.gate.changed_lines_covered) is None:
        return
    measured = {path for run in runs.main.values() for path in run.covered}
    if not measured:
        yield finding("no_result", change.project.gate_file, 1, "coverage", "no job wrote its coverage report")
        return
    missed, total, suffixes = dict[str, list[int]](), 0, {path.rpartition(".")[2] for path in measured}
    for path, edit in change.edits.items():
        if edit.file.is_test or not roles.SOURCE.fullmatch(path):
            continue
        added = {line.number for line in edit.added}
        covered = added & {line for run in runs.main.values() for line in run.covered.get(path, ())}
        uncovered = added & {line for run in runs.main.values() for line in run.uncovered.get(path, ())}
        # Some tools leave out a file that no test imports.
        if path not in measured and edit.file.change == "added" and path.rpartition(".")[2] in suffixes:
            uncovered = (
                added if any(other.rpartition("/")[0] == path.rpartition("/")[0] for other in measured) else set()
            )
        total += len(covered | uncovered)
        missed[path] = sorted(uncovered - covered)
    if 100 * (total - sum(map(len, missed.values()))) < wanted * total:
        for path, lines in missed.items():
            if lines:
                named = ", ".join(map(str, lines[:_LINES_NAMED])) + (", …" if len(lines) > _LINES_NAMED else "")
                message = f"no test runs the changed lines {named}"
                yield finding("not_covered", path, lines[0], "coverage", message, change.tree.files[path])
