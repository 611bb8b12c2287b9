"""Copying a session: whole, or as a fork from one of its checkpoints."""

import re
from pathlib import Path

from reason_contracts.errors import SessionError
from reason_sessions import store
from reason_sessions.events import Forked, TurnClosed, TurnOpened, encode
from reason_sessions.session import Session


def export(source: Path, target: Path) -> None:
    with store.opened(source) as kept:
        _copy(kept, source, target)


def fork(source: Path, target: Path, new_id: str, checkpoint: str | None = None) -> None:
    """With no `checkpoint`, from the last."""
    with store.opened(source) as kept:
        whole = Session(kept, source)
        for _ in whole.replay():
            pass
        named = re.fullmatch(r"(?:session-checkpoint-)?(\d{1,9})", checkpoint or str(whole.turns))
        if not named or not 1 <= int(named[1]) <= whole.turns:
            choices = f"session-checkpoint-1 to session-checkpoint-{whole.turns}"
            raise SessionError("state", f"choose a checkpoint from {choices}")
        _copy(kept, source, target, int(named[1]), Forked(new_id, whole.thread_id))


def _copy(kept: store.Store, source: Path, target: Path, turns: int | None = None, fork: Forked | None = None) -> None:
    session = Session(kept, source)
    history = list(session.replay(until_turn=turns))
    changes = (change for _, event in history if isinstance(event, TurnOpened | TurnClosed) for change in event.changes)
    digests = {digest for change in changes for digest in change.blobs()}

    def fill(fresh: store.Store) -> None:
        fresh.copy_from(kept, [stored for stored, _ in history], digests, encode(session.summary()))
        if fork:
            session.store = fresh
            session.append(Forked, fork)

    store.create(target, fill)
