"""The result of `reason ask`."""

from typing import Any, Literal

from attrs import Factory, define

from reason_contracts.budget import Spent
from reason_contracts.candidate import Candidate
from reason_contracts.claims import Verdict
from reason_contracts.generation import Generation
from reason_contracts.resolution import Finalization, Round
from reason_contracts.results.run import Outcome

# Each name that `--safety-profile` takes, and the id that it reports. All of them get the same answer gate.
SAFETY_PROFILES = {
    "current": "verified-target-answer-gate-v1",
    **dict.fromkeys(("rollback", "d3-sufficiency", "d3-sufficiency-v2"), "d3-sufficiency-answer-gate-v2"),
    **dict.fromkeys(("legacy-v1", "d3-sufficiency-v1"), "d3-sufficiency-answer-gate-v1"),
    "baseline": "baseline",
}

Stance = Literal["agrees", "disagrees", "unrelated"]


@define(kw_only=True)
class AskConfiguration:
    mode: Literal["natural_language_provider"] = "natural_language_provider"
    provider: str
    model: str
    max_tokens: int
    resolver_adapter: str | None = None
    resolver_admission: str | None = None
    trusted_verifier: str | None = None
    output_format: str = "json"
    config_sources: tuple[str, ...] = ()


@define
class ContextUsed:
    files: tuple[str, ...]
    stdin_context_bytes: int
    trusted_facts: int
    hypotheses: int
    resolver_facts: int


@define
class AskUsage:
    run: Spent
    budget: dict[str, Any]


@define
class ExposedText:
    policy_id: str = "harness-canonical-exposed-text-v1"
    renderer_text_exposed: bool = False


@define
class Testimony:
    """What one source says of a claim, in its own words. `judged_by` is `model` where the stance is an opinion."""

    source: str
    origin: str
    stance: Stance
    judged_by: Literal["words", "model"]
    text: str
    line: int | None = None
    page: int | None = None


@define
class Corroboration:
    """Sources with the same `origin` count once towards `independent`."""

    claim_id: str
    required: int
    independent: int
    outcome: Literal["corroborated", "too_few", "disputed"]
    testimonies: tuple[Testimony, ...] = ()


@define(kw_only=True)
class Answer:
    """`finalization.text` is the answer. `candidate` holds the model's own words, which nothing has verified."""

    output_contract: Literal["reason-natural-output-v4"] = "reason-natural-output-v4"
    task: str
    configuration: AskConfiguration
    safety_runtime: dict[str, str]
    context: ContextUsed
    candidate: Candidate
    generation: Generation
    usage: AskUsage
    initial_outcome: Outcome
    final_outcome: Outcome
    resolution_rounds: tuple[Round, ...] | None = None
    investigation: dict[str, Any] | None = None
    corroboration: tuple[Corroboration, ...] | None = None
    finalization: Finalization
    exposed_text: ExposedText = Factory(ExposedText)
    verdict: Verdict

    def __bool__(self) -> bool:
        return self.verdict == "accept"
