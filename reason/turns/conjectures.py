"""Where an inquiry stands. No status is stored, so correcting evidence reinstates what it had refuted."""

import hashlib
from collections.abc import Iterable, Mapping

import attrs
from msgspec.structs import astuple

from reason.kernel.claims import as_outdated
from reason.kernel.verdict import verdict_of_inquiry
from reason.turns.deriver import Deriver
from reason_contracts.claims import Claim
from reason_contracts.codec import to_json, unstructure
from reason_contracts.results.inquiry import Account, Conjecture, Inquiry
from reason_sessions.events import HeldFiles


def describe_inquiry(deriver: Deriver, *, outdated: str | None = None) -> Inquiry:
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
            together=held.together,
            objection=held.objection,
            reply=held.reply,
            conceded=held.conceded,
            declined=tuple(deriver.claims(() if outdated else held.declined).values()),
        )
        for name, held in state.conjectures.items()
    ]

    def having(*statuses: str) -> tuple[Conjecture, ...]:
        return tuple(each for status in statuses for each in conjectures if each.status == status)

    undecided = [claim for claim in claims if claim.state not in ("supported", "contradicted")]
    is_cut_short = session.is_in_turn or not session.cycles or bool(session.last_turn and session.last_turn.withheld)
    resolution = "underdetermined" if is_cut_short else deriver.resolution(standing)
    return Inquiry(
        thread_id=session.thread_id,
        store=str(session.path),
        question=state.task,
        dossier=dossier_of(state.files),
        epoch=session.turns - session.cycles,
        cycles=session.cycles,
        resolution=resolution,
        verdict=verdict_of_inquiry(resolution),
        finished=not is_cut_short,
        account=Account(*astuple(state.account)) if state.account and not outdated else None,
        facts=_distinct(claim for claim in claims if claim.state == "supported"),
        surviving=having("supported", "untested"),
        refuted=having("refuted"),
        suspended=having("suspended"),
        conflicts=_distinct(claim for claim in undecided if claim.problems[0].code == "conflicting_evidence"),
        unknowns=_distinct(claim for claim in undecided if claim.problems[0].code != "conflicting_evidence"),
    )


def _distinct(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    return tuple({claim.statement: claim for claim in claims}.values())


def dossier_of(files: Mapping[str, HeldFiles]) -> str:
    """The digest of a session's files, other than private ones."""
    records = [
        unstructure(attrs.evolve(record, pattern=None)) for _, held in sorted(files.items()) for record in held.records
    ]
    return hashlib.sha256(to_json(records, indent=0)).hexdigest()
