"""Receipts from verifiers that the owner trusts."""

from collections.abc import Sequence

from reason_contracts.claims import Claim, Problem
from reason_contracts.errors import InputError
from reason_contracts.inputs import Proposition, Receipt


def apply_receipts(receipts: Sequence[Receipt], claims: Sequence[Claim]) -> list[str]:
    """Returns the id of the claim that each receipt names."""
    subjects = []
    by_id = {claim.id: [claim] for claim in claims}
    by_mark: dict[Proposition | str, list[Claim]] = {}
    for claim in claims:
        for mark in filter(None, (claim.statement, claim.proposition, claim.proposition and str(claim.proposition))):
            marked = by_mark.setdefault(mark, [])
            marked += [claim] if not marked or marked[-1] is not claim else []

    for position, receipt in enumerate(receipts):
        if receipt.claim_id is None:
            near = by_mark.get(receipt.proposition or receipt.claim_statement or "", [])
        else:
            near = by_id.get(receipt.claim_id, [])
        named = [claim for claim in near if _names(receipt, claim)]
        if len(named) != 1:
            raise InputError(
                f'receipts: [{position}]: "{receipt.id}" matches {len(named)} claims; its claim_id, claim_statement '
                "and proposition must fit exactly one",
                "verification_claim_binding_invalid",
            )
        _apply(receipt, named[0])
        subjects.append(named[0].id)
    return subjects


def _names(receipt: Receipt, claim: Claim) -> bool:
    return receipt.claim_statement in (None, claim.statement) and receipt.proposition in (
        None,
        claim.proposition,
    )


def _apply(receipt: Receipt, claim: Claim) -> None:
    if receipt.proposition and receipt.claim_statement is None:
        restate(claim)
    if claim.state == "contradicted":
        return
    if receipt.conclusion == "contradicted":
        claim.state = "contradicted"
        claim.problems = (Problem("contradicted", f"{receipt.verifier} contradicts it", "correct the claim", "work"),)
    elif (
        claim.check is None and receipt.proposition == claim.proposition and not (is_malformed(claim) or claim.withheld)
    ):
        claim.state, claim.evidence_ids, claim.problems = "supported", receipt.evidence_ids, ()


def is_malformed(claim: Claim) -> bool:
    unbound = claim.check is None and claim.proposition is None
    return unbound and any(problem.code == "invalid_check" for problem in claim.problems)


def restate(claim: Claim) -> None:
    """Make a claim's statement the proposition that was tested, and set the proposer's words aside."""
    if claim.check is None and claim.statement != (tested := str(claim.proposition)):
        claim.statement, claim.proposed_statement = tested, claim.statement
