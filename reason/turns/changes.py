"""What a command was given, as a change to a session. What the session already holds is left out."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Literal, TypeVar

import attrs

from reason.evidence.files import Loaded, path_from_label
from reason.evidence.load import INLINE, Evidence, fact_record
from reason.evidence.privacy import NONE_PRIVATE
from reason.evidence.progress import observer
from reason.kernel.answer import OPEN, YES_OR_NO
from reason.kernel.indexed import required_checks
from reason.kernel.judge import Judgement
from reason.readers.file import File
from reason.turns.deriver import Deriver, as_proposed
from reason_contracts import inputs
from reason_contracts.candidate import Candidate
from reason_contracts.errors import InputError, SessionError, suggest
from reason_contracts.inputs import Brief, FileSpec, Receipt, RequiredCheck
from reason_contracts.names import counted
from reason_sessions.events import Change, HeldClaim, HeldFiles, HeldRecord, encode
from reason_sessions.session import Session
from reason_sessions.state import SessionState

T = TypeVar("T")


def _new(given: Mapping[str, T], held: Mapping[str, T]) -> dict[str, T]:
    """Compared as JSON, since to Python `true` equals 1."""
    return {name: value for name, value in given.items() if name not in held or encode(held[name]) != encode(value)}


def of_evidence(deriver: Deriver, evidence: Evidence) -> Change:
    state, brief = deriver.session.state, evidence.brief
    files = {name: _frozen(deriver, name, loaded) for name, loaded in evidence.loaded.items()}
    for name, held in state.files.items():
        places = ((path_from_label(Path(held.root), record.path), record.sha256) for record in held.records)
        if name not in files and any(evidence.private_files.holds(*place) for place in places):
            files[name] = HeldFiles(private=True, spec=FileSpec(path=""))
    needs = {need.proposition.key: need for need in brief.evidence_requirements}
    return Change(
        # Whether a private file has changed is not known, since not even its hash is kept.
        files=_new(files, state.files) | {name: held for name, held in files.items() if held.private},
        data=_new(brief.data, state.data),
        documents=_new(brief.documents, state.documents),
        definitions=_new(brief.definitions, state.definitions),
        aliases=_new(brief.aliases, state.aliases),
        evidence=of_records(state, (r for r in brief.evidence if not r.file and r.source != INLINE)),
        requirements=_new(needs, state.requirements),
        ranks=_new(brief.authority_policy.ranks, state.ranks),
    )


def _frozen(deriver: Deriver, name: str, loaded: Loaded) -> HeldFiles:
    if loaded.source.private:
        paths = tuple(os.path.realpath(path) for record, _, path in loaded.files() if record.private and path)
        spec = attrs.evolve(loaded.wanted[0], path="") if loaded.wanted else FileSpec(path="")
        identities = sorted(NONE_PRIVATE.adding(paths).identities.difference(paths))
        held = HeldFiles(private=True, spec=spec, paths=paths, identities=tuple(identities))
    else:
        held = HeldFiles(str(loaded.root), tuple(record for record, _, _ in loaded.files()))
        deriver.session.unsaved |= {digest: file.whole().data for digest, file in loaded.contents.items()}
    deriver.keep(name, held, loaded)
    return held


def _held_record(record: inputs.Evidence) -> HeldRecord:
    """A `--fact` is numbered by its place on one command line, so in a session it is named by what it says."""
    record_id = record.id
    if record.source == "fact":
        record_id = f"fact_{hashlib.sha256(encode(record.facts).encode()).hexdigest()[:12]}"
    return HeldRecord(record_id, record.source, record.observation, record.facts, record.metadata, record.result)


def of_records(state: SessionState, records: Iterable[inputs.Evidence]) -> dict[str, HeldRecord]:
    return _new({held.id: held for held in map(_held_record, records)}, state.evidence)


def of_premises(state: SessionState, premises: Sequence[tuple[str, str]]) -> dict[str, HeldRecord]:
    """The records that take the place of the facts with these keys."""
    for key, _ in premises:
        if not any(key in state.evidence[holder].facts for holder in state.holders.touching(key)):
            known = [key for record in state.evidence.values() for key in record.facts]
            raise SessionError("state", f'no fact has the key "{key}"; {suggest(key, known[:500])}')
    return {held.id: held for held in (_held_record(fact_record(0, *premise)) for premise in premises)}


def of_context(session: Session, context: Mapping[str, str]) -> dict[str, str]:
    texts = {name: text.encode(errors="replace") for name, text in context.items()}
    digests = {name: hashlib.sha256(text).hexdigest() for name, text in texts.items()}
    session.unsaved |= {digests[name]: text for name, text in texts.items()}
    return _new(digests, session.state.context)


def _held_claims(candidate: Candidate, by: Literal["candidate", "model"]) -> list[tuple[str | None, HeldClaim]]:
    """Each with the id that it asks for. A model's own ids are not kept, since it numbers its claims anew each turn."""
    return [
        (
            claim.id if by == "candidate" or (claim.id or "").startswith((YES_OR_NO, OPEN)) else None,
            HeldClaim(by, **{name: getattr(claim, name) for name in HeldClaim.__struct_fields__[1:]}),
        )
        for claim in candidate.full_claims()
    ]


def of_claims(
    state: SessionState,
    candidate: Candidate,
    by: Literal["candidate", "model"],
    brief: Brief | None = None,
    checks: Sequence[str | RequiredCheck] = (),
) -> dict[str, HeldClaim]:
    """A proposer's claim replaces one with the same written id. Nothing replaces a claim of the owner's."""
    brief = brief or Brief()
    required = required_checks((*brief.checks, *checks)).values()
    offered = [
        *((c.id, "harness_check_", HeldClaim("owner", c.statement, check=c.check)) for c in required),
        *((None, "harness_hypothesis_", HeldClaim("owner", proposition=h)) for h in brief.hypotheses),
        *((claim_id, "c", claim) for claim_id, claim in _held_claims(candidate, by)),
    ]
    claims: dict[str, HeldClaim] = {}
    known = set(map(repr, state.claims.values())) if offered else set()
    written = {claim_id for claim_id, _, _ in offered}
    numbers = {"harness_check_": count(0), "harness_hypothesis_": count(0), "c": count(1)}
    for claim_id, prefix, claim in offered:
        earlier = state.claims.get(claim_id or "")
        if repr(claim) in known and earlier in (None, claim):
            continue
        known.add(repr(claim))
        is_taken = claim_id in claims or (earlier and earlier.by in ("owner", "conjecture"))
        if not (claim_id and claim_id.strip()) or is_taken:
            names = (f"{prefix}{number}" for number in numbers[prefix])
            claim_id = next(name for name in names if name not in state.ids_used and name not in written)
        claims[claim_id] = claim
    return claims


def of_report(deriver: Deriver, report: File) -> Change:
    """A report's claims, read against all of the session's evidence, in place of those of an earlier version."""
    from reason.evidence.report_claims import claims_of

    state = deriver.session.state
    candidate, not_checked = claims_of(report, deriver.evidence())
    if not_checked:
        observer().note(f"note: {counted(len(not_checked), 'sentence')} of {report.path} not checked")
    kept = {repr(claim) for _, claim in _held_claims(candidate, "candidate")}
    earlier = (
        (claim_id, claim)
        for claim_id, claim in state.claims.items()
        if claim.by == "candidate" and (claim.location or "").rpartition(":")[0] == report.path
    )
    withdrawn = tuple(claim_id for claim_id, claim in earlier if repr(claim) not in kept)
    return Change(claims=of_claims(state, candidate, "candidate"), withdrawn=withdrawn)


def of_receipts(deriver: Deriver, receipts: Sequence[Receipt]) -> dict[str, tuple[Receipt, ...]]:
    """Each receipt under the one claim that it names."""
    if not receipts:
        return {}
    candidate, checks, hypotheses = as_proposed(deriver.session.state.claims)
    judgement = Judgement(deriver.evidence().changed(hypotheses=hypotheses), candidate, checks, receipts)
    by_claim: dict[str, tuple[Receipt, ...]] = {}
    for receipt, claim_id in zip(receipts, judgement.receipt_subjects, strict=True):
        by_claim[claim_id] = (*by_claim.get(claim_id, ()), attrs.evolve(receipt, claim_id=claim_id))
    return by_claim


def checked_withdrawals(state: SessionState, claim_ids: Sequence[str]) -> tuple[str, ...]:
    own = [name for name, claim in state.claims.items() if claim.by in ("candidate", "model")] if claim_ids else []
    for claim_id in claim_ids:
        if claim_id not in own:
            advice = suggest(claim_id, own)
            raise InputError(f'"{claim_id}" is no proposer\'s claim, and only those can be withdrawn; {advice}')
    return tuple(claim_ids)
