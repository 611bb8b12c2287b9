"""What in a session no longer stands: files and captures that have changed, and states from another engine."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import attrs
from msgspec.structs import replace

from reason.evidence.case import fresh
from reason.evidence.disk import StrPath
from reason.evidence.files import path_from_label
from reason.evidence.streaming import opened
from reason.kernel.audit import claim_difference
from reason.turns.deriver import Deriver
from reason_contracts import ENGINE_VERSION
from reason_contracts.claims import Claim
from reason_contracts.errors import InputError
from reason_contracts.inputs import FileRecord
from reason_sessions.events import HeldFiles
from reason_sessions.session import Session


def newly_stale(deriver: Deriver, own_files: Sequence[StrPath] = ()) -> dict[str, HeldFiles]:
    """The captures that no longer match the working tree, marked as stale."""
    session = deriver.session
    captures = {n: held for n, held in session.state.files.items() if held.is_capture and not held.records[0].stale}
    if not captures:
        return {}
    every_capture = [name for name, held in session.state.files.items() if held.is_capture]
    now = fresh(deriver.evidence(every_capture), [session.path, *own_files]).loaded
    return {
        name: replace(held, records=(attrs.evolve(held.records[0], stale=True),))
        for name, held in captures.items()
        if next(now[name].files())[0].stale
    }


def engine_changes(deriver: Deriver) -> dict[str, tuple[Claim, str]]:
    """Each claim to which today's rules give another state: the claim as it is now, and a message that says so."""
    session, state = deriver.session, deriver.session.state
    if session.last_turn is None or session.last_turn.engine == ENGINE_VERSION:
        return {}
    settled = (result for result in state.results.values() if result.id not in state.reopened)
    derived = deriver.claims([result.id for result in settled if not deriver.is_private(result.reads)])
    changes = {}
    for claim_id, claim in derived.items():
        if difference := claim_difference(state.results[claim_id].claim(), claim, session.last_turn.engine):
            changes[claim_id] = claim, difference.message
    return changes


def changed_originals(session: Session) -> Iterator[str]:
    """The path of each file that is still where the session copied it from, and no longer has the same bytes."""
    for held in session.state.files.values():
        root = Path(held.root)
        for record in held.records if root.is_absolute() and not held.is_capture else ():
            path = path_from_label(root, record.path)
            if record.sha256 and not record.query and _differs(path, record):
                yield record.path


def _differs(path: Path, record: FileRecord) -> bool:
    with suppress(InputError, OSError):
        return path.is_file() and opened(path, record.path, record.reader).digest() != record.sha256
    return False
