"""Taking an artifact apart into what was proposed, and comparing it with what follows from that."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, cast, get_args

import attrs

from reason.kernel.receipts import is_malformed
from reason.kernel.validation import KERNEL_VERIFIERS, repeats
from reason_contracts import ENGINE_VERSION
from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Candidate, CandidateClaim, ClaimWithheld, Diagnostic, Withheld
from reason_contracts.claims import Claim
from reason_contracts.inputs import Brief, Evidence, Receipt

_FINDINGS = (
    "adversarial_findings",
    "assumption_findings",
    "evidence_qualification_findings",
    "causal_findings",
)
# Artifacts without a schema_version come from tools that knew no checks, and hold none of these.
_ADDED = (
    "required",
    "proposed_statement",
    "observed",
    "witnesses",
    "problems",
    "reading",
    "unverified",
    "causal_findings",
)
# What a claim tested. The rest is how one engine put it.
_TESTED = ("statement", "check", "proposition", "required")
_DERIVED_STATES = ("supported", "contradicted", "assumed", "unknown")


def proposal(artifact: Artifact) -> Candidate:
    """The proposer's part of an artifact, with every derived state taken off."""
    claims = (claim for claim in artifact.claims if not (claim.required and claim.check is not None))
    return Candidate(tuple(map(proposed, claims)), artifact.inferences)


def proposed(claim: Claim) -> CandidateClaim:
    return CandidateClaim(
        claim.id,
        claim.proposed_statement or claim.statement,
        claim.state,
        claim.proposition,
        claim.evidence_ids,
        claim.check,
        claim.problems[0].message if is_malformed(claim) else None,
        claim.location,
        _withheld(claim),
        claim.context,
    )


def _withheld(claim: Claim) -> Withheld | None:
    for problem in claim.problems if claim.withheld else ():
        if problem.code in get_args(ClaimWithheld):
            return Withheld(cast(ClaimWithheld, problem.code), problem.message, problem.hint)
    return None


def outside_receipts(artifact: Artifact) -> list[Receipt]:
    return [receipt for receipt in artifact.verification_receipts if receipt.verifier not in KERNEL_VERIFIERS]


def differences(recorded: Artifact, derived: Artifact, private: Collection[str] | None = None) -> Iterator[Diagnostic]:
    """Where an artifact is not what follows from its evidence. No message holds a value read from a file.

    With `private`, the claims that have those ids are not compared, and nor are the findings.
    """
    for flaw in repeats("duplicate_claim_id", "claims", (claim.id for claim in recorded.claims)):
        yield Diagnostic(flaw.code, f"{flaw.path}: {flaw.advice}")
    engine = (recorded.engine or "1") if recorded.schema_version else ENGINE_VERSION
    unwritten = () if recorded.schema_version else _ADDED
    claims = {claim.id: claim for claim in derived.claims}
    ignoring = set(private or ())
    for claim in recorded.claims:
        if (twin := claims.pop(claim.id, None)) is None:
            yield Diagnostic("claim_not_derived", f'claim "{claim.id}" is none of the checks that the artifact lists')
        elif claim.id not in ignoring and (difference := claim_difference(claim, twin, engine, unwritten)):
            yield difference
            if difference.code == "engine_changed":
                ignoring.add(claim.id)
    for claim_id in claims:
        yield Diagnostic("missing_required_claim", f'the required claim "{claim_id}" was removed')
    findings = () if private is not None or engine != ENGINE_VERSION else _FINDINGS
    for name in ("verification_receipts", *findings, "inferences"):
        if name not in unwritten or getattr(recorded, name):
            given, twins = (
                [item for item in getattr(artifact, name) if getattr(item, "claim_id", None) not in ignoring]
                for artifact in (recorded, derived)
            )
            yield from islice(_altered(name.removesuffix("s"), given, twins), 1)


def claim_difference(
    recorded: Claim, derived: Claim, engine: str, unwritten: tuple[str, ...] = ()
) -> Diagnostic | None:
    """How a claim that was stored under `engine` is not the one that is derived now."""
    if recorded.state != derived.state:
        if engine != ENGINE_VERSION and recorded.state in _DERIVED_STATES:
            return _engine_change(recorded, derived, engine)
        message = f'claim "{recorded.id}" is recorded as {recorded.state}, which does not follow from the evidence'
        return Diagnostic("state_not_derived", message)
    for name in _differing(recorded, derived, unwritten) if recorded != derived else ():
        if engine == ENGINE_VERSION or name in _TESTED:
            message = f'claim "{recorded.id}": its {name} does not follow from the evidence'
            return Diagnostic("claim_not_derived", message)
    return None


def _engine_change(claim: Claim, twin: Claim, engine: str) -> Diagnostic:
    was, now = (each.state if each.state in ("supported", "contradicted") else "undecided" for each in (claim, twin))
    named = f'claim "{claim.id}" ({claim.location or claim.statement[:200]})'
    return Diagnostic(
        "engine_changed", f"{named} was {was} under engine {engine[:20]}, and is {now} under engine {ENGINE_VERSION}"
    )


def _altered(what: str, recorded: Sequence[Any], derived: Sequence[Any]) -> Iterator[Diagnostic]:
    for given, twin in zip_longest(recorded, derived):
        if given != twin and (given is None or twin is None or _differing(given, twin, ())):
            message = f'{what.replace("_", " ")} "{(given or twin).id}" was added, removed or changed'
            yield Diagnostic(f"{what}_not_derived", message)


def has_same_evidence(recorded: Brief, derived: Brief) -> bool:
    """Engine 1 kept the hash and size of a private file, which are no longer derived."""

    def without_hash(record: Evidence) -> Evidence:
        if record.file and record.file.private:
            return attrs.evolve(record, file=attrs.evolve(record.file, sha256=None, size=None))
        return record

    return list(map(without_hash, recorded.evidence)) == list(derived.evidence)


def _differing(given: Any, twin: Any, unwritten: tuple[str, ...]) -> list[str]:
    return [
        name
        for name in attrs.fields_dict(type(given))
        if _without_wording(given, name) != _without_wording(twin, name)
        and (name not in unwritten or getattr(given, name))
    ]


def _without_wording(document: Any, name: str) -> Any:
    """A field without the wording of its messages and hints, which may change between releases."""
    if name == "problems":
        return [problem.code for problem in document.problems]
    return None if name == "message" else getattr(document, name)
