"""An inquiry, for people: what stands, what fell and why, and what is still unknown."""

from collections.abc import Iterator
from textwrap import wrap
from typing import TYPE_CHECKING

from reason.reports.wording import MARKS, place, standing
from reason_contracts.names import counted
from reason_contracts.results.inquiry import Conjecture, Inquiry

if TYPE_CHECKING:
    from reason.reports.terminal import Terminal

RESOLUTIONS = {
    "one_survivor": "accept: one explanation survived its checks, and its rivals did not",
    "underdetermined": "unknown: the checks do not single out one explanation",
    "no_survivor": "unknown: every explanation was refuted",
}
_STOPS = {"cancelled": "it was cancelled", "budget_exhausted": "its budget ran out"}
_WIDTH = 116


def _said(text: str, indent: str) -> Iterator[str]:
    """A model's words stand behind a bar, so that none can pass for a check."""
    lines = (line for each in text.splitlines() for line in wrap(each, _WIDTH - len(indent)) or [""])
    return (f"{indent}│ {line}".rstrip() for line in lines)


def _conjecture(conjecture: Conjecture) -> Iterator[str]:
    claims, is_dropped = conjecture.artifact.claims, conjecture.status == "refuted"
    status = "conceded in argument" if conjecture.conceded and not is_dropped else conjecture.status
    remarks: list[str] = ["argument only" if status == "untested" and not claims else status]
    if claims or is_dropped or status == "suspended":
        remarks += (f"building on {premise}" for premise in conjecture.premises)
    if claims and not is_dropped and (partners := [k for k in conjecture.together if k not in conjecture.premises]):
        remarks.append(f"along with {' and '.join(partners)}")
    yield f"  {conjecture.id}, {', '.join(remarks)}"
    yield from _said(conjecture.statement, "    ")
    for claim in conjecture.refuters or claims:
        found = claim.problems[0].message if standing(claim) == "undecided" else claim.observed
        check = f"    {MARKS[standing(claim)]} {claim.statement}"
        yield from [f"{check}  {found}"] if len(f"{check}{found}") < _WIDTH else [check, f"      found: {found}"]
        yield from (f"      {place(w)}  {w.sentence or w.value}" for w in claim.witnesses[:2] if w.start is not None)
    if conjecture.objection and not is_dropped:
        yield from _said(f"Objection: {conjecture.objection}", "    ")
    for claim in (each for each in conjecture.declined if each.state == "contradicted" and not is_dropped):
        yield f"    {MARKS['contradicted']} {claim.statement}"
        yield f"      found: {claim.observed}; this is the critic's check, and the defender declined it unseen"


def _sections(inquiry: Inquiry) -> Iterator[str]:
    if account := inquiry.account:
        yield from ("Account, as the model argues it", *_said(account.summary, "  "), "")
    alive = [each for each in inquiry.surviving if not each.conceded]
    dropped = [*(each for each in inquiry.surviving if each.conceded), *inquiry.suspended, *inquiry.refuted]
    for title, conjectures in (
        ("Still standing" if inquiry.finished else "Proposed so far", alive),
        ("Dropped", dropped),
    ):
        if conjectures:
            yield from (title, *(line for each in conjectures for line in _conjecture(each)), "")
    if account and account.observation:
        yield from ("What would decide it", *_said(account.observation, "  "))
        yield from (*([f"  as a check, not run: {account.check}"] if account.check else ()), "")


def _outcome(inquiry: Inquiry) -> str:
    details = f"see `reason session inspect {inquiry.thread_id}`"
    if inquiry.verdict == "reject":
        return f"reject: a check that the session holds besides the explanations failed; {details}"
    if not inquiry.finished:
        cause = _STOPS.get(inquiry.stop_reason or "", "it failed or was interrupted")
        return f"unknown: this is no finding, since {cause}; go on with `reason session continue {inquiry.thread_id}`"
    if inquiry.surviving and not any(each.artifact.claims for each in (*inquiry.surviving, *inquiry.refuted)):
        return "unknown: all of this is argument, and nothing was checked"
    if inquiry.resolution == "one_survivor" and inquiry.verdict != "accept":
        return f"unknown: one explanation survived, but another check is undecided or a file has changed; {details}"
    return RESOLUTIONS[inquiry.resolution]


def inquiry_lines(terminal: "Terminal", inquiry: Inquiry) -> Iterator[str]:
    tokens = f", {inquiry.usage.total_tokens:,} tokens" if inquiry.usage else ""
    about = f"session {inquiry.thread_id}, dossier {inquiry.dossier[:12]}, {counted(inquiry.cycles, 'cycle')}{tokens}"
    return terminal.plain(
        [*_sections(inquiry), "What stands behind │ is the model's, and is not verified.", about, _outcome(inquiry)]
    )
