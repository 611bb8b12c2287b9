"""The answer gate: what may be told to someone who asked a question."""

from collections.abc import Sequence

from reason_contracts.claims import Claim
from reason_contracts.resolution import Finalization


def is_visible(claim: Claim) -> bool:
    """What held; and, as uncertain, what the owner asked for. A proposer's undecided words are never repeated."""
    return claim.state == "supported" or claim.required


def is_withheld(claims: Sequence[Claim]) -> bool:
    return any(claim.state == "contradicted" for claim in claims)


def visible_claims(claims: Sequence[Claim]) -> list[Claim]:
    """Once one claim is contradicted, only the owner's are told."""
    withheld = is_withheld(claims)
    return [claim for claim in claims if is_visible(claim) and (claim.required or not withheld)]


def finalize(claims: Sequence[Claim]) -> Finalization:
    if is_withheld(claims):
        return Finalization(status="abstain", factual_claims=0, covered_claims=0, factual_claim_coverage=1.0)
    told = visible_claims(claims)
    parts = dict.fromkeys(
        _said(claim) if claim.state == "supported" else f"uncertain({_said(claim)})" for claim in told
    )
    whole = all(claim.state == "supported" for claim in claims)
    return Finalization(
        status="unresolved" if not told else "grounded_answer" if whole else "qualified_partial_answer",
        text="; ".join(parts) or None,
        factual_claims=len(told),
        covered_claims=len(told),
        factual_claim_coverage=1.0,
    )


def _said(claim: Claim) -> str:
    return claim.check or str(claim.proposition or claim.statement)
