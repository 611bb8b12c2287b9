"""What a command was given, as a change to a session. What the session already holds is left out."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from reason.evidence.files import Loaded, path_from_label
from reason.evidence.load import INLINE, Evidence, fact_record
from reason.kernel.ground import required_checks
from reason.kernel.judge import Judgement
from reason.turns.deriver import as_proposed
from reason.turns.earlier_options import private_files
from reason_contracts import inputs
from reason_contracts.candidate import Candidate, CandidateClaim
from reason_contracts.codec import unstructure
from reason_contracts.errors import InputError, SessionError, suggest
from reason_sessions.session import Session, decode, encode
from reason_sessions.state import Plain


def _new(given: Mapping[str, Any], held: Mapping[str, Any]) -> Plain:
    return {name: value for name, value in given.items() if name not in held or encode(held[name]) != encode(value)}


def pruned(change: Plain) -> Plain:
    """As it will be read back, without its empty parts."""
    return decode(encode({part: value for part, value in change.items() if value}))  # type: ignore[no-any-return]


def of_evidence(session: Session, evidence: Evidence) -> Plain:
    evidence = evidence.with_private(private_files(session))
    world, brief = session.world, evidence.brief
    files = {name: _frozen(session, name, loaded) for name, loaded in evidence.loaded.items()}
    for name, held in world.named["files"].items():
        places = ((path_from_label(Path(held["root"]), r["path"]), r["sha256"]) for r in held.get("records", ()))
        if name not in files and any(evidence.private_files.holds(*place) for place in places):
            files[name] = {"private": True, "options": {}}
    needs = {need.proposition.key: unstructure(need) for need in brief.evidence_requirements}
    given = (record for record in brief.evidence if not record.file and record.source != INLINE)
    return {
        **{part: _new(getattr(brief, part), world.named[part]) for part in ("data", "documents", "definitions")},
        # Whether a private file has changed is not known, since not even its hash is kept.
        "files": _new(files, world.named["files"]) | {name: held for name, held in files.items() if "private" in held},
        "evidence": of_records(session, given),
        "requirements": _new(needs, world.requirements),
        "ranks": _new(brief.authority_policy.ranks, world.ranks),
    }


def _frozen(session: Session, name: str, loaded: Loaded) -> Plain:
    files: Plain
    if loaded.source.private:
        paths = [os.path.realpath(path) for record, _, path in loaded.files() if record.private and path]
        options = unstructure(loaded.wanted[0]) if loaded.wanted else {}
        files = {"private": True, "paths": paths, "options": {k: v for k, v in options.items() if k != "path"}}
    else:
        files = {"root": str(loaded.root), "records": [unstructure(record.file) for record in loaded.records]}
        session.unsaved |= loaded.contents
    session.deriver.keep(name, files, loaded)
    return files


def _named(record: Plain) -> Plain:
    """A `--fact` is numbered by its place on one command line, so in a session it is named by what it says."""
    if record["source"] != "fact":
        return record
    return record | {"id": f"fact_{hashlib.sha256(encode(record['facts']).encode()).hexdigest()[:12]}"}


def of_records(session: Session, records: Iterable[inputs.Evidence]) -> Plain:
    return _new({record["id"]: record for record in map(_named, map(unstructure, records))}, session.world.evidence)


def of_premises(session: Session, premises: Sequence[tuple[str, str]]) -> Plain:
    world = session.world
    for key, _ in premises:
        if not any(key in world.evidence[holder]["facts"] for holder in world.holders.touching(key)):
            known = [key for record in world.evidence.values() for key in record["facts"]]
            raise SessionError("state", f'no fact has the key "{key}"; {suggest(key, known[:500])}')
    records = {
        record["id"]: record for record in (_named(unstructure(fact_record(0, *premise))) for premise in premises)
    }
    return {"retracted": [key for key, _ in premises], "evidence": records}


def of_context(session: Session, context: Mapping[str, str]) -> Plain:
    texts = {name: text.encode(errors="replace") for name, text in context.items()}
    digests = {name: hashlib.sha256(text).hexdigest() for name, text in texts.items()}
    session.unsaved |= {digests[name]: text for name, text in texts.items()}
    return _new(digests, session.world.context)


def of_claims(
    session: Session,
    candidate: Candidate,
    by: str,
    evidence: Evidence | None = None,
    checks: Sequence[str | inputs.RequiredCheck] = (),
) -> Plain:
    """A proposer's claim replaces one with the same written id. Nothing replaces a claim of the owner's."""
    held, brief = session.world.claims, evidence.brief if evidence else inputs.Brief()
    offered: list[tuple[str | None, str, Plain]] = []
    for check in required_checks((*brief.checks, *checks)).values():
        offered.append((check.id, "harness_check_", {"by": "owner", **unstructure(check)}))
    offered += ((None, "harness_hypothesis_", {"by": "owner", "proposition": unstructure(h)}) for h in brief.hypotheses)
    for claim in candidate.spelt_out().claims:
        if isinstance(claim, CandidateClaim):
            offered.append((claim.id if by == "candidate" else None, "c", {"by": by, **unstructure(claim)}))

    claims: Plain = {}
    known = {encode(claim) for claim in held.values()} if offered else set()
    written = {claim_id for claim_id, _, _ in offered}
    numbers = {prefix: count(int(prefix == "c")) for _, prefix, _ in offered}
    for claim_id, prefix, fields in offered:
        fields = {name: value for name, value in fields.items() if name not in ("id", "evidence_ids")}
        if encode(fields) in known and (not claim_id or claim_id not in held or held[claim_id] == fields):
            continue
        known.add(encode(fields))
        if (
            not (claim_id and claim_id.strip())
            or claim_id in claims
            or held.get(claim_id, {}).get("by") in ("owner", "conjecture")
        ):
            names = (f"{prefix}{number}" for number in numbers[prefix])
            claim_id = next(name for name in names if name not in session.world.ids_used and name not in written)
        claims[claim_id] = fields
    return claims


def of_receipts(session: Session, receipts: Sequence[inputs.Receipt]) -> Plain:
    """Each receipt under the one claim that it names."""
    if not receipts:
        return {}
    candidate, checks, hypotheses = as_proposed(session.world.claims)
    evidence = session.deriver.evidence().changed(hypotheses=hypotheses)
    judgement = Judgement(evidence, candidate, checks, receipts)
    by_claim: Plain = {}
    for receipt, claim_id in zip(receipts, judgement.receipt_subjects, strict=True):
        by_claim.setdefault(claim_id, []).append(unstructure(receipt) | {"claim_id": claim_id})
    return by_claim


def withdrawals(session: Session, claim_ids: Sequence[str]) -> list[str]:
    own = [claim_id for claim_id, claim in session.world.claims.items() if claim["by"] in ("candidate", "model")]
    for claim_id in claim_ids:
        if claim_id not in own:
            raise InputError(
                f'"{claim_id}" is no proposer\'s claim, and only those can be withdrawn; {suggest(claim_id, own)}'
            )
    return list(claim_ids)
