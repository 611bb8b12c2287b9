"""The results of `reason session`."""

from decimal import Decimal
from typing import Any, Literal

from attrs import Factory, define

from reason_contracts.withholding import Withholding

Status = Literal["active", "needs_reevaluation", "interrupted", "finalized"]


@define
class Summary:
    """A session in a list. `problem` says why its file cannot be read."""

    thread_id: str
    task: str = ""
    status: str = ""
    verdict: str = ""
    turns: int = 0
    updated_unix_seconds: int = 0
    problem: str | None = None


@define
class Listing:
    """For `delete` and `purge`, the sessions that were removed, or with `dry_run` would be."""

    operation: str
    sessions: tuple[Summary, ...]
    dry_run: bool = False


@define
class Difference:
    """A claim whose state a turn changed. One that is new has no `before`, and one that was withdrawn no `after`."""

    claim_id: str
    statement: str
    why: str
    before: str | None = None
    after: str | None = None


@define
class Replay:
    """`not_derived` lists the claims on private evidence, whose recorded states could only be taken as they are.

    `engine_changes` names each claim, in any turn, that an earlier engine decided otherwise.
    """

    valid: bool
    verdicts_derived: int
    not_derived: tuple[str, ...]
    engine_changes: tuple[str, ...] | None = None


@define(kw_only=True)
class SessionResult:
    session_contract: str = "reason-session-v1"
    operation: str
    runtime: dict[str, Any]
    thread_id: str
    root_thread_id: str
    parent_thread_id: str | None = None
    status: Status
    checkpoint_id: str | None = None
    turns: int
    events: int
    recorded_resolution_attempts: int
    external_calls_replayed: int = 0
    pending_revalidation: bool
    finalization: dict[str, Any] | None = None
    task: str
    store: str
    head: str
    verdict: Literal["accept", "reject", "unknown"]
    required_open: int
    withheld: tuple[Withholding, ...] | None = None
    claims: tuple[dict[str, Any], ...]
    reopened: tuple[str, ...] = ()
    changes: tuple[Difference, ...] = ()
    verification: Replay | None = None
    inquiry: dict[str, Any] | None = None


@define
class Step:
    event: int
    kind: str
    unix_ms: int
    summary: str
    prompt: str | None = None
    reply: str | None = None
    tokens: int | None = None
    latency_ms: int | None = None
    details: tuple[str, ...] | None = None


@define
class Jotting:
    """One of a model's scratch notes, which are never evidence, with the ids of what it is `about`."""

    id: str
    text: str
    about: tuple[str, ...]


@define
class Trace:
    thread_id: str
    task: str
    steps: tuple[Step, ...]
    scratch: tuple[Jotting, ...] = ()


@define
class Measures:
    """Of the turns that one command took with one model. Undecided claims are counted when a turn derives them."""

    model: str
    command: str
    turns: int = 0
    verdicts: dict[str, int] = Factory(dict)
    undecided_codes: dict[str, int] = Factory(dict)
    model_calls: int = 0
    tokens: int = 0
    cost: int | Decimal | None = None
    latency_ms: int = 0


@define
class Metrics:
    sessions: int
    groups: tuple[Measures, ...]
    unreadable: tuple[str, ...]


@define
class Note:
    thread_id: str
    event: int
    text: str
    rating: int | None = None


@define
class Notes:
    notes: tuple[Note, ...]
