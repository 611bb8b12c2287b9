"""A dossier: the set of files that an inquiry froze, named by their digest."""

import hashlib

from reason.evidence.load import Evidence
from reason_contracts.codec import to_json, unstructure
from reason_contracts.errors import InputError, NameClashError, SessionError
from reason_sessions import store
from reason_sessions.folder import shelved
from reason_sessions.session import Session, decode

_SHORTEST_PREFIX = 8


def digest_of(evidence: Evidence) -> str:
    records = [
        unstructure(record.file) for record in evidence.brief.evidence if record.file and not record.file.private
    ]
    return hashlib.sha256(to_json(records, indent=0)).hexdigest()


def with_dossier(evidence: Evidence, digest: str) -> Evidence:
    """The evidence, and the files that an inquiry in the data folder began with."""
    digest = digest.removeprefix("sha256:")
    for path in shelved() if len(digest) >= _SHORTEST_PREFIX else ():
        try:
            with store.opened(path) as kept:
                if not str(decode(kept.head.summary).get("dossier")).startswith(digest):
                    continue
                session = Session(kept, path)
                next(event for event, _ in session.replay() if event.kind == "turn_opened")
                names = [name for name, files in session.world.named["files"].items() if "records" in files]
                loaded = {name: session.deriver.load(name) for name in names}
        except (SessionError, ValueError):
            continue
        if clash := set(loaded) & set(evidence.loaded):
            raise NameClashError(f'the dossier has evidence named "{min(clash)}" too; name yours with -e NAME=PATH')
        return evidence.replacing(loaded)
    raise InputError(
        f"no inquiry in your data folder has the dossier {digest[:64]}; give at least {_SHORTEST_PREFIX} of its digits"
    )
