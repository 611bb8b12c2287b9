"""The result of `reason inquire`."""

from typing import Literal

from attrs import define

from reason_contracts.artifact import Artifact
from reason_contracts.budget import Spent
from reason_contracts.claims import Claim, Verdict

StopReason = Literal["settled", "nothing_new", "cycle_limit", "budget_exhausted", "cancelled"]


@define(kw_only=True)
class Conjecture:
    """Its texts are a model's words, and are not verified. Only the checks in `artifact` are.

    `declined` are a critic's checks that the defender did not accept, so that none of them can refute it.
    """

    id: str
    statement: str
    stance: str
    status: Literal["supported", "untested", "refuted", "suspended"]
    premises: tuple[str, ...]
    refuters: tuple[Claim, ...]
    notes: tuple[str, ...]
    artifact: Artifact
    together: tuple[str, ...] = ()
    objection: str | None = None
    reply: str | None = None
    conceded: bool = False
    declined: tuple[Claim, ...] = ()


@define
class Account:
    """A model's argument, which is not verified: its answer, and the `observation` that would decide, as a `check`."""

    summary: str
    observation: str
    check: str


@define(kw_only=True)
class Inquiry:
    """`resolution` is `one_survivor` when one supported explanation is left, and some rival fell.

    That is the only `accept`. An inquiry that is not `finished` was cut short, and has found nothing yet.
    """

    inquiry_contract: str = "reason-inquiry-v1"
    thread_id: str
    store: str
    question: str
    dossier: str
    epoch: int
    cycles: int
    stop_reason: StopReason | None = None
    resolution: Literal["one_survivor", "underdetermined", "no_survivor"]
    verdict: Verdict = "unknown"
    finished: bool = True
    account: Account | None = None
    facts: tuple[Claim, ...]
    surviving: tuple[Conjecture, ...]
    refuted: tuple[Conjecture, ...]
    suspended: tuple[Conjecture, ...]
    conflicts: tuple[Claim, ...]
    unknowns: tuple[Claim, ...]
    usage: Spent | None = None
