"""From a change to its record: run the jobs, and note all that they and the edits show."""

import os
from collections.abc import Iterable

from reason.evidence.redaction import Redactor
from reason.evidence.worktree import saved_form
from reason.gate.change import Change
from reason.gate.findings import definitions, jobs
from reason.gate.findings.cases import Cases
from reason.gate.findings.finding import finding
from reason.gate.findings.places import Places
from reason.gate.findings.settings import settings
from reason.gate.findings.stand_ins import stand_ins
from reason.gate.findings.suppressions import suppressions
from reason.gate.runs import environment
from reason.gate.runs.four_runs import FourRuns, Results
from reason.gate.source.test_edits import TestEdits
from reason_contracts.gate import Finding, GateRecord, JobSummary, Share

# One test gets one finding: the first of these that it has.
_ABOUT_ONE_TEST = ("test_skipped", "test_removed", "test_made_to_fit", "test_not_run", "test_weakened")


def record_of(change: Change) -> GateRecord:
    # Before the jobs run, since they might edit the files.
    edits = TestEdits(change)
    runs, places = FourRuns(change).run(), Places(change, edits)
    suites = [Cases(name, runs, places) for name, run in runs.main.items() if run.kind == "tests"]
    of_jobs = list(jobs.of_jobs(change, runs))
    findings = [
        *of_jobs,
        *(each for suite in suites for each in suite.findings()),
        *definitions.not_run(change, edits, [case for suite in suites for case in suite.now.values()]),
        *definitions.weakened(edits),
        *stand_ins(change, edits),
        *suppressions(change),
        *settings(change, runs.ignored),
        *_notes(change),
    ]
    summaries = {
        name: JobSummary(
            run.kind,
            run.command,
            run.exit_code,
            tuple(each.file for each in run.complaints),
            len(runs.base[name].complaints),
            is_worse=any(each.subject == name and each.kind != "note" for each in of_jobs),
        )
        for name, run in runs.main.items()
    }
    return GateRecord(
        schema_version="reason-gate-v1",
        base=change.project.base,
        findings=_distinct(findings),
        files=tuple(change.files),
        jobs=summaries,
        cases=tuple(case for suite in suites for case in suite.compared()),
        tests_before=sum(len(run.cases) for run in runs.base.values()),
        tests_added=len(edits.added),
        tests_edited=len(edits.edited),
        tests_removed=sum(new is None for _, new in edits.pairs),
        coverage=_share(runs.main),
        coverage_before=_share(runs.base),
        tree=saved_form(runs.tree),
    )


def _notes(change: Change) -> Iterable[Finding]:
    project = change.project
    if project.is_its_own:
        message = "the base has no gate yet, so the change is judged by its own; commit this file"
        yield finding("note", project.gate_file, 1, "gate", message)
    if not change.files:
        message = "nothing differs from the base; to judge work that is committed on it, give --base"
        yield finding("note", project.gate_file, 1, "base", message)
    for name in environment.selecting():
        yield finding("note", project.gate_file, 1, name, f"the jobs ran without {name}, which can leave tests out")


def _distinct(findings: list[Finding]) -> tuple[Finding, ...]:
    first: dict[tuple[str, str], Finding] = {}
    for kind in _ABOUT_ONE_TEST:
        for each in (each for each in findings if each.kind == kind):
            first.setdefault((each.file, each.subject), each)
    unloadable = {each.file for each in findings if each.kind == "test_made_to_fit" and each.subject == each.file}
    kept: dict[str, Finding] = {}
    redactor = Redactor(os.environ)
    for each in findings:
        chosen = first.get((each.file, each.subject), each)
        is_outranked = each.kind in (*_ABOUT_ONE_TEST, "note") and chosen.kind != each.kind
        if not (is_outranked or (each.kind == "test_weakened" and each.file in unloadable)):
            each.message = redactor.text(each.message)
            kept.setdefault(each.id, each)
    return tuple(kept.values())


def _share(results: Results) -> Share | None:
    covered = {(path, line) for run in results.values() for path, lines in run.covered.items() for line in lines}
    missed = {(path, line) for run in results.values() for path, lines in run.uncovered.items() for line in lines}
    branches = max((run.branches_covered, run.branches_total) for run in results.values())
    return Share(len(covered), len(covered | missed), *branches) if covered or missed else None
