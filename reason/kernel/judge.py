"""The one call by which every command reaches a verdict."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from reason.kernel.checks import Decision, decide_check
from reason.kernel.ground import Ground, owners_mistake, required_checks
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.work import allowance
from reason.kernel.materialize import materialize, sound_inferences
from reason.kernel.propositions import decide_proposition
from reason.kernel.receipts import apply_receipts, restate
from reason.kernel.validation import receipt_flaws, refuse
from reason_contracts.artifact import Artifact, Claim, Problem, Verdict
from reason_contracts.candidate import Candidate, Diagnostic
from reason_contracts.inputs import Receipt, RequiredCheck

_NO_CHECK = Problem("missing_evidence", "the claim has no check", 'add one, such as "tests.failed == 0"', "check")
_FALSE = Problem("contradicted", "the evidence contradicts it", "correct the work, or the claim", "work")


def verdict_of(claims: Iterable[Claim]) -> Verdict:
    states = {claim.state for claim in claims}
    # Checking nothing must not count as passing.
    return "reject" if "contradicted" in states else "accept" if states == {"supported"} else "unknown"


class Judgement:
    """The `verdict` and the `claims` that it follows from. The `artifact` is put together when first asked for."""

    def __init__(
        self,
        ground: Ground,
        candidate: Candidate,
        checks: Sequence[str | RequiredCheck] = (),
        receipts: Sequence[Receipt] = (),
        notes: Sequence[Diagnostic] = (),
    ) -> None:
        self.candidate, self._ground, self._supplied, self._notes = candidate, ground, receipts, list(notes)
        self._checks = (*ground.brief.checks, *checks)
        self._decisions: list[tuple[Claim, Decision, bool]] = []
        self.claims = materialize(candidate.claims, ground, required_checks(self._checks), self._notes)

        def owners_steps() -> int:
            return allowance(ground.size, 1)

        def proposers_steps() -> int:
            return allowance(ground.size, len(candidate.claims))

        for claim in self.claims:
            self._decide(claim, owners_steps if claim.required else proposers_steps)
        if receipts:
            refuse(receipt_flaws(receipts, ground.evidence_ids), "receipts")
            apply_receipts(receipts, self.claims)
        self.verdict = verdict_of(self.claims)

    def __repr__(self) -> str:
        return f"<Judgement {self.verdict}: {len(self.claims)} claims>"

    def __bool__(self) -> bool:
        """True only for `accept`, so that `assert reason.check(...)` cannot pass by accident."""
        return self.verdict == "accept"

    @property
    def required_open(self) -> int:
        """How many of the owner's checks and hypotheses are undecided."""
        return sum(claim.required and claim.state in ("assumed", "unknown") for claim in self.claims)

    def _decide(self, claim: Claim, steps: Callable[[], int]) -> None:
        decisions = []
        if claim.check is not None:
            decisions.append(self._check(claim, claim.check, steps))
        if claim.proposition is not None:
            decisions.append(
                decision := decide_proposition(claim.proposition, self._ground, steps, owners=claim.required)
            )
            if type(decision.truth) is bool:
                self._decisions.append((claim, decision, False))
                restate(claim)
        if not decisions:
            claim.problems = claim.problems or (_NO_CHECK,)
            return

        # The decision that weighs most gives the state: a false one, else an undecided one.
        decision = (
            decisions[0]
            if len(decisions) == 1
            else min(decisions, key=lambda d: (d.truth is not False, d.truth is True))
        )
        truth, evidence_ids, claim.observed, claim.witnesses = decision
        if truth is True or claim.check is not None:
            claim.evidence_ids = evidence_ids
        if isinstance(truth, Undecided):
            claim.problems = (truth.problem(),)
        else:
            claim.state, claim.problems = ("supported", ()) if truth else ("contradicted", (_FALSE,))

    def _check(self, claim: Claim, check: str, steps: Callable[[], int]) -> Decision:
        try:
            decision = decide_check(check, claim.proposed_statement, self._ground, steps, owners=claim.required)
        except Refused as refused:
            if claim.required and refused.reason.code == "invalid_check":
                raise owners_mistake("the check", check, refused) from None
            return Decision(refused.reason)
        if type(decision.truth) is bool:
            self._decisions.append((claim, decision, True))
        return decision

    def _receipt(self, claim: Claim, decision: Decision, by_check: bool) -> Receipt:
        qualified = "qualified_" if self._ground.brief.evidence_requirements else ""
        verifier = "check_evaluation" if by_check else f"{qualified}structured_fact_equality"
        return Receipt(
            f"{verifier}:{claim.id}",
            verifier,
            claim.check if by_check else None,
            None if by_check else claim.proposition,
            claim.id,
            decision.evidence_ids,
            conclusion="supported" if decision.truth else "contradicted",
        )

    @cached_property
    def artifact(self) -> Artifact:
        brief, notes = self._ground.brief, list(self._notes)
        owners = brief.owners_fields()
        owners["checks"] = self._checks
        artifact = Artifact(
            **owners,
            verification_receipts=(
                *[self._receipt(*decided) for decided in self._decisions],
                *self._supplied,
            ),
            claims=tuple(self.claims),
            schema_version="reasoning-artifact-v1",
        )
        if self.candidate.inferences or brief.evidence_requirements or any(c.proposition for c in self.claims):
            from reason.kernel import findings

            steps = artifact.inferences = tuple(sound_inferences(self.candidate.inferences, self.claims, notes))
            artifact.adversarial_findings = tuple(findings.adversarial(self.claims, self._ground))
            artifact.assumption_findings = tuple(findings.assumption(self.claims, steps, brief.assumptions))
            artifact.evidence_qualification_findings = tuple(findings.qualification(self._ground))
            artifact.causal_findings = tuple(findings.causal(self.claims, steps, brief.causal_evidence))
        artifact.candidate_diagnostics = tuple(notes)
        return artifact
