"""What `reason gate` recorded of a change, as checks see it."""

from collections import Counter
from fractions import Fraction
from typing import get_args

from reason.kernel import gate_rules
from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Quantity, Record, Value
from reason.readers import json_text
from reason.readers.ci.capture import Run
from reason.readers.file import File, Reading
from reason_contracts.claims import Witness
from reason_contracts.codec import structure
from reason_contracts.gate import GateRecord, JobKind, Share, Status

_CASE_COLUMNS = ("name", "classname", "file", "status", "was", "is_new", "shows_a_fix")


def read(file: File) -> Reading:
    record = structure(json_text.parse(file.data, file.path), GateRecord, file.path)
    passes = Record({each.id: gate_rules.passes(each) for each in record.findings})
    passes.behind = {each.id: (Witness(each.file, each.message, each.line),) for each in record.findings}
    findings = [(each.id, each.kind, each.file, each.message, passes[each.id]) for each in record.findings]
    files = [(each.path, each.change, each.is_test) for each in record.files]
    gate = Run(
        base=record.base,
        passes=passes,
        findings=_table(("id", "kind", "file", "message", "passes"), findings, file),
        files=_table(("path", "change", "is_test"), files, file),
        tests=_tests(record, file),
        lint=_jobs(record, "lint", file),
        types=_jobs(record, "types", file),
        build=_jobs(record, "build", file),
        not_run=_not_run("job that runs this"),
        **_coverage("coverage", record.coverage),
        **_coverage("coverage_before", record.coverage_before),
    )
    gate.tree, gate.report_paths, gate.report_digests = record.tree, set(), set()
    return Reading(gate)


def _table(header: tuple[str, ...], rows: list[Value], file: File) -> Table:
    return Table(header, rows, file.path, [None] * len(rows), choices={"status": get_args(Status)})


def _not_run(what: str) -> Undecided:
    return Undecided("missing_evidence", f"the gate has no {what}", "add it to reason.toml", "evidence")


def _tests(record: GateRecord, file: File) -> Value:
    if not record.cases:
        return Undecided("missing_evidence", "no test ran", "make the job run the tests", "work")
    counts = Counter(case.status for case in record.cases)
    rows = [
        (c.name, c.classname, c.file, c.status, c.before or "absent", c.before is None, c.shows_a_fix)
        for c in record.cases
    ]
    return Record(
        {status: counts[status] for status in get_args(Status)},
        total=len(rows),
        total_before=record.tests_before,
        added=record.tests_added,
        edited=record.tests_edited,
        removed=record.tests_removed,
        cases=_table(_CASE_COLUMNS, rows, file),
    )


def _jobs(record: GateRecord, kind: JobKind, file: File) -> Value:
    jobs = [job for job in record.jobs.values() if job.kind == kind]
    if not jobs:
        return _not_run(f"{kind} job")
    if any(job.exit_code is None for job in jobs):
        return Undecided("missing_evidence", f"the {kind} job did not end", "make it run to its end", "work")
    files = [(path,) for job in jobs for path in job.complaints]
    return Record(
        succeeded=all(job.exit_code == 0 for job in jobs),
        is_worse=any(job.is_worse for job in jobs),
        total=len(files),
        total_before=sum(job.complaints_before for job in jobs),
        findings=_table(("file",), files, file),
    )


def _coverage(name: str, share: Share | None) -> dict[str, Value]:
    names = name, f"{name}_with_branches"
    if share is None or not share.total:
        return dict.fromkeys(names, _not_run("coverage report"))
    both = Fraction(share.covered + share.branches_covered, share.total + share.branches_total)
    return {names[0]: Quantity(Fraction(100 * share.covered, share.total), "%"), names[1]: Quantity(100 * both, "%")}
