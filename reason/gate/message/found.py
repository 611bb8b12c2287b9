"""What the runs showed about the subject of a claim, in a few words."""

from collections import Counter

from reason.gate.message.reading import Said, quoted
from reason_contracts.gate import ComparedCase, GateRecord, Share

_MOST_NAMED = 4


def found(said: Said, record: GateRecord) -> str:
    if said.check == "gate.not_run":
        return "the gate did not run that"
    if said.about == "tests":
        return _tests(said, record)
    if said.about == "fix":
        names = [case.name for case in record.cases if case.shows_a_fix]
        return f"{_some(names)} failed on the base's code" if names else "no test went from failing to passing"
    if said.about == "files":
        return _files(said.detail, record)
    if said.about == "coverage":
        now, before = _percentage(record.coverage), _percentage(record.coverage_before)
        return f"{now} of lines, and {before} on the base" if record.coverage else "no job measures coverage"
    jobs = [job for job in record.jobs.values() if job.kind == said.about]
    shown = (f"`{job.command}` exits with {job.exit_code}, and reports {len(job.complaints):,}" for job in jobs)
    return "; ".join(shown) or ("" if said.about == "other" else f"the gate has no {said.about} job")


def tally(cases: list[ComparedCase]) -> str:
    counts = Counter(case.status for case in cases)
    others = (f"{counts[status]:,} {status}" for status in ("failed", "skipped") if counts[status])
    return ", ".join([f"{counts['passed']:,} passed", *others])


def _tests(said: Said, record: GateRecord) -> str:
    if not said.detail and (
        "is_test" in said.check or any(f".{w}" in said.check for w in ("added", "edited", "removed"))
    ):
        return f"{record.tests_added:,} tests added, {record.tests_edited:,} edited, {record.tests_removed:,} removed"
    cases = list(record.cases)
    if "is_new" in said.detail:
        cases = [case for case in cases if (case.before is None) != said.detail.startswith("not")]
    elif said.detail:
        cases = [case for case in cases if quoted(case.name) in said.detail or quoted(case.file) in said.detail]
    return tally(cases) if cases else "no such test ran"


def _files(path: str, record: GateRecord) -> str:
    if not path:
        return f"{len(record.files):,} changed" + (f": {_some([f.path for f in record.files])}" if record.files else "")
    change = next((file.change for file in record.files if file.path == path), None)
    return (
        f"{path} was {change}" if change else f"{path} is unchanged" if path in record.tree else f"there is no {path}"
    )


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _percentage(share: Share | None) -> str:
    return f"{share.covered / share.total:.1%}" if share and share.total else "unmeasured"
