"""Protocols and profiles as their files give them, and what comes of running one."""

from decimal import Decimal
from typing import Literal

from attrs import Factory, define

from reason_contracts.budget import Spent
from reason_contracts.claims import Claim, Verdict


@define
class ProtocolInputs:
    """The first that is required is the question."""

    required: tuple[str, ...] = ("query",)
    optional: tuple[str, ...] = ()


@define
class StepAction:
    type: Literal["generate", "analyze", "synthesize", "validate", "critique", "decide", "cross_reference"] = "analyze"
    min_count: int | None = None
    max_count: int | None = None
    sources: tuple[str, ...] = ()


@define
class ProtocolStep:
    id: str
    prompt_template: str
    name: str = ""
    action: StepAction = Factory(StepAction)
    depends_on: tuple[str, ...] = ()


@define
class ThinkingProtocol:
    """`output` names the steps to show, by default all. The last of them is the conclusion."""

    id: str
    steps: tuple[ProtocolStep, ...]
    name: str = ""
    version: str | int | Decimal = ""
    description: str = ""
    input: ProtocolInputs = Factory(ProtocolInputs)
    output: tuple[str, ...] = ()


@define
class ProfileLink:
    """With `when_below`, it is left out if the score so far is at least that."""

    protocol: str
    when_below: int | Decimal | None = None


@define
class ThinkingProfile:
    id: str
    chain: tuple[ProfileLink, ...]
    name: str = ""
    version: str | int | Decimal = ""
    description: str = ""
    pass_mark: int | Decimal | None = None


@define
class Repertoire:
    protocols: dict[str, ThinkingProtocol]
    profiles: dict[str, ThinkingProfile]


@define
class ThoughtStep:
    """`opinion` is the model's text, which is never verified. Only the checks in `claims` are."""

    id: str
    name: str
    status: Literal["done", "cut_off", "malformed", "not_run"] = "not_run"
    is_output: bool = True
    opinion: str | None = None
    claims: tuple[Claim, ...] = ()
    unchecked_because: str | None = None


@define
class SampleVote:
    """A sample that names no answer counts against `agreement`. A tie has no `answer`."""

    samples: int
    answers: dict[str, int]
    answer: str | None
    agreement: Decimal


@define
class ProtocolRun:
    protocol: str
    status: Literal["ran", "skipped", "not_run"]
    steps: tuple[ThoughtStep, ...] = ()
    vote: SampleVote | None = None


@define
class Measured:
    """`score` is the lower of the share of distinct checks that held and the lowest agreement."""

    checks: int
    held: int
    agreement: Decimal | None
    score: Decimal | None


@define
class Conclusion:
    """Only the `grounds` are checked: those that it gives, and each sentence of the `recommendation` that needs one."""

    recommendation: str
    grounds: tuple[Claim, ...]
    assumptions: tuple[str, ...]
    would_change: tuple[str, ...]


@define
class Thought:
    """`passed` is absent unless the run is whole and something was measured. `verdict` is the conclusion's."""

    question: str
    profile: str | None
    provider: str
    model: str
    runs: tuple[ProtocolRun, ...]
    stop_reason: Literal["completed", "incomplete", "budget_exhausted"]
    measured: Measured
    usage: Spent
    exhausted_limit: str | None = None
    pass_mark: int | Decimal | None = None
    passed: bool | None = None
    verdict: Verdict = "unknown"
    required: tuple[Claim, ...] = ()
    thread_id: str | None = None
    conclusion: Conclusion | None = None

    def __bool__(self) -> bool:
        """True only for `accept`, so that `assert reason.think(...)` cannot pass by accident."""
        return self.verdict == "accept"
