"""Taking an artifact apart into what was proposed, and comparing it with what follows from that."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import attrs

from reason.kernel.receipts import is_malformed
from reason.kernel.validation import KERNEL_VERIFIERS, repeats
from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Candidate, CandidateClaim, Diagnostic
from reason_contracts.claims import Claim
from reason_contracts.inputs import Receipt

_FINDINGS = (
    "adversarial_findings",
    "assumption_findings",
    "evidence_qualification_findings",
    "causal_findings",
)
# Artifacts without a schema_version come from tools that knew no checks, and hold none of these.
_ADDED = ("required", "proposed_statement", "observed", "witnesses", "problems", "causal_findings")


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
    )


def outside_receipts(artifact: Artifact) -> list[Receipt]:
    return [receipt for receipt in artifact.verification_receipts if receipt.verifier not in KERNEL_VERIFIERS]


def differences(recorded: Artifact, derived: Artifact) -> Iterator[Diagnostic]:
    """Where an artifact is not what follows from its evidence. No message holds a value read from a file."""
    for flaw in repeats("duplicate_claim_id", "claims", (claim.id for claim in recorded.claims)):
        yield Diagnostic(flaw.code, f"{flaw.path}: {flaw.advice}")
    unwritten = () if recorded.schema_version else _ADDED
    claims = {claim.id: claim for claim in derived.claims}
    for claim in recorded.claims:
        if (twin := claims.pop(claim.id, None)) is None:
            yield Diagnostic("claim_not_derived", f'claim "{claim.id}" is none of the checks that the artifact lists')
        elif claim.state != twin.state:
            message = f'claim "{claim.id}" is recorded as {claim.state}, which does not follow from the evidence'
            yield Diagnostic("state_not_derived", message)
        elif claim != twin and (fields := _differing(claim, twin, unwritten)):
            yield Diagnostic(
                "claim_not_derived", f'claim "{claim.id}": its {fields[0]} does not follow from the evidence'
            )
    for claim_id in claims:
        yield Diagnostic("missing_required_claim", f'the required claim "{claim_id}" was removed')

    for name in ("verification_receipts", *_FINDINGS, "inferences"):
        for given, twin in zip_longest(getattr(recorded, name), getattr(derived, name)):
            if name in unwritten and not getattr(recorded, name):
                break
            if given != twin and (given is None or twin is None or _differing(given, twin, ())):
                what = name.removesuffix("s")
                yield Diagnostic(
                    f"{what}_not_derived",
                    f'{what.replace("_", " ")} "{(given or twin).id}" was added, removed or changed',
                )
                break


def _differing(given: Any, twin: Any, unwritten: tuple[str, ...]) -> list[str]:
    return [
        name
        for name in attrs.fields_dict(type(given))
        if _substance(given, name) != _substance(twin, name) and (name not in unwritten or getattr(given, name))
    ]


def _substance(document: Any, name: str) -> Any:
    """A field without the wording of its messages and hints, which may change between releases."""
    if name == "problems":
        return [problem.code for problem in document.problems]
    return None if name == "message" else getattr(document, name)
