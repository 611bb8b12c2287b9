"""An inquiry, for people: what stands, what fell and why, and what is still unknown."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from reason.reports.wording import MARKS, place, standing
from reason_contracts.results.inquiry import Conjecture, Inquiry

if TYPE_CHECKING:
    from reason.reports.terminal import Terminal

RESOLUTIONS = {
    "one_survivor": "one explanation survived its checks, and its rivals did not",
    "underdetermined": "underdetermined: the checks do not single out one explanation",
    "no_survivor": "every explanation was refuted",
}


def _conjecture(conjecture: Conjecture) -> Iterator[str]:
    assuming = "".join(f", assuming {premise}" for premise in conjecture.premises)
    yield f"{conjecture.id} {conjecture.status}{assuming}: “{conjecture.statement}”"
    for claim in conjecture.refuters or conjecture.artifact.claims:
        found = claim.problems[0].message if standing(claim) == "undecided" else claim.observed
        yield f"    {MARKS[standing(claim)]} {claim.statement[:300]}  {found}"
        cited = (w for w in claim.witnesses[-1:] if claim.state == "contradicted" or w.start is not None)
        yield from (f"      {place(w)}  {w.sentence or w.value}" for w in cited)
    yield from (f"    note: {note}" for note in conjecture.notes if not conjecture.refuters)


def inquiry_lines(terminal: "Terminal", inquiry: Inquiry) -> Iterator[str]:
    conjectures = (*inquiry.surviving, *inquiry.suspended, *inquiry.refuted)
    lines = [line for conjecture in conjectures for line in _conjecture(conjecture)]
    if conjectures:
        lines.append("The explanations and notes are the model's words. Only the checks were verified.")
    stop = f", stopped: {inquiry.stop_reason.replace('_', ' ')}" if inquiry.stop_reason else ""
    tokens = f", {inquiry.usage.total_tokens:,} tokens" if inquiry.usage else ""
    dossier = "amended since dossier" if inquiry.epoch > 1 else "dossier"
    lines.append(
        f"session {inquiry.thread_id}, {dossier} {inquiry.dossier[:12]}, {inquiry.cycles} cycle(s){tokens}{stop}"
    )
    return terminal.plain([*lines, RESOLUTIONS[inquiry.resolution]])
