"""Keeping a library: adding files, removing them, and searching."""

import hashlib
import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reason.evidence.disk import StrPath, read_bytes
from reason.evidence.files import expand
from reason.evidence.globs import WILDCARD
from reason.evidence.privacy import is_env_file
from reason.evidence.progress import observer
from reason.library import embeddings, index, passages
from reason.library.index import Entry, Index
from reason.library.read_ahead import read_ahead
from reason.library.search import Searcher
from reason.readers import registry
from reason.readers.file import File, Reading
from reason.settings.places import data_folder
from reason_contracts.errors import InputError, suggest
from reason_contracts.results.library import REPORT_MARK, Hit, Hits, LeftOut, LibraryChange, LibraryStats

MAX_QUERY = 20_000
_COMMIT_SECONDS = 1
_NO_PROSE = ("private", "binary", "report")
_SETTING = re.compile(r"(?:export )?[A-Z][A-Z0-9_]*=")
_PRIVATE_KEY = re.compile(r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)+\w")


def library_file(place: StrPath | None) -> Path:
    """`place` is a library's folder, or its file."""
    path = Path(place) if place else data_folder()
    return path if path.is_file() or path.suffix in (".sqlite", ".db") else path / "library.sqlite"


def files_of(place: StrPath | None) -> list[str]:
    with index.opened(library_file(place)) as library:
        return [str(library_file(place)), *library.entries()]


def _refuse_unfit(path: str, source: str, reader: str, cuts: Sequence[passages.Cut]) -> None:
    """Passages go to a model, so no secret may be among them. And an answer must not become its own source."""
    text = "\n".join(cut.passage.text for cut in cuts)
    lines = [line for line in text[:20_000].splitlines() if line.strip() and not line.startswith("#")]
    is_env = reader == "text" and 2 * sum(bool(_SETTING.match(line)) for line in lines) > len(lines)
    if is_env or _PRIVATE_KEY.search(text) or is_env_file(path):
        raise InputError(f"{source}: it may hold secrets", "private")
    if REPORT_MARK in text[:25_000]:
        raise InputError(f"{source}: it is a report of reason's own", "report")


def _read_text(file: File, reader: str) -> Reading:
    if reader != "pdf":
        return registry.read([file], [reader])
    from reason.readers.documents.pdf.reader import read

    return read(file, text_only=True)


def cut_up(file: File, reader: str | None = None) -> tuple[str, list[passages.Cut]]:
    """The reader that a file needs, and its passages. Data and source code are read as plain text."""
    is_document = reader is not None or registry.reader_by_name(file.path) in registry.DOCUMENTS
    try:
        reader = registry.reader_for(file, reader)
        reader = registry.reader_for(file, reader if reader in registry.DOCUMENTS else "text")
        document = _read_text(file, reader).value
    except InputError:
        if is_document or reader in ("pdf", "html"):
            raise
        raise file.refusal("this is no document", code="binary") from None
    headings = passages.heading_lines(file.data, reader)
    return reader, list(passages.cut(passages.paragraphed(document, headings, reader), headings))


def add(
    paths: Sequence[StrPath],
    place: StrPath | None = None,
    *,
    doc_type: str | None = None,
    keywords_only: bool = False,
    embedding_model: str | None = None,
) -> LibraryChange:
    """Bring the library level with files, globs and folders. What has left a folder leaves the library."""
    if "-" in paths:
        raise InputError("a library cites files, so it cannot read standard input; save it first")
    store, change = library_file(place), LibraryChange()
    unread: list[LeftOut] = []
    found = {
        path: source
        for given in paths
        for path, source in _files(os.fspath(given), unread)
        if path != str(store.resolve())
    }
    # A link adds nothing to the file that it leads to.
    found = {p: s for p, s in found.items() if not (Path(p).is_symlink() and os.path.realpath(p) in found)}
    with index.opened(store, create=True) as library:
        known, folders = library.entries(), tuple(f"{Path(p).resolve()}{os.sep}" for p in paths if Path(p).is_dir())
        gone = [path for path in known if path.startswith(folders) and not os.path.lexists(path)]
        library.remove(gone)
        change.removed = len(gone)
        _read_into(library, found, doc_type, change)
        change.refused += tuple(unread)
        if not known.keys() <= library.entries().keys():
            library.compact()
        if not keywords_only and (embedding_model or embeddings.is_installed()):
            model = embedding_model or library.embedding_model() or embeddings.DEFAULT_MODEL
            change.embedded = _embed(library, str(Path(model).resolve()) if Path(model).is_dir() else model)
    return change


def _files(given: str, left_out: list[LeftOut]) -> Iterator[tuple[str, str]]:
    """Each file's real path, and how to cite it: from the current folder, or else from the one that was given."""
    if not os.path.lexists(given) and not WILDCARD.search(given):
        read_bytes(given)
    found = expand(given, Path())
    paths = [path.parent.resolve() / path.name for path in found.paths]
    left_out += (LeftOut(given, "unreadable", cause) for cause in found.unread if not cause.endswith("hidden"))
    top = Path(given).resolve().parent if os.path.lexists(given) else Path(os.path.commonpath(p.parent for p in paths))
    start = Path.cwd() if all(path.is_relative_to(Path.cwd()) for path in paths) else top
    for path in paths:
        yield str(path), (path.relative_to(start) if path.is_relative_to(start) else Path(path.name)).as_posix()


class _Content(NamedTuple):
    sha256: str
    reader: str
    cuts: list[passages.Cut]


def _new_content(path: str, source: str, old: Entry | None, doc_type: str | None) -> _Content | None:
    """Return None if the library already has this file as it is."""
    if not path.isprintable():
        raise InputError(f"{source!a}: its name cannot be cited; rename it")
    data = read_bytes(path, source)
    digest = hashlib.sha256(data).hexdigest()
    if old and old.sha256 == digest and doc_type in (None, old.doc_type):
        return None
    reader, cuts = cut_up(File(data, source))
    _refuse_unfit(path, source, reader, cuts)
    return _Content(digest, reader, cuts)


def _read_into(library: Index, found: Mapping[str, str], doc_type: str | None, change: LibraryChange) -> None:
    known, left_out = library.entries(), list[LeftOut]()
    taken = {entry.source for entry in known.values()}
    batch, committed = list[tuple[Entry, list[passages.Cut]]](), time.monotonic()
    with read_ahead(lambda path: _new_content(path, found[path], known.get(path), doc_type), found) as results:
        for done, ((path, source), result) in enumerate(zip(found.items(), results, strict=True)):
            observer().progress(f"reading {source}", done, len(found))
            old = known.get(path)
            try:
                content = result()
            except InputError as error:
                name = source if path.isprintable() else ascii(source)
                left_out.append(LeftOut(name, error.code or "unreadable", str(error)))
                if old:
                    library.remove([path])
                continue
            if content is None:
                change.unchanged += 1
                continue
            digest, reader, cuts = content
            taken.add(source := old.source if old else _unused(source, taken))
            batch.append((Entry(path, source, digest, reader, doc_type or (old.doc_type if old else reader)), cuts))
            change.added, change.updated = change.added + (old is None), change.updated + (old is not None)
            change.passages += len(cuts)
            if time.monotonic() - committed > _COMMIT_SECONDS:
                library.put(batch)
                batch, committed = [], time.monotonic()
    library.put(batch)
    change.skipped = tuple(each for each in left_out if each.code in _NO_PROSE and len(found) > 1)
    change.refused = tuple(each for each in left_out if each.code not in _NO_PROSE or len(found) == 1)


def _unused(source: str, taken: set[str]) -> str:
    names = (f"{source} ({number})" if number > 1 else source for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _embed(library: Index, model: str) -> int:
    waiting = library.not_embedded(model)
    for done, entry in enumerate(waiting):
        observer().progress(f"embedding {entry.source}", done, len(waiting))
        library.put_vectors(entry, model, embeddings.embedder(model).stored(library.texts(entry.path)))
    return len(waiting)


def remove(names: Sequence[StrPath], place: StrPath | None = None) -> LibraryChange:
    """By a file's path, a folder above it, or the name that it is cited by. No file is touched."""
    with index.opened(library_file(place)) as library:
        known, doomed = library.entries(), set[str]()
        for name in map(str, names):
            real = (Path(name).resolve(), Path(name).parent.resolve() / Path(name).name)
            named = [p for p in known if name and any(map(Path(p).is_relative_to, real))]
            if not (named := named or [p for p, e in known.items() if f"{e.source}/".startswith(f"{Path(name)}/")]):
                raise InputError(
                    f"{name}: it is not in the library; {suggest(name, [e.source for e in known.values()])}"
                )
            doomed.update(named)
        library.remove(doomed)
        library.compact()
    return LibraryChange(removed=len(doomed))


def search(
    query: str,
    library: StrPath | None = None,
    *,
    top_k: int = 5,
    min_score: float = 0,
    doc_type: str | None = None,
    keywords_only: bool = False,
) -> Hits:
    """The passages of a library that best match `query`. That one is found says nothing of whether it is true."""
    if not query.strip() or len(query) > MAX_QUERY or not 1 <= top_k <= 1_000:
        raise InputError(f"a search takes 1 to {MAX_QUERY:,} characters, and gives 1 to 1,000 passages")
    with index.opened(library_file(library)) as opened:
        searcher = Searcher(opened, keywords_only=keywords_only)
        matches = searcher.search(query.encode(errors="replace").decode(), top_k, doc_type)
    hits = (
        Hit(
            entry.source,
            passages.location(passage),
            passage.text.replace("\ufffe", ""),
            score,
            entry.doc_type,
            entry.path,
        )
        for entry, passage, score in matches
        if score >= min_score
    )
    return Hits(query, "hybrid" if searcher.space else "keywords", tuple(hits))


def stats(place: StrPath | None = None) -> LibraryStats:
    path = library_file(place)
    with index.opened(path) if path.exists() else index.in_memory() as library:
        counts, model = library.counts(), library.embedding_model()
        waiting = len(library.not_embedded(model))
    return LibraryStats(
        str(path),
        sum(documents for _, documents, _ in counts),
        sum(size for _, _, size in counts),
        path.stat().st_size if path.exists() else 0,
        {name: documents for name, documents, _ in counts},
        "hybrid" if model and not waiting and embeddings.is_installed() else "keywords",
        waiting,
        model,
    )
