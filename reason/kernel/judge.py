"""The one call by which every command reaches a verdict."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from reason.kernel.claims import sound_inferences, undecided_claims
from reason.kernel.direct import decide_directly
from reason.kernel.indexed import IndexedEvidence, owners_mistake, required_checks
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.work import Budget
from reason.kernel.receipts import apply_receipts, restate
from reason.kernel.validation import receipt_flaws, refuse
from reason.kernel.verdict import Ruling, required_open, verdict_of
from reason_contracts import ENGINE_VERSION
from reason_contracts.candidate import Candidate, Diagnostic
from reason_contracts.claims import Claim, Problem
from reason_contracts.inputs import Receipt, RequiredCheck

if TYPE_CHECKING:
    from reason.kernel.checks import Decision
    from reason_contracts.artifact import Artifact, ReportRecord

_NO_CHECK = Problem("missing_evidence", "the claim has no check", 'add one, such as "tests.failed == 0"', "check")
_FALSE = Problem("contradicted", "the evidence contradicts it", "correct the work, or the claim", "work")


def _receipt(verifier: str, claim: Claim, holds: bool, evidence_ids: tuple[str, ...]) -> Receipt:
    check, proposition = (claim.check, None) if verifier == "check_evaluation" else (None, claim.proposition)
    conclusion: Literal["supported", "contradicted"] = "supported" if holds else "contradicted"
    return Receipt(
        f"{verifier}:{claim.id}", verifier, check, proposition, claim.id, evidence_ids, conclusion=conclusion
    )


class Judgement:
    """The `verdict` and the `claims` that it follows from. The `artifact` is put together when first asked for."""

    def __init__(
        self,
        evidence: IndexedEvidence,
        candidate: Candidate,
        checks: Sequence[str | RequiredCheck] = (),
        receipts: Sequence[Receipt] = (),
        notes: Sequence[Diagnostic] = (),
        report: "ReportRecord | None" = None,
    ) -> None:
        self._report = report
        self.candidate, self._evidence, self._notes = candidate, evidence, list(notes)
        self._receipts: Sequence[Receipt] = ()
        self.receipt_subjects: Sequence[str] = ()
        self._checks = (*evidence.brief.checks, *checks)
        self._decisions: dict[str, tuple[Decision | None, Decision | None]] = {}
        required = required_checks(self._checks) if self._checks else {}
        self.claims = undecided_claims(candidate.claims, evidence, required, self._notes)
        sources = evidence.plain_sources
        for claim in self.claims:
            is_bare = claim.proposition is None and (claim.required or claim.proposed_statement is None)
            if claim.withheld:
                self._decisions[claim.id] = None, None
            elif not (is_bare and decide_directly(claim, sources)):
                self._decide(claim)
            elif claim.state == "contradicted":
                claim.problems = (_FALSE,)
        if receipts:
            refuse(receipt_flaws(receipts, evidence.evidence_ids), "receipts")
            self._receipts = [*self._own_receipts(), *receipts]
            self.receipt_subjects = apply_receipts(receipts, self.claims)
        self.verdict = verdict_of({claim.state for claim in self.claims})

    @cached_property
    def _budget(self) -> Budget:
        return self._evidence.budget(len(self.candidate.claims))

    @cached_property
    def _owners_budget(self) -> Budget:
        return self._evidence.owners_budget()

    def __repr__(self) -> str:
        return f"<Judgement {self.verdict}: {len(self.claims)} claims>"

    def __bool__(self) -> bool:
        """True only for `accept`, so that `assert reason.check(...)` cannot pass by accident."""
        return self.verdict == "accept"

    @property
    def required_open(self) -> int:
        return required_open(self.claims)

    @property
    def ruling(self) -> Ruling:
        return Ruling(self.verdict, self.required_open)

    def set_aside(self) -> list[str]:
        """What the readers left out of the files that the claims read, or could not place."""
        sources = [each for each in self._evidence.sources.values() if each.notes and not each.private]
        sources = [each for each in sources if not isinstance(each.value, Undecided)]
        read = {evidence_id for claim in self.claims for evidence_id in claim.evidence_ids} if sources else set()
        return [
            f"{each.label}: {note}" for each in sources if read.intersection(each.evidence_ids) for note in each.notes
        ]

    def reads_private(self, claim: Claim) -> bool:
        return any(decision and decision.is_private for decision in self._decisions.get(claim.id, ()))

    def lacking(self, claim: Claim) -> list[str]:
        """The keys that an undecided claim found no usable evidence for."""
        if claim.state in ("supported", "contradicted"):
            return []
        by_check, by_proposition = self._decisions.get(claim.id, (None, None))
        keys = list(by_check.lacking) if by_check else []
        if claim.proposition and by_proposition and type(by_proposition.truth) is not bool:
            key = claim.proposition.key
            if self._evidence.namespace.is_open(tuple(key.split("."))):
                keys.append(key)
        return keys

    def _decide(self, claim: Claim) -> None:
        budget = self._owners_budget if claim.required else self._budget
        by_check = None if claim.check is None else self._check(claim, claim.check, budget)
        by_proposition = None
        if claim.proposition is not None:
            from reason.kernel.propositions import decide_proposition, with_sentence_held

            by_proposition = decide_proposition(claim.proposition, self._evidence, budget, owners=claim.required)
            if type(by_proposition.truth) is bool:
                restate(claim)
        self._decisions[claim.id] = by_check, by_proposition
        if by_proposition and by_proposition.truth is True and not (claim.check or claim.required):
            by_proposition = with_sentence_held(by_proposition, claim, self._evidence, budget)
        # The decision that weighs most gives the state: a false one, else an undecided one.
        decisions = filter(None, (by_check, by_proposition))
        decision = min(decisions, key=lambda d: (d.truth is not False, d.truth is True), default=None)
        if decision is None:
            claim.problems = claim.problems or (_NO_CHECK,)
            return
        truth, evidence_ids, claim.observed, claim.witnesses = decision[:4]
        claim.reading = by_check.reading if by_check else f"{claim.proposition}".replace(" = ", " is ", 1)
        claim.unverified = decision.unverified or None
        if truth is True or claim.check is not None:
            claim.evidence_ids = evidence_ids
        if isinstance(truth, Undecided):
            claim.problems = (truth.problem(),)
        else:
            claim.state, claim.problems = ("supported", ()) if truth else ("contradicted", (_FALSE,))

    def _check(self, claim: Claim, check: str, budget: Budget) -> "Decision":
        from reason.kernel.checks import Decision, PrivateRefusal, decide_check

        try:
            return decide_check(check, claim, self._evidence, budget)
        except Refused as refused:
            if claim.required and refused.reason.code == "invalid_check":
                raise owners_mistake("the check", check, refused) from None
            return Decision(refused.reason, is_private=isinstance(refused, PrivateRefusal))

    def _own_receipts(self) -> Iterator[Receipt]:
        qualified = "qualified_" if self._evidence.brief.evidence_requirements else ""
        for claim in self.claims:
            if claim.id not in self._decisions:
                yield _receipt("check_evaluation", claim, claim.state == "supported", claim.evidence_ids)
                continue
            verifiers = "check_evaluation", f"{qualified}structured_fact_equality"
            for verifier, decision in zip(verifiers, self._decisions[claim.id], strict=True):
                if decision and type(decision.truth) is bool:
                    yield _receipt(verifier, claim, decision.truth, decision.evidence_ids)

    @cached_property
    def artifact(self) -> "Artifact":
        from reason_contracts.artifact import Artifact

        brief, notes = self._evidence.brief, list(self._notes)
        owners = brief.owners_fields()
        owners["checks"] = self._checks
        artifact = Artifact(
            **owners,
            verification_receipts=tuple(self._receipts or self._own_receipts()),
            claims=tuple(self.claims),
            report=self._report,
            engine=ENGINE_VERSION,
            schema_version="reasoning-artifact-v1",
        )
        if self.candidate.inferences or brief.evidence_requirements or any(c.proposition for c in self.claims):
            from reason.kernel import findings

            steps = artifact.inferences = tuple(sound_inferences(self.candidate.inferences, self.claims, notes))
            artifact.adversarial_findings = tuple(findings.adversarial(self.claims, self._evidence))
            artifact.assumption_findings = tuple(findings.assumption(self.claims, steps, brief.assumptions))
            artifact.evidence_qualification_findings = tuple(findings.qualification(self._evidence))
            artifact.causal_findings = tuple(findings.causal(self.claims, steps, brief.causal_evidence))
        artifact.candidate_diagnostics = tuple(notes)
        return artifact
