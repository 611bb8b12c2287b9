"""An answer from retrieved sources: who says what, and the Markdown report."""

from collections.abc import Iterator, Sequence

from reason.kernel.answer import visible_claims
from reason.reports.claim_view import finding
from reason.reports.markdown import code
from reason.reports.wording import MARKS, escape_controls, place, standing
from reason_contracts.artifact import Artifact
from reason_contracts.claims import Verdict, Witness
from reason_contracts.names import counted
from reason_contracts.results.answer import Corroboration, Testimony
from reason_contracts.results.library import REPORT_MARK

OPINION = "Each quote was found in its source. Whether a passage bears on the question is the model's opinion."
_MARKS = {"agrees": "+", "disagrees": "−"}


def _headline(found: Corroboration) -> str:
    if found.outcome == "disputed":
        return "the sources disagree"
    return f"backed by {counted(found.independent, 'independent source')}; {found.required} required"


def _relevant(found: Corroboration) -> Iterator[tuple[Testimony, str, str]]:
    """Each source that bears on the claim, with its place and a remark."""
    first: dict[str, str] = {}
    for each in (testimony for testimony in found.testimonies if testimony.stance in _MARKS):
        remarks = ["the model's opinion"] if each.judged_by == "model" else []
        if each.stance == "agrees" and (twin := first.setdefault(each.origin, each.source)) != each.source:
            remarks.append(f"counts as one with {twin}")
        yield each, place(Witness(each.source, "", each.line, each.page)), "; ".join(remarks)


def corroboration_lines(found: Sequence[Corroboration]) -> Iterator[str]:
    for each in found:
        yield f"{_headline(each)}:" if each.testimonies else _headline(each)
        for testimony, where, remark in _relevant(each):
            yield f"  {_MARKS[testimony.stance]} {where}  “{testimony.text}”" + (f"  ({remark})" if remark else "")
    if found:
        yield OPINION


def _cell(text: str) -> str:
    return code(escape_controls(text)).replace("|", "\\|")


def markdown(verdict: Verdict, artifact: Artifact, found: Sequence[Corroboration]) -> str:
    told = visible_claims(artifact.claims)
    lines = [
        f"# {code(escape_controls(artifact.task))}",
        "",
        f"Verdict: **{verdict}**. {REPORT_MARK} {OPINION}",
        "",
        "## Answer",
        "",
    ]
    for claim in told:
        is_finding = claim.state == "supported" and not claim.required
        lines.append(
            f"- {MARKS[standing(claim)]} {code(escape_controls(finding(claim) if is_finding else claim.statement))}"
        )
        if is_finding:
            lines.append(f"  - check: {code(escape_controls(claim.statement))}")
        lines += (f"  - source: {code(escape_controls(place(witness)))}" for witness in claim.witnesses)
    if not told:
        lines.append("No answer could be verified.")
    for each in found:
        lines += [
            "",
            f"## {_headline(each).capitalize()}",
            "",
            "| Stance | Source | Says | Note |",
            "|---|---|---|---|",
        ]
        lines += (
            f"| {testimony.stance} | {_cell(where)} | {_cell(testimony.text)} | {remark and _cell(remark)} |"
            for testimony, where, remark in _relevant(each)
        )
    results = [record.result for record in artifact.evidence if record.result and record.result.sources is not None]
    if sources := [source for result in results for source in result.sources or ()]:
        lines += ["", "## Sources read", "", "| Source | SHA-256 | Counts as one with |", "|---|---|---|"]
        lines += (
            f"| {_cell(s.source)} | `{s.sha256}` | {_cell(s.origin) if s.origin != s.source else ''} |" for s in sources
        )
    if notes := [note for result in results for note in result.notes or ()]:
        lines += ["", "## Notes", "", *(f"- {code(escape_controls(note))}" for note in notes)]
    return "\n".join([*lines, ""])
