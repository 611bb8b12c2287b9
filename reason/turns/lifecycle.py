"""Starting, copying and describing a session."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from reason.kernel.answer import finalize
from reason.kernel.judge import required_open
from reason.turns.turn import Turn
from reason_contracts import CONTRACTS
from reason_contracts.claims import Claim
from reason_contracts.codec import structure, unstructure
from reason_contracts.errors import SessionError
from reason_contracts.results.sessions import Difference, Replay, SessionResult
from reason_sessions import store
from reason_sessions.session import Session, blobs_of
from reason_sessions.state import Plain


@contextmanager
def started(
    path: Path,
    thread_id: str,
    task: str,
    runtime: Plain,
    first_turn: Callable[[Session], Turn],
    dossier: str | None = None,
) -> Iterator[tuple[Session, Turn]]:
    """Make the file, with the first turn opened in it. If that turn cannot stand, there is no file."""
    begun = []

    def fill(draft: store.Store) -> None:
        session = Session(draft, path)
        about = {"thread_id": thread_id, "root_thread_id": thread_id, "task": task} | (
            {"dossier": dossier} if dossier else {}
        )
        session.append("started", about | {"runtime": runtime | {"contracts": CONTRACTS}})
        begun.append((session, turn := first_turn(session)))
        turn.save()

    store.create(path, fill)
    [(session, turn)] = begun
    with store.opened(path, writing=True) as kept:
        # Should another command have got in between, the next event is refused.
        kept.head, session.store = session.store.head, kept
        yield session, turn


def copy(source: Path, target: Path, *, new_id: str | None = None, checkpoint: str | None = None) -> None:
    """With a `new_id` it is a fork, from a checkpoint or else the last. Without, it is the whole session as it is."""
    turn = re.fullmatch(r"(?:session-checkpoint-)?(\d{1,9})", checkpoint or "")
    with store.opened(source) as kept:
        whole = Session(kept, source)
        history = list(whole.replay())
        until = int(turn[1]) if turn else whole.turns
        if new_id and (bool(checkpoint) != bool(turn) or not 1 <= until <= whole.turns):
            raise SessionError(
                "state", f"choose a checkpoint from session-checkpoint-1 to session-checkpoint-{whole.turns}"
            )
        if new_id:
            whole = Session(kept, source)
            history = list(whole.replay(until_turn=until))
        digests = {digest for _, body in history for change in body.get("changes", ()) for digest in blobs_of(change)}

        def fill(fresh: store.Store) -> None:
            fresh.copy_from(kept, [event for event, _ in history], digests, whole.summary())
            if new_id:
                whole.store = fresh
                whole.append("forked", {"thread_id": new_id, "parent_thread_id": whole.about["thread_id"]})

        store.create(target, fill)


def claims_of(session: Session) -> list[Claim]:
    """In the order in which they were made. One that waits to be derived again has no state to show."""
    world = session.world
    own = (claim_id for claim_id, claim in world.claims.items() if claim["by"] != "conjecture")
    settled = (world.results[claim_id] for claim_id in own if claim_id not in world.reopened)
    return [structure({k: v for k, v in result.items() if k != "reads"}, Claim, "the session") for result in settled]


def describe(
    session: Session,
    operation: str,
    claims: Sequence[Claim],
    reopened: Sequence[str] = (),
    changes: Sequence[Difference] = (),
    *,
    verified: bool = False,
) -> SessionResult:
    about, world, pending = session.about, session.world, session.status == "needs_reevaluation"
    return SessionResult(
        operation=operation,
        runtime=about["runtime"],
        thread_id=about["thread_id"],
        root_thread_id=about["root_thread_id"],
        parent_thread_id=about.get("parent_thread_id"),
        status=session.status or "active",
        checkpoint_id=f"session-checkpoint-{session.turns}" if session.turns else None,
        turns=session.turns,
        events=session.store.head.number,
        recorded_resolution_attempts=session.attempts,
        pending_revalidation=pending,
        finalization=None if pending else unstructure(finalize(claims)),
        task=world.task,
        store=str(session.path),
        head=session.store.head.hash,
        verdict=session.verdict,
        required_open=required_open(claims)
        + sum(world.claims[claim_id]["by"] == "owner" for claim_id in world.reopened),
        claims=tuple(map(unstructure, claims)),
        reopened=tuple(reopened or world.reopened),
        changes=tuple(changes),
        verification=Replay(True, session.turns, tuple(session.not_derived)) if verified else None,
    )
