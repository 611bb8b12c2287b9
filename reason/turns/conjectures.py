"""Where an inquiry stands. No status is stored, so correcting evidence reinstates what it had refuted."""

from collections.abc import Iterable

from reason.kernel.claims import as_outdated
from reason.turns.deriver import Deriver
from reason_contracts.budget import Spent
from reason_contracts.claims import Claim
from reason_contracts.results.inquiry import Conjecture, Inquiry, StopReason


def describe_inquiry(
    deriver: Deriver, stop_reason: StopReason | None = None, usage: Spent | None = None, *, outdated: str | None = None
) -> Inquiry:
    """`outdated` says why the evidence no longer stands, and so leaves every conjecture undecided."""
    session, state = deriver.session, deriver.session.state
    # Each is judged by itself, so that its artifact holds no rival's failure.
    judged = {name: deriver.judge(held.commitments) for name, held in state.conjectures.items()}
    claims = [claim for judgement in judged.values() for claim in judgement.claims]
    if outdated:
        claims = [as_outdated(claim, outdated) for claim in claims]
    standing = deriver.standings({claim.id: claim.state for claim in claims})
    conjectures = [
        Conjecture(
            id=name,
            statement=held.statement,
            stance=held.stance,
            status=standing[name],
            premises=held.premises,
            refuters=tuple(claim for claim in judged[name].claims if claim.state == "contradicted" and not outdated),
            notes=held.notes,
            artifact=judged[name].artifact,
        )
        for name, held in state.conjectures.items()
    ]

    def having(*statuses: str) -> tuple[Conjecture, ...]:
        return tuple(each for status in statuses for each in conjectures if each.status == status)

    undecided = [claim for claim in claims if claim.state not in ("supported", "contradicted")]
    return Inquiry(
        thread_id=session.thread_id,
        store=str(session.path),
        question=state.task,
        dossier=session.started.dossier or "",
        epoch=session.turns - session.cycles,
        cycles=session.cycles,
        stop_reason=stop_reason,
        resolution=deriver.resolution(standing),
        facts=_distinct(claim for claim in claims if claim.state == "supported"),
        surviving=having("supported", "untested"),
        refuted=having("refuted"),
        suspended=having("suspended"),
        conflicts=_distinct(claim for claim in undecided if claim.problems[0].code == "conflicting_evidence"),
        unknowns=_distinct(claim for claim in undecided if claim.problems[0].code != "conflicting_evidence"),
        usage=usage,
    )


def _distinct(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    return tuple({claim.statement: claim for claim in claims}.values())
