"""What a caller supplies: its own evidence on a server that has none, and otherwise mere context."""

import os
import re
from base64 import b64decode
from contextlib import suppress
from itertools import chain, count
from keyword import iskeyword
from pathlib import Path, PurePath

import attrs

from reason.evidence.context import text_of
from reason.evidence.files import Found, Loaded, default_name, expand, load_found, read_files
from reason.evidence.load import Evidence, load, refuse_names
from reason.readers.file import File
from reason_contracts.codec import to_json
from reason_contracts.errors import InputError
from reason_contracts.inputs import FileSpec, ReaderOptions
from reason_contracts.names import loose_name
from reason_contracts.results.server import MAX_REQUEST_BYTES, AuditRequest, Supplied

CALLERS_OWN = "the evidence is the caller's own"


def upload_names(supplied: Supplied) -> dict[str, str]:
    """By file name, a name that a check can use. Of two files with one stem, the second gets its ending too."""
    chosen = {file: options.name for file, options in supplied.options.items() if options.name}
    taken, names = set(map(loose_name, chosen.values())), {}
    for file in supplied.uploads:
        if (name := chosen.get(file)) and not name.isidentifier():
            raise InputError(f"{file[:80]}: its name takes letters, digits and _, and starts with a letter")
        if not name:
            stem = default_name(file)
            stem = stem if stem.isidentifier() and not iskeyword(stem) else "_".join(["file", *_words(stem)])
            others = (f"{stem}_{ending}" for ending in chain(_words(PurePath(file).suffix), count(2)))
            name = next(each for each in chain([stem], others) if loose_name(each) not in taken)
        taken.add(loose_name(name))
        names[file] = name
    return names


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower(), re.ASCII)


def as_evidence(supplied: Supplied, root: Path | None) -> Evidence:
    uploads, names = uploaded(supplied), upload_names(supplied)
    refuse_names([*names.values(), *supplied.files])
    loaded = {name: under_root(name, path, root) for name, path in supplied.files.items()}
    for file in uploads:
        name = names[file.path]
        loaded[name] = files = read_files(name, [file], [None], merged=False)
        # A capture is compared with the working tree, which would tell the caller of the owner's files.
        if (record := files.records[0].file) and record.reader in ("capture", "gate"):
            raise InputError(f"{file.path}: a capture cannot be uploaded; upload its report")
    task = {"task": supplied.task} if supplied.task.strip() else None
    evidence = load(task, data=supplied.data, documents=supplied.documents, aliases=supplied.aliases)
    return evidence.replacing(loaded) if loaded else evidence


def as_context(supplied: Supplied) -> dict[str, str]:
    data = {name: to_json(value, indent=0).decode() for name, value in supplied.data.items()}
    return data | supplied.documents | {file.path: text_of(file, MAX_REQUEST_BYTES) for file in uploaded(supplied)}


def contents(supplied: Supplied) -> list[bytes]:
    texts = (text.encode(errors="replace") for text in supplied.documents.values())
    return [*texts, *(file.data for file in uploaded(supplied))]


def uploaded(supplied: Supplied) -> list[File]:
    files = [decoded(name, text) for name, text in supplied.uploads.items()]
    given = (supplied.options.get(file.path) or ReaderOptions() for file in files)
    options = (ReaderOptions(*(getattr(each, name) for name in attrs.fields_dict(ReaderOptions))) for each in given)
    return [file._replace(options=each) for file, each in zip(files, options, strict=True)]


def decoded(name: str, text: str) -> File:
    if not (0 < len(name) <= 255 and name.isprintable()) or name in (".", "..") or {*name} & {*"/\\"}:
        raise InputError("uploads: each key is a file's name, with no folder")
    try:
        return File(b64decode(text, validate=True), name)
    except ValueError:
        raise InputError(f"uploads: {name} is not in base64") from None


def report_of(request: AuditRequest) -> File:
    """A report bears out its own every word, so it is taken out of the request's evidence."""
    if bool(request.report.strip()) == bool(request.report_file):
        raise InputError("give the report to audit, either as text or as a file")
    file = File(request.report.encode(errors="replace"), "report.md")
    file = next((decoded(*each) for each in request.report_file.items()), file)
    if PurePath(file.path).suffix.lower() not in ("", ".md", ".markdown", ".txt", ".docx", ".ipynb"):
        raise InputError(f"{file.path}: a report is Markdown, plain text, a docx file or a notebook")
    own = _bare(file.data)
    request.uploads = {e.path: request.uploads[e.path] for e in uploaded(request) if _bare(e.data) != own}
    request.documents = {n: t for n, t in request.documents.items() if _bare(t.encode(errors="replace")) != own}
    return file


def _bare(data: bytes) -> bytes:
    """Without checks, and however it is spaced."""
    return b"".join(re.sub(rb"(?s)<!--(?:(?!<!--).)*?-->", b"", data).split())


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
