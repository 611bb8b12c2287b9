"""The result of `reason inquire`."""

from typing import Literal

from attrs import define

from reason_contracts.artifact import Artifact
from reason_contracts.budget import Spent
from reason_contracts.claims import Claim

StopReason = Literal["nothing_new", "cycle_limit", "budget_exhausted", "cancelled"]


@define(kw_only=True)
class Conjecture:
    """`statement` and `notes` are a model's words, and are not verified. Only the checks in `artifact` are."""

    id: str
    statement: str
    stance: str
    status: Literal["supported", "untested", "refuted", "suspended"]
    premises: tuple[str, ...]
    refuters: tuple[Claim, ...]
    notes: tuple[str, ...]
    artifact: Artifact


@define(kw_only=True)
class Inquiry:
    """`resolution` is `one_survivor` when one supported conjecture is left, and some rival fell."""

    inquiry_contract: str = "reason-inquiry-v1"
    thread_id: str
    store: str
    question: str
    dossier: str
    epoch: int
    cycles: int
    stop_reason: StopReason | None = None
    resolution: Literal["one_survivor", "underdetermined", "no_survivor"]
    facts: tuple[Claim, ...]
    surviving: tuple[Conjecture, ...]
    refuted: tuple[Conjecture, ...]
    suspended: tuple[Conjecture, ...]
    conflicts: tuple[Claim, ...]
    unknowns: tuple[Claim, ...]
    usage: Spent | None = None
