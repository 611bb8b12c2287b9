"""From a candidate to undecided claims. No state that a proposer gives is believed."""

import re
from collections.abc import Mapping, Sequence

import attrs

from reason.kernel.indexed import IndexedEvidence
from reason_contracts.candidate import CandidateClaim, Diagnostic, Inference
from reason_contracts.claims import Claim, Problem
from reason_contracts.inputs import Proposition, RequiredCheck


class _Ids:
    """Hands out each id once."""

    def __init__(self) -> None:
        self._suffixes: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        given = wanted
        while given in self._suffixes:
            self._suffixes[wanted] += 1
            given = f"{wanted}_{self._suffixes[wanted]}"
        self._suffixes[given] = 0
        return given


def undecided_claims(
    proposed: Sequence[str | CandidateClaim],
    evidence: IndexedEvidence,
    checks: Mapping[str, RequiredCheck],
    notes: list[Diagnostic],
) -> list[Claim]:
    """The proposer's claims, then the owner's hypotheses and checks."""
    ids = _Ids()
    for check_id in checks:
        ids.take(check_id)
    # Written ids go first, so that an inference never points at a claim that was merely numbered.
    written = {
        position: ids.take(claim.id)
        for position, claim in enumerate(proposed, 1)
        if not isinstance(claim, str) and claim.id and claim.id.strip()
    }
    claims = []
    for position, claim in enumerate(proposed, 1):
        claim_id = written.get(position) or ids.take(f"c{position}") if written or checks else f"c{position}"
        if not isinstance(claim, str):
            if position in written and claim_id != claim.id:
                notes.append(Diagnostic("renamed_duplicate_claim_id", f'a second "{claim.id}" is now "{claim_id}"'))
            claims.append(_claim(claim, claim_id, evidence, notes))
        elif claim.isascii() and claim.strip():
            claims.append(Claim(claim_id, claim, "assumed", None, (), claim))
        else:
            claims.append(_claim(CandidateClaim(check=claim), claim_id, evidence, notes))
    if evidence.brief.hypotheses:
        _add_hypotheses(claims, evidence.brief.hypotheses, ids)
    for check_id, check in checks.items():
        claims.append(Claim(check_id, check.check, "assumed", None, (), check.check, True, check.statement))
    return claims


def _claim(proposed: CandidateClaim, claim_id: str, evidence: IndexedEvidence, notes: list[Diagnostic]) -> Claim:
    check, proposition, fault = proposed.check, proposed.proposition, proposed.fault
    words = proposed.statement if proposed.statement and proposed.statement.strip() else None
    claim = Claim(claim_id, check or words or "", "unknown" if proposed.proposed_state == "unknown" else "assumed")
    claim.location = proposed.location
    if proposition and not (proposition.key.strip() and proposition.value.strip()):
        fault, proposition = "the proposition has a blank key or value", None
    # A lone surrogate is saved as an escape, which would read back as a different check.
    if check and not check.isascii() and re.search("[\ud800-\udfff]", check):
        fault = "the check is not valid Unicode"
    if not claim.statement.strip():
        claim.statement = str(proposition or "(no statement)")
        fault = fault or (None if proposition and check is None else "the claim is blank")
    if fault is not None:
        hint = (
            "write <!-- check: EXPRESSION --> after a sentence" if claim.location else "see `reason schema candidate`"
        )
        claim.problems = (Problem("invalid_check", fault, hint, "check"),)
    else:
        claim.check, claim.proposition = check, proposition
        claim.proposed_statement = words if check is not None and words != check else None
        claim.context = proposed.context if claim.proposed_statement else None
        if withheld := proposed.withheld:
            claim.withheld, claim.problems = True, (Problem(withheld.code, withheld.message, withheld.hint, "check"),)
    if proposed.evidence_ids:
        claim.evidence_ids = tuple(cited for cited in proposed.evidence_ids if cited in evidence.evidence_ids)
        for cited in proposed.evidence_ids:
            if cited not in evidence.evidence_ids:
                message = f'claim "{claim_id}" cites "{cited}", which is no evidence'
                notes.append(Diagnostic("dropped_missing_candidate_evidence_reference", message))
    return claim


def _add_hypotheses(claims: list[Claim], hypotheses: Sequence[Proposition], ids: _Ids) -> None:
    # A claim that also has a check cannot stand in: a bad check would leave the hypothesis undecided.
    stand_ins = {claim.proposition: claim for claim in reversed(claims) if claim.check is None and not claim.withheld}
    for position, hypothesis in enumerate(hypotheses):
        if (claim := stand_ins.get(hypothesis)) is None:
            claim = Claim(ids.take(f"harness_hypothesis_{position}"), str(hypothesis), "assumed", hypothesis)
            claims.append(claim)
        claim.required = True


def as_outdated(claim: Claim, cause: str) -> Claim:
    """A stored claim whose evidence has changed since is undecided, whichever way it came out."""
    problem = Problem("unqualified_evidence", cause, "give the session the evidence as it is now", "work")
    return attrs.evolve(claim, state="assumed", problems=(problem,))


def sound_inferences(
    inferences: Sequence[Inference], claims: Sequence[Claim], notes: list[Diagnostic]
) -> list[Inference]:
    words = {claim.id: claim.proposed_statement or claim.statement for claim in claims}
    tokens = {}
    if any(inference.method == "five_whys" for inference in inferences):
        tokens = {claim_id: _tokens(statement) for claim_id, statement in words.items()}
    seen: set[str] = set()
    kept = []
    for inference in inferences:
        if flaw := _flaw(inference, seen, words, tokens):
            notes.append(Diagnostic(f"dropped_{flaw}", f'inference "{inference.id}": {flaw.replace("_", " ")}'))
        else:
            kept.append(inference)
        seen.add(inference.id)
    return kept


def _flaw(inference: Inference, seen: set[str], words: Mapping[str, str], tokens: Mapping[str, set[str]]) -> str | None:
    premises, conclusion = inference.premise_claim_ids, inference.conclusion_claim_id
    flaws = {
        "empty_inference_id": not inference.id.strip(),
        "duplicate_inference_id": inference.id in seen,
        "empty_inference_method": not inference.method.strip(),
        "inference_without_premises": not premises,
        "missing_premise_claim": any(premise not in words for premise in premises),
        "missing_conclusion_claim": conclusion not in words,
    }
    flaw = next((name for name, holds in flaws.items() if holds), None)
    if not flaw and inference.method == "five_whys" and any(_restates(tokens[p], tokens[conclusion]) for p in premises):
        return "restating_five_whys_inference"
    return flaw


_FILLER = frozenset({"an", "the", "in", "on", "at", "of", "to", "is", "was", "were", "be", "and", "or"})
_STEMS = {
    **dict.fromkeys(("timed", "timeouts"), "timeout"),
    **dict.fromkeys(("failed", "failure", "failures"), "fail"),
    **dict.fromkeys(("occurred", "occurs"), "occur"),
}


def _tokens(statement: str) -> set[str]:
    words = re.findall(r"[^\W_]+", statement.lower())
    return {_STEMS.get(word, word) for word in words if len(word) > 1 or not word.isascii()} - _FILLER


def _restates(first: set[str], second: set[str]) -> bool:
    shared, smaller = len(first & second), min(len(first), len(second))
    return smaller > 0 and (first == second or (shared >= 2 and 3 * shared >= 2 * smaller))
