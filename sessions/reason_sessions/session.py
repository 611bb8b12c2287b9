"""A session as its events leave it. Appending and replaying go through one table of rules."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from reason.kernel.judge import verdict_from
from reason.turns.deriver import Deriver
from reason_contracts.claims import Verdict
from reason_contracts.codec import to_json, unstructure
from reason_contracts.errors import InputError, SessionError
from reason_contracts.results.sessions import Status
from reason_sessions import store
from reason_sessions.state import Plain, World
from reason_sessions.store import Event, Store

if TYPE_CHECKING:
    from reason.models.model import Model
    from reason_contracts.generation import Call

_OPEN: tuple[Status, ...] = ("active", "interrupted", "needs_reevaluation")
_IN_TURN: tuple[Status, ...] = ("needs_reevaluation",)
# Each kind of event: the statuses that it may follow, and the one that it leaves, if that is another.
RULES: dict[str, tuple[tuple[Status | None, ...], Status | None]] = {
    "started": ((None,), "active"),
    "turn_opened": (_OPEN, "needs_reevaluation"),
    "invalidated": (_IN_TURN, None),
    "model_called": (_IN_TURN, None),
    "resolver_asked": (_IN_TURN, None),
    "turn_closed": (_IN_TURN, "interrupted"),
    "resumed": (("interrupted",), "active"),
    "closed": (("active", "interrupted"), "finalized"),
    "forked": ((*_OPEN, "finalized"), "active"),
    "noted": ((*_OPEN, "finalized"), None),
}
_KNOWN_OF_PRIVATE = ("check", "proposition", "required", "reads")

decode = msgspec.json.Decoder(float_hook=Decimal).decode


def encode(body: Any) -> str:
    return to_json(body, indent=0).decode().rstrip("\n")


def blobs_of(change: Plain) -> list[str]:
    files = (record["sha256"] for files in change.get("files", {}).values() for record in files.get("records", ()))
    return [*files, *change.get("context", {}).values()]


class Session:
    def __init__(self, kept: Store, path: Path) -> None:
        self.store, self.path, self.world = kept, path, World()
        self.deriver = Deriver(self.world, self.blob)
        self.status: Status | None = None
        self.about: Plain = {}
        self.turns = self.attempts = self.cycles = 0
        self.calls: list[Plain] = []
        self.unsaved: dict[str, bytes] = {}
        # What this command reads or writes, and so does not make a capture stale.
        self.own_files: list[str] = []
        self.not_derived: dict[str, None] = {}

    def blob(self, digest: str) -> bytes:
        return self.unsaved[digest] if digest in self.unsaved else self.store.blob(digest)

    def context(self) -> dict[str, str]:
        return {label: self.blob(digest).decode() for label, digest in self.world.context.items()}

    @property
    def verdict(self) -> Verdict:
        """While a change waits to be checked, nothing is known."""
        return "unknown" if self.status == "needs_reevaluation" else verdict_from(self.world.states)

    def summary(self) -> str:
        summary = {"task": self.world.task[:200], "status": self.status, "verdict": self.verdict, "turns": self.turns}
        return encode(summary | {name: self.about[name] for name in ("dossier",) if name in self.about})

    def allow(self, kind: str) -> None:
        if self.status == "finalized" and self.status not in RULES[kind][0]:
            raise SessionError("finalized", "this session is closed; go on with `reason session fork`")
        if self.status not in RULES[kind][0]:
            raise SessionError("state", "a turn is unfinished; finish it with `reason session resume`")

    def take(self, kind: str, body: Plain, *, verifying: bool = False) -> None:
        """Move on by one event."""
        self.allow(kind)
        if kind in ("started", "forked"):
            self.about = self.about | body
            self.world.task = body.get("task", self.world.task)
        elif kind == "model_called" and "dossier" in self.about:
            self.calls.append(body)
        for change in body["changes"] if kind in ("turn_opened", "turn_closed") else ():
            self.world.apply(change)
            for digest in blobs_of(change) if verifying else ():
                self.store.blob(digest)
        self.status = RULES[kind][1] or self.status
        self.attempts += kind == "resolver_asked"
        if kind == "invalidated" and verifying and body["claims"] != self.invalidated():
            raise SessionError("invalid", "it does not list the claims that the change reopens")
        if kind == "turn_closed":
            if verifying:
                self._derive_again(body["claims"])
            self.world.settle(body["claims"])
            self.turns, self.cycles = self.turns + 1, self.cycles + (body["operation"] == "inquire")
            if self.world.reopened or body["verdict"] != self.verdict:
                raise SessionError("invalid", "its verdict does not follow from its claims")

    def invalidated(self) -> dict[str, str]:
        return {claim_id: why for claim_id, why in self.world.reopened.items() if claim_id in self.world.results}

    def _derive_again(self, recorded: list[Plain]) -> None:
        derived = {result["id"]: result for result in self.deriver.derive(self.world.reopened)}
        for claim in recorded:
            claim_id, twin = claim["id"], derived[claim["id"]]
            if self.world.claims[claim_id]["by"] == "owner" and self.deriver.is_private(twin["reads"]):
                self.not_derived[claim_id] = None
                claim, twin = ({name: each.get(name) for name in _KNOWN_OF_PRIVATE} for each in (claim, twin))
            elif self.deriver.is_private(twin["reads"]):
                # The names of a private folder's files are not kept.
                twin["evidence_ids"] = claim["evidence_ids"]
            if _substance(claim) != _substance(twin):
                raise SessionError("invalid", f'the claim "{claim_id}" does not follow from the frozen evidence')

    def replay(self, *, verifying: bool = False, until_turn: int | None = None) -> Iterator[tuple[Event, Plain]]:
        for event in self.store.events():
            try:
                self.take(event.kind, body := decode(event.body), verifying=verifying)
            except (SessionError, InputError) as error:
                raise store.broken(event.number, str(error)) from None
            except (KeyError, TypeError, ValueError, AttributeError, IndexError):
                raise store.broken(event.number, "it is not an event that this release can follow") from None
            yield event, body
            if event.kind == "turn_closed" and self.turns == until_turn:
                return
        if self.status is None or (verifying and decode(self.summary()) != decode(self.store.head.summary)):
            raise store.broken(self.store.head.number, "the session's head does not follow from it")

    def append(self, kind: str, body: Plain) -> None:
        """The session moves on by the event as it will be read back, so that replay cannot come out otherwise."""
        self.take(kind, decode(text := encode(body)))
        self.commit(kind, text)

    def record_call(self, model: "Model", call: "Call") -> None:
        cost = model.meter.cost_of(call.completion.usage)
        self.append("model_called", {"model": model.label, "cost": cost, **unstructure(call)})

    def close_turn(self, about: Plain, applied: list[Plain], results: list[Plain]) -> None:
        """`applied` are the changes that were made to the world since the turn was opened."""
        results = decode(encode(results))
        self.world.settle(results)
        self.status, self.turns = "interrupted", self.turns + 1
        self.cycles += about["operation"] == "inquire"
        self.commit("turn_closed", encode(about | {"changes": applied, "claims": results, "verdict": self.verdict}))

    def commit(self, kind: str, text: str) -> None:
        """Write an event that was already taken."""
        self.store.append(kind, text, self.summary(), self.unsaved)
        self.unsaved = {}


def _substance(claim: Mapping[str, Any]) -> bytes:
    """A claim without the wording of its problems, which may change between releases."""
    return msgspec.json.encode({**claim, "problems": [problem["code"] for problem in claim.get("problems", ())]})


@contextmanager
def opened(path: Path, *, writing: bool = False, verifying: bool = False) -> Iterator[Session]:
    with store.opened(path, writing=writing) as kept:
        session = Session(kept, path)
        for _ in session.replay(verifying=verifying):
            pass
        yield session
