"""The bounded loop: ask for what undecided claims lack, admit the answers, and judge again."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import attrs

from reason.evidence.case import Case
from reason.kernel.answer import finalize
from reason.kernel.audit import proposed
from reason.kernel.judge import Judgement
from reason.kernel.validation import evidence_flaws, refuse
from reason.resolution.adapters import (
    Reply,
    Resolver,
    evaluation_time,
    from_verifier,
    identity,
    key_of,
)
from reason_contracts.candidate import Candidate, Withheld, read_candidate
from reason_contracts.codec import unstructure
from reason_contracts.config import Admission, TrustedCommand
from reason_contracts.errors import InputError, ResolverError
from reason_contracts.inputs import Evidence, Metadata, Proposition, Receipt, Requirement
from reason_contracts.resolution import Attempt, Conclusion, Contribution, Cost, Request, Round, Target, Usage
from reason_resolvers.child import ending_children

TRIES_A_REQUEST = 3
MAX_ATTEMPTS = 100
SIDE_BY_SIDE = 8

# For each kind of failure: the attempt's status, and the round's.
_FAILURES = {
    "unavailable": ("adapter_unavailable", "unavailable"),
    "authentication": ("authentication_failure", "denied"),
    "permission_denied": ("permission_denied", "denied"),
    "policy_denied": ("policy_denied", "denied"),
    "timeout": ("timed_out", "timed_out"),
    "tool_execution": ("tool_failed", "operational_failure"),
    **{
        kind: (f"{kind}_failure", "operational_failure") for kind in ("transport", "negotiation", "session", "protocol")
    },
}
_FRUITLESS = ("no_result", "rejected_untrusted_evidence", "malformed_output")
_UNNAMED = "?"
_CROWDED_OUT = Withheld(
    "crowded_out", "the claims before it used up the requests to the resolver", "raise --max-resolution-attempts"
)


class _Answer(NamedTuple):
    attempt: Attempt
    reply: Reply | ResolverError
    time: int


class ResolverLoop:
    """A case, and the record of all that was asked on its behalf."""

    def __init__(self, case: Case, judgement: Judgement, max_attempts: int | None = None) -> None:
        self.case, self.judgement = case, judgement
        self.attempts: list[Attempt] = []
        self.failures: list[tuple[str | None, ResolverError]] = []  # With the key, where just one was asked for.
        self._initial, self.max_attempts = judgement.verdict, max_attempts

    def run(self, resolver: Resolver | None, verifier: TrustedCommand | None = None) -> Round:
        """Ask until nothing more can be fetched. If a resolver that a claim needed has failed, raise its failure."""
        while resolver and not self._is_halted() and (requests := self._open(resolver)):
            self.ask(resolver, requests)
        if resolver and len(self.attempts) >= MAX_ATTEMPTS and self.max_attempts is None:
            self._withhold_unasked()
        if verifier and not self._is_halted():
            # A receipt supports no check, so a verifier is only asked about propositions.
            asked = (request for request in self.requests(None) if _value_of(request) != _UNNAMED)
            requests = [attrs.evolve(request, resolver_class="deterministic_verifier") for request in asked]
            self.ask(from_verifier(verifier, self.case.evidence.brief), requests[:MAX_ATTEMPTS])
        return self.conclude()

    def _withhold_unasked(self) -> None:
        """Claims that used up the requests must not hide a false one for which none was left."""
        asked, candidate = {key_of(attempt.request) for attempt in self.attempts}, self.case.candidate
        claims = (
            attrs.evolve(own, withheld=_CROWDED_OUT)
            if not claim.required and not asked.issuperset(self.judgement.lacking(claim))
            else own
            for own, claim in zip(candidate.full_claims(), self.judgement.claims, strict=False)
        )
        self.adopt(self.case._replace(candidate=Candidate(tuple(claims), candidate.inferences)))

    def adopt(self, case: Case) -> None:
        self.case, self.judgement = case, case.judge()

    def outages(self) -> list[ResolverError]:
        """The failures that left a claim undecided; or all failures, if there is no claim."""
        still_open = {key_of(request) for request in self.requests(None)}
        unanswered = not self.judgement.claims
        return [error for key, error in self.failures if unanswered or (still_open and key in (None, *still_open))]

    def conclude(self) -> Round:
        needed = self.outages()
        verdict, statuses = self.judgement.verdict, {attempt.status for attempt in self.attempts}
        if needed:
            terminal = _FAILURES[needed[0].failure_class][1]
        elif verdict != "unknown":
            terminal = "resolved_supported" if verdict == "accept" else "resolved_refuted"
        elif "human_review_required" in statuses:
            terminal = "human_review_required"
        else:
            terminal = "exhausted" if statuses else "unavailable"
        by_request = {
            a.request.id: _usage([b for b in self.attempts if b.request.id == a.request.id]) for a in self.attempts
        }
        artifact, answer = self.judgement.artifact, finalize(self.judgement.claims)
        done = Round(
            self._initial, verdict, terminal, artifact, tuple(self.attempts), _usage(self.attempts), by_request, answer
        )
        if needed:
            needed[0].rounds = [done]
            raise needed[0]
        return done

    def _is_halted(self) -> bool:
        return any(attempt.status == "human_review_required" for attempt in self.attempts)

    def requests(self, policy: Admission | None) -> Iterator[Request]:
        """One for each proposition that is undecided, and for each key that an undecided check lacks."""
        requirements, seen = self.case.evidence.namespace.requirements, set()
        premises = {premise for step in self.case.candidate.inferences for premise in step.premise_claim_ids}
        for claim in sorted(self.judgement.claims, key=lambda claim: not claim.required):
            for key in self.judgement.lacking(claim):
                stated = claim.proposition and claim.proposition.key == key and claim.proposition
                if (wanted := stated or Proposition(key, _UNNAMED)) in seen:
                    continue
                seen.add(wanted)
                need = requirements.get(key)
                if policy and not need and (claim.required or not stated):
                    need = Requirement(
                        wanted, evaluation_time(policy), policy.required_scope, policy.minimum_authority_class
                    )
                kind, reason = (
                    ("assumption", "unsupported_premise") if claim.id in premises else ("support", "missing_support")
                )
                target = Target("proposition", wanted)
                if need:
                    kind, reason = "qualify", "evidence_qualification"
                    target = Target("evidence_qualification", requirement=attrs.evolve(need, proposition=wanted))
                yield Request(f"resolution:{kind}:{key}={wanted.value}", reason, "evidence_acquisition", target)

    def _open(self, resolver: Resolver) -> list[Request]:
        """The requests that are worth asking now, within the budget."""

        def is_open(request: Request) -> bool:
            tried = [a for a in self.attempts if a.request.id == request.id or not resolver.reads_request]
            tries = self.max_attempts or TRIES_A_REQUEST
            return len(tried) < (tries if resolver.reads_request else 1) and all(a.status in _FRUITLESS for a in tried)

        room = 0 if self.failures else (self.max_attempts or MAX_ATTEMPTS) - len(self.attempts)
        return list(
            islice(
                filter(is_open, self.requests(resolver.policy)),
                max(min(room, MAX_ATTEMPTS if resolver.reads_request else 1), 0),
            )
        )

    def ask(self, resolver: Resolver, requests: Sequence[Request]) -> None:
        """Ask side by side, apply the replies in order, and judge again."""
        config_id, policy_id = (
            identity(resolver.name, resolver.config),
            identity("external_evidence_admission_v1", resolver.policy),
        )

        def ask_one(index: int, request: Request) -> _Answer:
            attempt = Attempt(
                attempt_index=index,
                request=request,
                adapter_name=resolver.name,
                adapter_config_id=config_id,
                admission_policy_id=policy_id,
            )
            start = time.monotonic()
            reply: Reply | ResolverError
            try:
                reply = resolver.ask(request, index)
                attempt.cost = _cost(reply)
            except ResolverError as error:
                reply = error
            attempt.cost.elapsed_ms = round((time.monotonic() - start) * 1000)
            return _Answer(attempt, reply, evaluation_time(resolver.policy))

        indexes, before = range(len(self.attempts), len(self.attempts) + len(requests)), self.case
        if len(requests) > 1:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(SIDE_BY_SIDE) as pool, ending_children():
                answers = list(pool.map(ask_one, indexes, requests))
        else:
            answers = list(map(ask_one, indexes, requests))
        for answer in answers:
            self.attempts.append(answer.attempt)
            try:
                answer.attempt.status = self._apply(answer, resolver, before)
            except InputError as error:
                answer.attempt.status, answer.attempt.message = "malformed_output", str(error)
            except ResolverError as error:
                answer.attempt.status, answer.attempt.message = _FAILURES[error.failure_class][0], str(error)
                self.failures.append((key_of(answer.attempt.request) if resolver.reads_request else None, error))
        if self.case is not before:
            self.judgement = self.case.judge()

    def _apply(self, answer: _Answer, resolver: Resolver, before: Case) -> str:
        if isinstance(answer.reply, ResolverError):
            raise answer.reply
        match answer.reply.contribution:
            case Conclusion() as conclusion:
                return self._certify(conclusion, answer.attempt, resolver.config.verifier_id)
            case Contribution(kind="acquired_evidence", evidence=[_, *_]):
                return self._admit(answer.reply, answer, resolver, before)
            case Contribution(kind="candidate_revision", candidate=revision):
                self.case = self.case._replace(
                    candidate=_revised(self.judgement, read_candidate(revision, "the revision")[0])
                )
                return "applied_candidate_revision"
            case Contribution(kind="human_review_required"):
                return "human_review_required"
        return "no_result"

    def _admit(self, reply: Reply, answer: _Answer, resolver: Resolver, before: Case) -> str:
        """One refusal discards the whole reply."""
        assert isinstance(reply.contribution, Contribution)
        evidence, attempt, acquired = self.case.evidence, answer.attempt, reply.contribution.evidence
        ranks = (resolver.policy.authority_ranks if resolver.policy else {}) | evidence.brief.authority_policy.ranks
        need = evidence.namespace.requirements.get(key_of(attempt.request) or "")
        records = [Evidence(a.id, a.source, a.observation, a.facts, result=reply.result) for a in acquired]
        for position, record in enumerate(records):
            refuse(evidence_flaws(record, f"evidence[{position}]"), "its reply")
            if record.id in before.evidence.evidence_ids:
                raise InputError(f'its reply: the id "{record.id[:80]}" is taken; give each reply ids of its own')
        attempt.admission_time_unix_seconds = answer.time
        for item, record in zip(acquired, records, strict=True):
            outcome = resolver.admit(item, resolver.policy, need, ranks, answer.time)
            if not isinstance(outcome, Metadata):
                attempt.admission_rejection = outcome
                attempt.message = (
                    f'source "{item.source[:80]}", {unstructure(item.acquisition_metadata)}, at {answer.time}'
                )
                return "rejected_untrusted_evidence"
            record.metadata = outcome
        # Requests that ran side by side may well have been given the same record.
        held = {record.id: record.facts for record in evidence.brief.evidence}
        self.case = self.case._replace(
            evidence=evidence.adding([r for r in records if held.get(r.id) != r.facts], ranks)
        )
        attempt.admitted_evidence_ids = tuple(record.id for record in records)
        attempt.message = f'it is named "{reply.result.name}"' if reply.result else None
        return "applied_evidence"

    def _certify(self, conclusion: Conclusion, attempt: Attempt, verifier: str) -> str:
        namespace, cited, key = self.case.evidence.namespace, conclusion.evidence_ids, key_of(attempt.request) or ""
        records = [record for record in self.case.evidence.brief.evidence if record.id in cited]
        if len(records) != len(cited) or bool(cited) == (conclusion.conclusion == "no_result"):
            raise ResolverError("protocol", f"{verifier} must cite existing evidence, each once, and only to conclude")
        if (need := namespace.requirements.get(key)) and any(namespace.shortfalls(record, need) for record in records):
            raise ResolverError(
                "policy_denied", f"{verifier} cites evidence that does not meet the requirement on {key}"
            )
        if conclusion.conclusion == "no_result":
            return "no_result"
        proposition = Proposition(key, _value_of(attempt.request))
        name = f"trusted-command:{attempt.request.id}:{attempt.attempt_index}"
        claims = [claim.id for claim in self.judgement.claims if claim.proposition == proposition]
        receipts = [
            Receipt(
                f"{name}:{claim}" if n else name,
                verifier,
                None,
                proposition,
                claim,
                cited,
                conclusion=conclusion.conclusion,
            )
            for n, claim in enumerate(claims)
        ]
        self.case = self.case._replace(receipts=(*self.case.receipts, *receipts))
        attempt.verification_receipts = len(receipts)
        return "applied_verification"


def _value_of(request: Request) -> str:
    proposition = request.target.requirement.proposition if request.target.requirement else request.target.proposition
    return proposition.value if proposition else _UNNAMED


def _cost(reply: Reply) -> Cost:
    stated = {name: value for name, value in reply.cost.items() if type(value) is int and 0 <= value < 2**63}
    return Cost(stated.get("added_tokens", 0), 0, max(stated.get("calls", 1), 1), stated.get("cost_microusd"))


def _usage(attempts: Sequence[Attempt]) -> Usage:
    costs = [attempt.cost for attempt in attempts]
    money = [cost.cost_microusd for cost in costs if cost.cost_microusd is not None]
    totals = (sum(getattr(cost, name) for cost in costs) for name in ("added_tokens", "elapsed_ms", "calls"))
    return Usage(*totals, cost_microusd=sum(money) if money else None, attempts=len(attempts))  # type: ignore[misc]


def _revised(judgement: Judgement, revision: Candidate) -> Candidate:
    """A revision replaces undecided claims, by id, and adds others. It drops none, and leaves decided ones be."""
    claims = {claim.id: proposed(claim) for claim in judgement.claims[: len(judgement.candidate.claims)]}
    settled = {claim.id for claim in judgement.claims if claim.required or claim.state in ("supported", "contradicted")}
    for position, claim in enumerate(revision.full_claims(), 1):
        if (claim_id := claim.id or f"c{position}") not in settled:
            claims[claim_id] = attrs.evolve(claim, id=claim_id)
    return Candidate(tuple(claims.values()), (*judgement.candidate.inferences, *revision.inferences))
