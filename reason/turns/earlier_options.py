"""How a session's files were read, so that one which is given again is read in the same way, and stays private."""

import os
from pathlib import Path

import attrs

from reason.evidence.files import path_from_label
from reason.evidence.load import Declared, Evidence, Wanted
from reason.evidence.privacy import PrivateFiles
from reason.readers import registry
from reason.readers.file import File
from reason_contracts.inputs import FileSpec, ReaderOptions
from reason_contracts.names import loose_name
from reason_sessions.events import HeldFiles
from reason_sessions.session import Session


def load_into(session: Session, given: Evidence | Declared) -> Evidence:
    earlier = session.state.ever_private
    private = PrivateFiles(frozenset(identity for held in earlier for identity in held.identities))
    private = private.adding_unread({Path(path) for held in earlier for path in held.paths})
    if isinstance(given, Evidence):
        return given.with_private(private)
    return given._replace(wanted=[_with_earlier_options(session, each) for each in given.wanted]).load(private)


def _with_earlier_options(session: Session, wanted: Wanted) -> Wanted:
    """An option that is not given is that of the same file under any name, or else that of the name."""
    path, spec = os.path.realpath(wanted.base / wanted.spec.path), wanted.spec
    same_file = [held for held in session.state.files.values() if path in _paths(held)]
    same_name = [held for name, held in session.state.files.items() if loose_name(name) == loose_name(wanted.name)]
    for held in (*(each for each in same_name if each in same_file), *same_file, *same_name):
        earlier = _spec_of(session, held)
        if held not in same_file:
            # These would let another capture off being stale, or misread a file of another kind.
            earlier.base = None
            if any(Path(old).suffix != Path(path).suffix for old in _paths(held)) and not Path(path).is_dir():
                earlier.reader = None
        unset = {name: getattr(earlier, name) for name in attrs.fields_dict(FileSpec) if getattr(spec, name) is None}
        spec = attrs.evolve(spec, private=spec.private or earlier.private, **unset)
    return wanted._replace(spec=spec)


def _paths(held: HeldFiles) -> list[str]:
    public = (path_from_label(Path(held.root), record.path) for record in held.records)
    return [*map(os.path.realpath, public), *held.paths]


def _spec_of(session: Session, held: HeldFiles) -> FileSpec:
    if held.private:
        return attrs.evolve(held.spec) if held.spec else FileSpec(path="", private=True)
    first, *others = held.records
    spec = FileSpec(path="", **attrs.asdict(first.options or ReaderOptions()))
    was_chosen = registry.reader_by_content(File(session.blob(first.sha256 or ""), first.path)) != first.reader
    if was_chosen and all(other.reader == first.reader for other in others):
        spec.reader = first.reader
    return spec
