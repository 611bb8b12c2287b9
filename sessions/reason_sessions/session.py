"""A session as its events leave it. Appending and replaying go through one table of rules."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import msgspec

from reason_contracts.claims import Verdict
from reason_contracts.errors import InputError, SessionError
from reason_contracts.results.sessions import Status
from reason_sessions import store
from reason_sessions.events import (
    KINDS,
    Closed,
    Event,
    Forked,
    Invalidated,
    ModelCalled,
    Noted,
    ResolverAsked,
    Resumed,
    Runtime,
    Started,
    TurnClosed,
    TurnOpened,
    decode,
    encode,
)
from reason_sessions.state import SessionState
from reason_sessions.store import Store, StoredEvent

_OPEN: tuple[Status, ...] = ("active", "interrupted", "needs_reevaluation")
_IN_TURN: tuple[Status, ...] = ("needs_reevaluation",)
# Each kind of event: the statuses that it may follow, and the one that it leaves, if that is another.
RULES: dict[type[Event], tuple[tuple[Status | None, ...], Status | None]] = {
    Started: ((None,), "active"),
    TurnOpened: (_OPEN, "needs_reevaluation"),
    Invalidated: (_IN_TURN, None),
    ModelCalled: (_IN_TURN, None),
    ResolverAsked: (_IN_TURN, None),
    TurnClosed: (_IN_TURN, "interrupted"),
    Resumed: (("interrupted",), "active"),
    Closed: (("active", "interrupted"), "finalized"),
    Forked: ((*_OPEN, "finalized"), "active"),
    Noted: ((*_OPEN, "finalized"), None),
}
_NAMES = {cls: name for name, cls in KINDS.items()}


class Judge(Protocol):
    """The kernel, as far as a replay needs it."""

    def derive(self, closing: TurnClosed) -> None:
        """Raise SessionError unless the turn's claims follow from the evidence as it then was."""

    def verdicts(self, closing: TurnClosed) -> Collection[Verdict]:
        """Once the turn's claims are taken in: what it may have recorded as its verdict."""


class Session:
    def __init__(self, kept: Store, path: Path) -> None:
        self.store, self.path, self.state = kept, path, SessionState()
        self.status: Status | None = None
        self.started = Started("", "", "", Runtime())
        self.forked: Forked | None = None
        self.last_turn: TurnClosed | None = None
        self.last_turn_unix_ms = 0
        self.turns = self.attempts = self.cycles = 0
        # An inquiry's calls, so that none is paid for twice.
        self.calls: list[ModelCalled] = []
        # Bytes by their hash, to be written with the next event.
        self.unsaved: dict[str, bytes] = {}

    @property
    def thread_id(self) -> str:
        return (self.forked or self.started).thread_id

    @property
    def is_inquiry(self) -> bool:
        return self.started.dossier is not None

    @property
    def is_in_turn(self) -> bool:
        return self.status == "needs_reevaluation"

    def blob(self, digest: str) -> bytes:
        return self.unsaved[digest] if digest in self.unsaved else self.store.blob(digest)

    def context(self) -> dict[str, str]:
        return {label: self.blob(digest).decode() for label, digest in self.state.context.items()}

    def summary(self) -> dict[str, object]:
        """What a listing shows without reading any event. The verdict is the one that the last turn recorded."""
        verdict = self.last_turn.verdict if self.last_turn and not self.is_in_turn else "unknown"
        summary = {"task": self.state.task[:200], "status": self.status, "verdict": verdict, "turns": self.turns}
        if self.is_inquiry:
            summary["dossier"] = self.started.dossier
        if any(files.is_capture for files in self.state.files.values()):
            summary["capture"] = True
        return dict(summary)

    def allow(self, kind: type[Event]) -> None:
        if self.status in RULES[kind][0]:
            return
        if self.status == "finalized":
            raise SessionError("finalized", "this session is closed; go on with `reason session fork`")
        raise SessionError("state", "a turn is unfinished; finish it with `reason session resume`")

    def invalidated(self) -> dict[str, str]:
        """The reopened claims that had been derived before."""
        return {claim_id: why for claim_id, why in self.state.reopened.items() if claim_id in self.state.results}

    def take(self, event: Event) -> None:
        """Move on by one event, in memory. A turn's changes are not applied here, and nor are its claims."""
        self.allow(type(event))
        self.status = RULES[type(event)][1] or self.status
        if isinstance(event, TurnClosed):
            self.last_turn, self.turns = event, self.turns + 1
            self.cycles += event.operation == "inquire"
        elif isinstance(event, Started):
            self.started, self.state.task = event, event.task
        elif isinstance(event, Forked):
            self.forked = event
        elif isinstance(event, ResolverAsked):
            self.attempts += 1
        elif isinstance(event, ModelCalled) and self.is_inquiry:
            self.calls.append(event)

    def write(self, event: Event, body: str | None = None) -> None:
        """Commit an event that was already taken. It is on the disk when this returns."""
        self.store.append(_NAMES[type(event)], body or encode(event), encode(self.summary()), self.unsaved)
        self.unsaved = {}
        if isinstance(event, TurnClosed):
            self.last_turn_unix_ms = self.store.head.unix_ms

    def append(self, kind: type[Event], body: object) -> None:
        """The session moves on by the event as it will be read back, so that a replay cannot come out otherwise."""
        self.take(event := decode(text := encode(body), kind))
        self.write(event, text)

    def replay(
        self, judge: Judge | None = None, *, verifying: bool = False, until_turn: int | None = None
    ) -> Iterator[tuple[StoredEvent, Event]]:
        """With a `judge`, each verdict must follow from its claims; with `verifying`, they from the evidence."""
        for stored in self.store.events():
            try:
                event = decode(stored.body, KINDS[stored.kind])
                self._replay(event, judge, verifying)
            except (SessionError, InputError) as error:
                raise store.broken(stored.number, str(error)) from None
            except (msgspec.MsgspecError, KeyError, TypeError, ValueError, AttributeError, IndexError):
                raise store.broken(stored.number, "it is not an event that this release can follow") from None
            if isinstance(event, TurnClosed):
                self.last_turn_unix_ms = stored.unix_ms
            yield stored, event
            if isinstance(event, TurnClosed) and self.turns == until_turn:
                return
        if self.status is None or (verifying and not self._has_true_head()):
            raise store.broken(self.store.head.number, "the session's head does not follow from it")

    def _replay(self, event: Event, judge: Judge | None, verifying: bool) -> None:
        self.take(event)
        if isinstance(event, TurnOpened | TurnClosed):
            for change in event.changes:
                self.state.apply(change)
                for digest in change.blobs() if verifying else ():
                    self.store.blob(digest)
        elif verifying and isinstance(event, Invalidated) and event.claims != self.invalidated():
            raise SessionError("invalid", "it does not list the claims that the change reopens")
        if isinstance(event, TurnClosed):
            if judge and verifying:
                judge.derive(event)
            self.state.settle(event.claims)
            if self.state.reopened or (judge and event.verdict not in judge.verdicts(event)):
                raise SessionError("invalid", "its verdict does not follow from its claims")

    def _has_true_head(self) -> bool:
        try:
            return bool(json.loads(self.store.head.summary) | {"capture": None} == self.summary() | {"capture": None})
        except (ValueError, TypeError):
            return False


@contextmanager
def opened(path: Path, *, writing: bool = False) -> Iterator[Session]:
    """For work that needs no verdict."""
    with store.opened(path, writing=writing) as kept:
        session = Session(kept, path)
        for _ in session.replay():
            pass
        yield session
