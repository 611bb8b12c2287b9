"""Auditing a report that is being worked on: its own checks, the user's edits, and a model's for the rest."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reason.ask.annotate import with_checks, with_checks_set
from reason.ask.audit import audit
from reason.ask.options import ProposalOptions
from reason.ask.workplace import workplace
from reason.evidence.case import Case, OwnersSide
from reason.evidence.report_claims import claims_of
from reason.models.options import ModelOptions
from reason.readers.file import File
from reason.readers.reports import markdown_of
from reason_contracts.artifact import ReportRecord

REPORT_NAME = "report.md"


class AuditRequest(NamedTuple):
    """`checks` take the place of those of the sentences with these numbers. With no `model`, none are written."""

    owner: OwnersSide
    report: File
    checks: Mapping[int, Sequence[str]] = {}
    model: ModelOptions | None = None
    proposal: ProposalOptions = ProposalOptions()


def run_audit(request: AuditRequest) -> tuple[File, Case]:
    """The report in Markdown with all its checks, and the case that `reason check` would make of that."""
    case, given = request.owner.case(), request.report
    report = as_report_file(with_checks_set(given, markdown_of(given), request.checks))
    if request.model:
        place = workplace(request.model.open(), request.proposal, case.evidence)
        claims = audit(case, report, place).candidate.full_claims()
        report = as_report_file(with_checks(report, claims, case.evidence))
    candidate, not_checked = claims_of(report, case.evidence)
    return report, case._replace(candidate=candidate, report=ReportRecord(REPORT_NAME, report.digest(), not_checked))


def as_report_file(text: str) -> File:
    return File(text.encode(errors="replace"), REPORT_NAME)
