"""Bounded investigation: choosing, one round at a time, which read-only capability to ask for what."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import attrs

from reason.models.model import Model
from reason.models.request import request
from reason.resolution import planner_prompts as prompts
from reason.resolution.adapters import from_command, from_tool, key_of
from reason.resolution.loop import ResolverLoop
from reason.resolution.planner_prompts import Choice, Question
from reason_contracts.codec import unstructure
from reason_contracts.config import CommandCapability, Investigation, McpCapability
from reason_contracts.generation import Prompt
from reason_contracts.resolution import Request, Target

T = TypeVar("T")

_STATUSES = {
    "applied_evidence": "applied_evidence",
    "no_result": "no_result",
    "rejected_untrusted_evidence": "rejected_evidence",
    "malformed_output": "rejected_evidence",
}
_COUNTS = (
    "rounds",
    "planner_calls",
    *(f"harness_{n}_selections" for n in ("unique", "no_result_followup", "precedence")),
)


class Planner(NamedTuple):
    """The model that plans. `rewrite` is called whenever evidence has been admitted, and may change the claims."""

    model: Model
    seed: int | None = None
    rewrite: Callable[[ResolverLoop], None] | None = None


class Pair(NamedTuple):
    target: Question
    capability: CommandCapability | McpCapability

    def fits(self) -> bool:
        keys = self.capability.supported_fact_keys
        return not keys or self.target.expected_fact_key in (None, *keys)

    def priority(self) -> float:
        return float("-inf") if self.capability.selection_priority is None else self.capability.selection_priority


class Step(NamedTuple):
    round: int
    pair: Pair
    status: str
    admitted: int
    progress: bool


class InvestigationLoop:
    """Drives a `ResolverLoop`. With no planner, the targets are the keys that claims lack, and ties go by order."""

    def __init__(self, loop: ResolverLoop, block: Investigation, planner: Planner | None = None) -> None:
        self._loop, self._block, self._planner = loop, block, planner
        self._targets: list[Question] = []
        self._steps: list[Step] = []
        self._counts = dict.fromkeys(_COUNTS, 0)
        self._rejected: Counter[str] = Counter()
        self._plan_rejection: str | None = None

    def run(self) -> dict[str, Any]:
        """The record of it, as plain data. The loop is still to be concluded."""
        self._plan()
        idle = 0
        while not (stop := self._stop_reason(idle)):
            self._counts["rounds"] += 1
            chosen = self._select(self._untried())
            if chosen == "planner_stop":
                return self._record("planner_stop")
            if isinstance(chosen, str):
                self._rejected[chosen] += 1
            idle = 0 if isinstance(chosen, Pair) and self._acquire(chosen) else idle + 1
        return self._record("operational_terminal" if self._loop.outages() else stop)

    def _stop_reason(self, idle: int) -> str | None:
        block, loop = self._block, self._loop
        limits = {
            "resolved": loop.judgement.verdict != "unknown" and bool(self._steps) and not self._lacking(),
            "targets_exhausted": not self._untried(),
            "action_budget": len(self._steps) >= min(block.max_actions, loop.max_attempts or block.max_actions),
            "no_progress": idle >= block.max_no_progress_rounds,
            "round_budget": self._counts["rounds"] >= block.max_rounds,
        }
        return next((reason for reason, reached in limits.items() if reached), None)

    def _lacking(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(key_of, self._loop.requests(None)))))

    def _plan(self) -> None:
        """Choose the targets. Keys that claims lack are added, so that a poor plan still fetches them."""
        lacking, block, planned = self._lacking(), self._block, None
        if self._planner:
            prompt = prompts.planning(self._task(), lacking, block.capabilities, block.max_targets)
            planned = self._consult(prompt, prompts.read_plan)
            self._plan_rejection = "invalid_shape" if planned is None else prompts.plan_flaw(planned, block.max_targets)
        targets = planned if planned and not self._plan_rejection else []
        taken = {name for target in targets for name in (target.id, target.expected_fact_key)}
        own = (Question(key, f"What is {key}?", key) for key in lacking if key not in taken)
        targets += (target for target in own if any(Pair(target, c).fits() for c in block.capabilities))
        self._targets = targets[: block.max_targets]

    def _task(self) -> str:
        return self._loop.case.evidence.brief.task

    def _consult(self, prompt: Prompt, read: Callable[[str], T]) -> T | None:
        """Ask the planner. Return None for a reply that cannot be used, and raise an outage."""
        assert self._planner
        self._counts["planner_calls"] += 1
        prompt = attrs.evolve(prompt, max_tokens=self._block.planner_max_tokens, seed=self._planner.seed)
        return request(self._planner.model, prompt, read).value

    def _untried(self) -> list[Pair]:
        lacking = self._lacking()

        def rules_out(step: Step, pair: Pair) -> bool:
            # A tool is sent no question, so a second call could only repeat the first.
            repeats = pair.capability is step.pair.capability and isinstance(pair.capability, McpCapability)
            answered = step.status in ("applied_evidence", "verification_progress") and pair.target is step.pair.target
            return pair == step.pair or repeats or (answered and pair.target.expected_fact_key not in lacking)

        pairs = (Pair(target, capability) for target in self._targets for capability in self._block.capabilities)
        return [pair for pair in pairs if pair.fits() and not any(rules_out(step, pair) for step in self._steps)]

    def _select(self, untried: Sequence[Pair]) -> Pair | str:
        """The next pair, or why there is none. The model is only asked what the configuration leaves open."""
        keyed = [pair for pair in untried if pair.target.expected_fact_key]
        missed = [step.pair.target for step in self._steps[-1:] if step.status == "no_result"]
        rules = {
            "no_result_followup": [pair for pair in keyed if pair.target in missed],
            "unique": keyed,
            "precedence": _highest_priority(keyed),
        }
        for rule, pairs in rules.items():
            if len(pairs) == 1:
                self._counts[f"harness_{rule}_selections"] += 1
                return pairs[0]
        if not self._planner:
            return rules["precedence"][0]
        best = {t.id: _highest_priority([pair for pair in untried if pair.target is t]) for t, _ in untried}
        target_only = len(best) > 1 and all(len(pairs) == 1 for pairs in best.values())
        choice = self._consult(prompts.choosing(self._task(), untried, target_only=target_only), prompts.read_choice)
        if choice and target_only and choice.action == "continue":
            return best[choice.target_id][0] if choice.target_id in best else "unknown_target"
        return self._allowed(choice, untried) if choice else "invalid_shape"

    def _allowed(self, choice: Choice, untried: Sequence[Pair]) -> Pair | str:
        if choice.action == "stop":
            return "planner_stop"
        if choice.action != "acquire" or not (choice.target_id and choice.capability_id):
            return "invalid_shape"
        target = next((t for t in self._targets if t.id == choice.target_id), None)
        capability = next((c for c in self._block.capabilities if c.id == choice.capability_id), None)
        if target is None or capability is None:
            return "unknown_capability" if target else "unknown_target"
        pair = Pair(target, capability)
        return pair if pair in untried else "duplicate_action" if pair.fits() else "unsupported_target_key"

    def _acquire(self, pair: Pair) -> bool:
        """Whether any evidence was admitted."""
        loop, (target, capability), decided = self._loop, pair, self._decided()
        if isinstance(capability, McpCapability):
            # A request's id can reach a tool as an argument, so it must hold nothing that a model wrote.
            resolver, name = from_tool(capability), str(self._targets.index(target) + 1)
        else:
            resolver, name = from_command(capability, investigating=True), target.id
        asked = Target("investigation_question", None, None, target.id, target.question, target.expected_fact_key)
        request_id = f"investigation:{name}:{capability.id}"
        loop.ask(resolver, [Request(request_id, "missing_support", "evidence_acquisition", asked, {"max_attempts": 1})])
        admitted = loop.attempts[-1].admitted_evidence_ids
        status = _STATUSES.get(loop.attempts[-1].status, "operational_failure")
        if admitted:
            if self._planner and self._planner.rewrite:
                self._planner.rewrite(loop)
            records = (record for record in loop.case.evidence.brief.evidence if record.id in admitted)
            status = status if any(record.facts or record.result for record in records) else "ambiguous"
        progress = self._decided() > decided
        status = "verification_progress" if progress else status
        self._steps.append(Step(self._counts["rounds"], pair, status, len(admitted), progress))
        return bool(admitted)

    def _decided(self) -> int:
        return sum(claim.state in ("supported", "contradicted") for claim in self._loop.judgement.claims)

    def _record(self, stop_reason: str) -> dict[str, Any]:
        actions = [
            {
                "round": step.round,
                "action": {
                    "action_index": n,
                    "target_id": step.pair.target.id,
                    "capability_id": step.pair.capability.id,
                },
                "status": step.status,
                "admitted_evidence": step.admitted,
                "verification_progress": step.progress,
            }
            for n, step in enumerate(self._steps)
        ]
        telemetry = {
            "runtime_id": "bounded-investigation-v1",
            "plan_contract": "reason-investigation-plan-v1",
            "action_contract": "reason-investigation-action-v1",
            "targets": list(map(unstructure, self._targets)),
            "capabilities": [
                {"id": c.id, "read_only": c.read_only, "supported_fact_keys": list(c.supported_fact_keys)}
                for c in self._block.capabilities
            ],
            **self._counts,
            "rejected_actions": dict(self._rejected),
            "actions": actions,
            "stop_reason": stop_reason,
        }
        return {"telemetry": telemetry} | ({"plan_rejection": self._plan_rejection} if self._plan_rejection else {})


def _highest_priority(pairs: Sequence[Pair]) -> list[Pair]:
    top = max((pair.priority() for pair in pairs), default=0)
    return [pair for pair in pairs if pair.priority() == top]
