"""A dossier: the set of files that an inquiry froze, named by their digest."""

import json

from reason.evidence.load import Evidence
from reason.settings.places import data_folder
from reason.turns.conjectures import dossier_of
from reason.turns.deriver import Deriver
from reason_contracts.errors import InputError, NameClashError, SessionError
from reason_sessions import store
from reason_sessions.events import HeldFiles, TurnOpened
from reason_sessions.folder import SessionFolder
from reason_sessions.session import Session

_SHORTEST_PREFIX = 8


def digest_of(evidence: Evidence) -> str:
    public = {name: files for name, files in evidence.loaded.items() if not files.source.private}
    return dossier_of(
        {name: HeldFiles("", tuple(record for record, _, _ in each.files())) for name, each in public.items()}
    )


def with_dossier(evidence: Evidence, digest: str) -> Evidence:
    """The evidence, and the files that an inquiry in the data folder had at some turn."""
    digest = digest.removeprefix("sha256:")
    for path in SessionFolder(data_folder()).files() if len(digest) >= _SHORTEST_PREFIX else ():
        try:
            with store.opened(path) as kept:
                if not json.loads(kept.head.summary).get("dossier"):
                    continue
                deriver = Deriver(session := Session(kept, path))
                turns = (event for _, event in session.replay() if isinstance(event, TurnOpened))
                if not any(dossier_of(session.state.files).startswith(digest) for _ in turns):
                    continue
                loaded = {name: deriver.load(name) for name, files in session.state.files.items() if files.records}
        except (SessionError, ValueError):
            continue
        if clash := set(loaded) & set(evidence.loaded):
            raise NameClashError(f'the dossier has evidence named "{min(clash)}" too; name yours with -e NAME=PATH')
        return evidence.replacing(loaded)
    raise InputError(
        f"no inquiry in your data folder has the dossier {digest[:64]}; give at least {_SHORTEST_PREFIX} of its digits"
    )
