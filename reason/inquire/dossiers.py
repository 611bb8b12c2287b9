"""A dossier: the set of files that an inquiry froze, named by their digest."""

import hashlib
import json

import attrs

from reason.evidence.load import Evidence
from reason.settings.places import data_folder
from reason.turns.deriver import Deriver
from reason_contracts.codec import to_json, unstructure
from reason_contracts.errors import InputError, NameClashError, SessionError
from reason_sessions import store
from reason_sessions.events import TurnOpened
from reason_sessions.folder import SessionFolder
from reason_sessions.session import Session

_SHORTEST_PREFIX = 8


def digest_of(evidence: Evidence) -> str:
    public = (files for _, files in sorted(evidence.loaded.items()) if not files.source.private)
    records = [unstructure(attrs.evolve(record, pattern=None)) for files in public for record, _, _ in files.files()]
    return hashlib.sha256(to_json(records, indent=0)).hexdigest()


def with_dossier(evidence: Evidence, digest: str) -> Evidence:
    """The evidence, and the files that an inquiry in the data folder began with."""
    digest = digest.removeprefix("sha256:")
    for path in SessionFolder(data_folder()).files() if len(digest) >= _SHORTEST_PREFIX else ():
        try:
            with store.opened(path) as kept:
                if not str(json.loads(kept.head.summary).get("dossier")).startswith(digest):
                    continue
                deriver = Deriver(session := Session(kept, path))
                next(event for _, event in session.replay() if isinstance(event, TurnOpened))
                loaded = {name: deriver.load(name) for name, files in session.state.files.items() if files.records}
        except (SessionError, ValueError):
            continue
        if clash := set(loaded) & set(evidence.loaded):
            raise NameClashError(f'the dossier has evidence named "{min(clash)}" too; name yours with -e NAME=PATH')
        return evidence.replacing(loaded)
    raise InputError(
        f"no inquiry in your data folder has the dossier {digest[:64]}; give at least {_SHORTEST_PREFIX} of its digits"
    )
