"""What a caller supplies: its own evidence on a server that has none, and otherwise mere context."""

import binascii
import os
from base64 import b64decode
from pathlib import Path, PurePath

from reason.evidence.reading import File
from reason.operations.files import Loaded, default_name, expand, load_files, read_files
from reason.operations.loading import Evidence, load, refuse_names
from reason.operations.proposing import context_of
from reason_contracts.codec import to_json
from reason_contracts.failures import InputError
from reason_contracts.inputs import FileSpec
from reason_contracts.serving import MAX_REQUEST_BYTES, Supplied


def as_evidence(supplied: Supplied, root: Path | None) -> Evidence:
    uploads = _uploads(supplied)
    refuse_names([*(default_name(file.path) for file in uploads), *supplied.files])
    loaded = {name: _under_root(name, path, root) for name, path in supplied.files.items()}
    for file in uploads:
        name = default_name(file.path)
        loaded[name] = files = read_files(name, [file], [None], private=False, merged=False)
        # A capture is compared with the working tree, which would tell the caller of the owner's files.
        if (record := files.records[0].file) and record.reader == "capture":
            raise InputError(f"{file.path}: a capture cannot be uploaded; upload its report")
    evidence = load(data=supplied.data, documents=supplied.documents)
    return evidence.replacing(loaded) if loaded else evidence


def as_context(supplied: Supplied) -> dict[str, str]:
    data = {name: to_json(value, indent=0).decode() for name, value in supplied.data.items()}
    return data | supplied.documents | {file.path: context_of(file, MAX_REQUEST_BYTES) for file in _uploads(supplied)}


def _uploads(supplied: Supplied) -> list[File]:
    files = []
    for name, text in supplied.uploads.items():
        if not (0 < len(name) <= 255 and name.isprintable()) or name in (".", "..") or {*name} & {*"/\\"}:
            raise InputError("uploads: each key is a file's name, with no folder")
        try:
            files.append(File(b64decode(text, validate=True), name))
        except (binascii.Error, ValueError):
            raise InputError(f"uploads: {name} is not in base64") from None
    return files


def _under_root(name: str, pattern: str, root: Path | None) -> Loaded:
    if root is None:
        raise InputError("files: this server offers no folder; `readiness` says what it takes", "outside_root")
    path = PurePath(pattern)
    is_plain = path.parts and pattern.isprintable() and len(pattern) <= 1_000 and pattern != "-"
    if not is_plain or path.anchor or any(part.startswith(".") for part in path.parts):
        raise _not_offered(name)
    # First the path itself, so that not even a suggestion can come from a folder outside.
    _refuse_outside(name, root / pattern, root)
    for found in expand(pattern, root)[0]:
        _refuse_outside(name, found, root)
    return load_files(name, FileSpec(path=pattern), root, root)


def _refuse_outside(name: str, path: Path, root: Path) -> None:
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(root) or any(part.startswith(".") for part in real.relative_to(root).parts):
        raise _not_offered(name)


def _not_offered(name: str) -> InputError:
    return InputError(f"files.{name[:80]}: give a path inside the root, to no hidden file or folder", "outside_root")
