"""Where an inquiry stands. No status is stored, so correcting evidence reinstates what it had refuted."""

from collections.abc import Iterable, Mapping

from reason.kernel.conjectures import Stake, Standing, standings
from reason.kernel.judge import Judgement
from reason.turns.deriver import as_proposed
from reason_contracts.budget import Spent
from reason_contracts.claims import Claim
from reason_contracts.results.inquiry import Conjecture, Inquiry, StopReason
from reason_sessions.session import Session


def standing_of(session: Session, states: Mapping[str, str]) -> dict[str, Standing]:
    stakes = {name: Stake(held["commitments"], held["premises"]) for name, held in session.world.conjectures.items()}
    return standings(stakes, states)


def _judged(session: Session, commitments: Iterable[str]) -> Judgement:
    """One conjecture's commitments by themselves, so that its artifact holds no rival's failure."""
    claims = {claim_id: session.world.claims[claim_id] for claim_id in commitments}
    evidence = session.deriver.evidence({key for claim in claims.values() for key in session.deriver.reads(claim)})
    return Judgement(evidence, as_proposed(claims)[0])


def _once(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    return tuple({claim.statement: claim for claim in claims}.values())


def describe_inquiry(session: Session, stop_reason: StopReason | None = None, usage: Spent | None = None) -> Inquiry:
    world = session.world
    judged = {name: _judged(session, held["commitments"]) for name, held in world.conjectures.items()}
    claims = [claim for judgement in judged.values() for claim in judgement.claims]
    statuses = standing_of(session, {claim.id: claim.state for claim in claims})
    conjectures = [
        Conjecture(
            id=name,
            statement=held["statement"],
            stance=held["stance"],
            status=statuses[name],
            premises=tuple(held["premises"]),
            refuters=tuple(claim for claim in judged[name].claims if claim.state == "contradicted"),
            notes=tuple(held["notes"]),
            artifact=judged[name].artifact,
        )
        for name, held in world.conjectures.items()
    ]
    surviving = sorted((c for c in conjectures if c.status in ("supported", "untested")), key=lambda c: c.status)
    refuted = [c for c in conjectures if c.status == "refuted"]
    # One that another builds on is part of that explanation, and no rival to it.
    rivals = [c for c in surviving if not any(c.id in other.premises for other in surviving)]
    is_settled = len(rivals) == 1 and rivals[0].status == "supported" and refuted
    undecided = [claim for claim in claims if claim.state not in ("supported", "contradicted")]
    return Inquiry(
        thread_id=session.about["thread_id"],
        store=str(session.path),
        question=world.task,
        dossier=session.about["dossier"],
        epoch=session.turns - session.cycles,
        cycles=session.cycles,
        stop_reason=stop_reason,
        resolution="one_survivor" if is_settled else "underdetermined" if surviving or not refuted else "no_survivor",
        facts=_once(claim for claim in claims if claim.state == "supported"),
        surviving=tuple(surviving),
        refuted=tuple(refuted),
        suspended=tuple(c for c in conjectures if c.status == "suspended"),
        conflicts=_once(claim for claim in undecided if claim.problems[0].code == "conflicting_evidence"),
        unknowns=_once(claim for claim in undecided if claim.problems[0].code != "conflicting_evidence"),
        usage=usage,
    )
