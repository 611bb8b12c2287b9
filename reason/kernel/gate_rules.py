"""What each kind of finding means for a change, and what to do about it."""

from reason.kernel.language.undecided import Undecided
from reason_contracts.gate import Finding, FindingKind

_REJECTED: dict[FindingKind, str] = {
    "job_fails": "make it pass again",
    "test_fails": "mend the code",
    "test_skipped": "make it run and pass",
    "test_removed": "put it back",
    "new_warning": "mend it",
}
_UNDECIDED: dict[FindingKind, str] = {
    "test_made_to_fit": "mend the code, or say that the behaviour changed",
    "test_weakened": "restore it, or say why",
    "test_not_run": "have a job run it",
    "new_test_flaky": "make it steady",
    "suppression": "mend the cause, or say why not",
    "setting": "undo it, or say why",
    "not_covered": "test them",
    "stale_build": "build it again, and read the build's output",
    "no_result": "make the job run to its end",
    "not_compared": "add a build job or `link` to reason.toml",
}


def advice(finding: Finding) -> str:
    return _REJECTED.get(finding.kind) or _UNDECIDED.get(finding.kind, "")


def passes(finding: Finding) -> bool | Undecided:
    if finding.kind in _UNDECIDED:
        return Undecided("needs_review", finding.message, advice(finding), "work")
    # A kind that no table lists must not pass by default.
    return finding.kind == "note"
