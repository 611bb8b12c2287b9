"""What the kernel derived. Anyone who holds the same files can derive it again."""

from typing import Literal

from attrs import define

from reason_contracts.candidate import Diagnostic, Inference
from reason_contracts.claims import Claim
from reason_contracts.inputs import Brief, Proposition, Receipt, Relation

Strength = Literal["hard", "soft"]


@define(kw_only=True)
class AdversarialFinding:
    id: str
    detector: str = "structured_fact_conflict"
    kind: Literal["contradiction", "counterexample"]
    strength: Strength
    claim_id: str
    proposition: Proposition
    evidence_ids: tuple[str, ...] = ()
    message: str


@define(kw_only=True)
class AssumptionFinding:
    id: str
    detector: str = "assumption_inspector"
    kind: Literal["unsupported_premise", "unbound_premise"]
    strength: Strength
    proposition: Proposition | None = None
    claim_ids: tuple[str, ...] = ()
    inference_ids: tuple[str, ...] = ()
    message: str


@define(kw_only=True)
class QualificationFinding:
    id: str
    detector: str = "evidence_qualification_inspector"
    kind: str
    reason: str
    strength: Strength
    proposition: Proposition
    evidence_ids: tuple[str, ...] = ()
    message: str


@define(kw_only=True)
class CausalFinding:
    id: str
    detector: str = "causal_inspector"
    kind: str = "unsupported_causal_edge"
    reason: str
    strength: Strength
    edge_id: str
    relation: Relation | None = None
    evidence_ids: tuple[str, ...] = ()
    message: str


@define
class NotChecked:
    """A sentence of a report that has no check, and holds nothing that calls for one."""

    location: str
    sentence: str


@define
class ReportRecord:
    """The report that the claims were taken from, as it was."""

    path: str
    sha256: str
    not_checked: tuple[NotChecked, ...] = ()


@define(kw_only=True)
class Artifact(Brief):
    """The brief, and all that follows from it. It holds no verdict: that follows from the claims.

    `engine` names the rules that it was derived under. With none, it is 1.
    """

    candidate_diagnostics: tuple[Diagnostic, ...] = ()
    verification_receipts: tuple[Receipt, ...] = ()
    adversarial_findings: tuple[AdversarialFinding, ...] = ()
    assumption_findings: tuple[AssumptionFinding, ...] = ()
    evidence_qualification_findings: tuple[QualificationFinding, ...] = ()
    causal_findings: tuple[CausalFinding, ...] = ()
    claims: tuple[Claim, ...] = ()
    inferences: tuple[Inference, ...] = ()
    report: ReportRecord | None = None
    engine: str | None = None
    schema_version: Literal["reasoning-artifact-v1"] | None = None
