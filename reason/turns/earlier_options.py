"""How a session's files were read, so that one which is given again is read in the same way, and stays private."""

import os
from pathlib import Path

import attrs

from reason.evidence.files import path_from_label
from reason.evidence.load import Declared, Evidence, Wanted
from reason.evidence.privacy import NONE_PRIVATE, PrivateFiles
from reason.kernel.language.values import loose_name
from reason.readers import registry
from reason.readers.file import File
from reason_sessions.session import Session
from reason_sessions.state import Plain


def private_files(session: Session) -> PrivateFiles:
    return NONE_PRIVATE.adding(session.world.private_paths)


def load_into(session: Session, declared: Declared) -> Evidence:
    wanted = [_recalled(session, each) for each in declared.wanted]
    return declared._replace(wanted=wanted).load(private_files(session))


def _recalled(session: Session, wanted: Wanted) -> Wanted:
    """An option that is not given is that of the same file under any name, or else of the name."""
    path, spec = os.path.realpath(wanted.base / wanted.spec.path), wanted.spec
    held = session.world.named["files"]
    same_file = [files for files in held.values() if path in _paths(files)]
    same_name = [files for name, files in held.items() if loose_name(name) == loose_name(wanted.name)]
    for files in (*(f for f in same_name if f in same_file), *same_file, *same_name):
        options = _options(session, files)
        if files not in same_file:
            # These would let another capture off being stale, or misread a file of another kind.
            options.pop("base", None)
            if any(Path(earlier).suffix != Path(path).suffix for earlier in _paths(files)) and not Path(path).is_dir():
                options.pop("reader", None)
        spec = attrs.evolve(spec, private=spec.private or options.pop("private", False))
        options.pop("private", None)
        spec = attrs.evolve(spec, **{name: value for name, value in options.items() if getattr(spec, name) is None})
    return wanted._replace(spec=spec)


def _paths(files: Plain) -> list[str]:
    public = (path_from_label(Path(files["root"]), record["path"]) for record in files.get("records", ()))
    return [*map(os.path.realpath, public), *files.get("paths", ())]


def _options(session: Session, files: Plain) -> Plain:
    if files.get("private"):
        return dict(files.get("options", {"private": True}))
    first, *others = files["records"]
    options = dict(first.get("options", {}))
    is_usual = registry.reader_by_content(File(session.blob(first["sha256"]), first["path"])) == first["reader"]
    if not is_usual and all(other["reader"] == first["reader"] for other in others):
        options["reader"] = first["reader"]
    return options
