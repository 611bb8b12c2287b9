"""The proposer's side. Nothing in it is believed, so a flaw in one claim never stops the others."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import define, field, fields_dict

from reason_contracts.codec import structure
from reason_contracts.errors import InputError, suggest
from reason_contracts.inputs import Proposition

MAX_CLAIMS = 200_000
_LISTS = (list, tuple)

State = Literal["known", "supported", "inferred", "assumed", "contradicted", "unknown"]


@define
class Diagnostic:
    code: str
    message: str


# Why a claim is left undecided without being evaluated.
ClaimWithheld = Literal[
    "misleading_check", "unchecked_statement", "samples_disagree", "disputed", "too_few_sources", "crowded_out"
]


@define
class Withheld:
    code: ClaimWithheld
    message: str
    hint: str


@define
class CandidateClaim:
    """A claim as proposed. It is undecided if it has a `fault`, and so could not be read, or if it is `withheld`."""

    id: str | None = None
    statement: str | None = None
    proposed_state: State | None = None
    proposition: Proposition | None = None
    evidence_ids: tuple[str, ...] = ()
    check: str | None = None
    fault: str | None = None
    location: str | None = None
    withheld: Withheld | None = None
    context: tuple[str, ...] | None = None


@define
class Inference:
    id: str
    premise_claim_ids: tuple[str, ...] = ()
    conclusion_claim_id: str = field(kw_only=True)
    method: str = field(kw_only=True)


@define
class Candidate:
    """A claim may be just its check."""

    claims: tuple[str | CandidateClaim, ...] = ()
    inferences: tuple[Inference, ...] = ()

    def full_claims(self) -> list[CandidateClaim]:
        """Every claim as an object."""
        return [CandidateClaim(check=claim) if isinstance(claim, str) else claim for claim in self.claims]

    def spelt_out(self) -> "Candidate":
        return Candidate(tuple(self.full_claims()), self.inferences)


AnyCandidate = Candidate | tuple[str | CandidateClaim, ...]


def read_candidate(document: Any, origin: str = "candidate") -> tuple[Candidate, list[Diagnostic]]:
    """Take a candidate, or a bare list of claims or checks, with notes on whatever was left out."""
    notes: list[Diagnostic] = []
    if isinstance(document, _LISTS):
        claims, inferences = document, ()
    elif isinstance(document, Mapping) and ("claims" in document or not document):
        known = _known_fields(document, Candidate, "the candidate", notes)
        claims, inferences = known.get("claims", ()), known.get("inferences") or ()
    else:
        raise InputError(f'{origin}: this is no candidate; write a list of checks, or {{"claims": [...]}}')
    if not isinstance(claims, _LISTS) or not isinstance(inferences, _LISTS):
        raise InputError(f'{origin}: "claims" and "inferences" must be lists')
    if len(claims) + len(inferences) > MAX_CLAIMS:
        raise InputError(f"{origin}: more than {MAX_CLAIMS:,} claims and inferences; split the candidate")

    listed = [raw if isinstance(raw, str) else _read_claim(raw, n, notes) for n, raw in enumerate(claims)]
    candidate = Candidate(tuple(listed))
    if inferences:
        read = (_read_inference(raw, index, notes) for index, raw in enumerate(inferences))
        candidate.inferences = tuple(filter(None, read))
    return candidate, notes


def _read_claim(raw: Any, index: int, notes: list[Diagnostic]) -> CandidateClaim:
    place = f"claims[{index}]"
    try:
        claim = structure(_known_fields(raw, CandidateClaim, place, notes), CandidateClaim, place)
        # Only a report has text around a sentence that its reader sees too.
        claim.context = None
        return claim
    except InputError as error:
        texts = {k: v for k, v in raw.items() if isinstance(v, str)} if isinstance(raw, Mapping) else {}
        return CandidateClaim(texts.get("id"), texts.get("statement") or texts.get("check"), fault=str(error))


def _read_inference(raw: Any, index: int, notes: list[Diagnostic]) -> Inference | None:
    place = f"inferences[{index}]"
    try:
        return structure(_known_fields(raw, Inference, place, notes), Inference, place)
    except InputError as error:
        notes.append(Diagnostic("dropped_malformed_inference", str(error)))
        return None


def _known_fields(raw: Any, cls: type, place: str, notes: list[Diagnostic]) -> Any:
    if not isinstance(raw, Mapping):
        return raw
    known = fields_dict(cls)
    if unknown := [str(name) for name in raw if name not in known]:
        message = f'{place} has the unknown field "{unknown[0][:80]}"; {suggest(unknown[0], known)}'
        notes.append(Diagnostic("ignored_unknown_field", message))
    kept = {name: value for name, value in raw.items() if name in known}
    if "proposition" in kept:
        kept["proposition"] = _known_fields(kept["proposition"], Proposition, f"{place}.proposition", notes)
    return kept
