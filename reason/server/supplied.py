"""What a caller supplies: its own evidence on a server that has none, and otherwise mere context."""

import os
from base64 import b64decode
from contextlib import suppress
from pathlib import Path, PurePath

from reason.evidence.context import text_of
from reason.evidence.files import Found, Loaded, default_name, expand, load_found, read_files
from reason.evidence.load import Evidence, load, refuse_names
from reason.readers.file import File
from reason_contracts.codec import to_json
from reason_contracts.errors import InputError
from reason_contracts.inputs import FileSpec
from reason_contracts.results.server import MAX_REQUEST_BYTES, Supplied


def as_evidence(supplied: Supplied, root: Path | None) -> Evidence:
    uploads = _uploads(supplied)
    refuse_names([*(default_name(file.path) for file in uploads), *supplied.files])
    loaded = {name: under_root(name, path, root) for name, path in supplied.files.items()}
    for file in uploads:
        name = default_name(file.path)
        loaded[name] = files = read_files(name, [file], [None], merged=False)
        # A capture is compared with the working tree, which would tell the caller of the owner's files.
        if (record := files.records[0].file) and record.reader in ("capture", "gate"):
            raise InputError(f"{file.path}: a capture cannot be uploaded; upload its report")
    evidence = load(data=supplied.data, documents=supplied.documents)
    return evidence.replacing(loaded) if loaded else evidence


def as_context(supplied: Supplied) -> dict[str, str]:
    data = {name: to_json(value, indent=0).decode() for name, value in supplied.data.items()}
    return data | supplied.documents | {file.path: text_of(file, MAX_REQUEST_BYTES) for file in _uploads(supplied)}


def contents(supplied: Supplied) -> list[bytes]:
    texts = (text.encode(errors="replace") for text in supplied.documents.values())
    return [*texts, *(file.data for file in _uploads(supplied))]


def _uploads(supplied: Supplied) -> list[File]:
    files = []
    for name, text in supplied.uploads.items():
        if not (0 < len(name) <= 255 and name.isprintable()) or name in (".", "..") or {*name} & {*"/\\"}:
            raise InputError("uploads: each key is a file's name, with no folder")
        try:
            files.append(File(b64decode(text, validate=True), name))
        except ValueError:
            raise InputError(f"uploads: {name} is not in base64") from None
    return files


def under_root(name: str, pattern: str, root: Path | None) -> Loaded:
    if root is None:
        raise InputError("files: this server offers no folder; `readiness` says what it takes", "outside_root")
    path = PurePath(pattern)
    is_plain = path.parts and pattern.isprintable() and len(pattern) <= 1_000 and pattern != "-"
    found = Found([])
    # There is one message for every cause, since any other would tell of what is hidden or outside.
    if is_plain and not path.anchor and not _is_hidden(path):
        with suppress(InputError):
            found = expand(pattern, root, within=root)
    if not (offered := [each for each in found.paths if _is_offered(each, root)]):
        raise InputError(f"files.{name[:80]}: the root offers no such file; none that is hidden counts", "outside_root")
    is_whole = len(offered) == len(found.paths) and not found.unread
    unread = () if is_whole else (f"{pattern} could also mean files that the root does not offer",)
    return load_found(name, FileSpec(path=pattern), root, root, Found(offered, found.merged, (), unread))


def _is_hidden(path: PurePath) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _is_offered(path: Path, root: Path) -> bool:
    """Its folder must be inside too, so that no way out and back in is confirmed."""
    real = [Path(os.path.realpath(each)) for each in (path, path.parent)]
    is_inside = all(each.is_relative_to(root) and not _is_hidden(each.relative_to(root)) for each in real)
    return is_inside and os.path.isfile(path)  # noqa: PTH113 - it never raises
