"""What a command found, in the one shape that every format is written from."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from reason.reports.claim_view import ClaimView, view_of
from reason.reports.wording import clipped, failures_first, invalidity, not_checked_line, place, standing, summary
from reason_contracts.claims import Claim, Verdict

if TYPE_CHECKING:
    from reason.reports.document import Document
    from reason_contracts.artifact import NotChecked
    from reason_contracts.results.checks import Verification

MAX_NOTES = 20
_STATES = {"accept": "supported", "reject": "contradicted", "unknown": "undecided"}


class Report(NamedTuple):
    """`state` is a claim's standing, or `invalid` or `failed`. Only `supported` is a pass."""

    state: str
    headline: str
    claims: Sequence[Claim] = ()
    notes: Sequence[str] = ()
    document: "Document | None" = None

    @classmethod
    def of_claims(
        cls,
        verdict: Verdict,
        claims: Sequence[Claim],
        notes: Sequence[str] = (),
        not_checked: "Sequence[NotChecked]" = (),
    ) -> "Report":
        state = _STATES[verdict] if claims else "undecided"
        notes = [*_bounded(notes), *_bounded(list(map(not_checked_line, not_checked)))]
        return cls(state, summary(verdict, claims, len(not_checked)), failures_first(claims), notes)

    @classmethod
    def of_document(
        cls, verdict: Verdict, claims: Sequence[Claim], notes: Sequence[str], document: "Document"
    ) -> "Report":
        from reason.reports.marked import headline

        return cls(_STATES[verdict], headline(verdict, document.sentences), claims, _bounded(notes), document)

    @classmethod
    def of_verification(cls, result: "Verification") -> "Report":
        notes = [f"{diagnostic.code}: {diagnostic.message}" for diagnostic in result.diagnostics]
        if not result.valid:
            # No claim is listed, since one that holds would be counted as a pass.
            return cls("invalid", invalidity(result.diagnostics), (), _bounded(notes))
        if result.anchored:
            report = cls.of_claims(result.verdict, result.claims, notes)
            return report._replace(headline=f"{report.headline}; the artifact is valid")
        headline = f"{result.verdict}: this follows from the artifact's own evidence and checks"
        return cls(_STATES[result.verdict], headline, (), _bounded(notes))

    @classmethod
    def of_failure(cls, message: str) -> "Report":
        return cls("failed", "error: the command failed, and there is no verdict", (), _bounded([message]))


class Entry(NamedTuple):
    """One item of a format that is a flat list. Control characters are spelt out; markup is not yet escaped."""

    state: str
    title: str
    details: Sequence[str]
    claim: Claim | None = None


def entries(report: Report) -> Iterator[Entry]:
    """The claims, after the outcome itself if no claim shows it: an empty list would read as a pass."""
    if all(standing(claim) != report.state for claim in report.claims):
        yield Entry(report.state, report.headline, report.notes)
    for claim in report.claims:
        view = view_of(claim)
        yield Entry(view.state, clipped(view.tested), [clipped(line) for line in _details(view)], claim)


def _details(view: ClaimView) -> Iterator[str]:
    if view.found:
        yield f"found: {view.found}"
    if view.location:
        yield f"at {view.location}"
    yield from view.sentence_lines()
    for witness in view.witnesses:
        yield f"{place(witness)}  {witness.sentence or witness.value}"
    for cause, code, hint in view.advice:
        if cause:
            yield f"{cause} [{code}]"
        yield f"→ {hint}"


def _bounded(notes: Sequence[str]) -> list[str]:
    shown = [clipped(note, 1000) for note in notes[:MAX_NOTES]]
    return [*shown, f"… and {len(notes) - MAX_NOTES:,} more"] if len(notes) > MAX_NOTES else shown
