"""Finding the files that a name stands for, and reading them into one source."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import attrs

from reason.evidence import databases
from reason.evidence.disk import STDIN, read_bytes, shown
from reason.evidence.globs import WILDCARD, Walk
from reason.evidence.privacy import NONE_PRIVATE, PrivateFiles, is_env_file
from reason.evidence.progress import observer
from reason.evidence.streaming import limit_for, opened
from reason.kernel.language.undecided import Undecided
from reason.kernel.namespace import Source
from reason.readers import compression, registry
from reason.readers.file import File, Reading
from reason_contracts.errors import InputError
from reason_contracts.inputs import Evidence, FileRecord, FileSpec, ReaderOptions

MAX_FILES = 50_000
_UNREAD_NAMED = 5
_READ_IT_ALL = "mend or remove it, or name the files with a glob that leaves it out"


class Found(NamedTuple):
    """The files of a path, glob or folder, in sorted order. `merged` says that there could have been several.

    `unread` says what else it could have meant, and `notes` what was passed over as a matter of course.
    """

    paths: list[Path]
    merged: bool = False
    notes: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()


class Loaded(NamedTuple):
    """What one name offers, and for each file behind it a record, a hash and a path. `contents` is by hash.

    `wanted` is what was asked for, and the folder that it is relative to. `requery` asks a database again.
    """

    source: Source
    records: tuple[Evidence, ...]
    contents: dict[str, File]
    root: Path
    digests: tuple[str, ...] = ()
    paths: tuple[Path, ...] = ()
    wanted: tuple[FileSpec, Path] | None = None
    requery: "Callable[[], Loaded] | None" = None

    def files(self) -> Iterator[tuple[FileRecord, str, Path | None]]:
        for record, digest, path in zip_longest(self.records, self.digests, self.paths):
            if record.file:
                yield record.file, digest, path

    def with_private(self, private: PrivateFiles) -> "Loaded":
        """The same, but private if any of its files is, or is a capture that took a copy of one."""
        holds_copy = any(private.holds(None, digest) for digest in getattr(self.source.value, "report_digests", ()))
        records = [
            _without_hash(record) if holds_copy or private.holds(path, digest) else record
            for record, digest, path in self.files()
        ]
        if records == [record.file for record in self.records]:
            return self
        return self._replace(
            source=self.source._replace(private=True, notes=_privacy_notes(records)),
            records=tuple(attrs.evolve(old, file=new) for old, new in zip(self.records, records, strict=True)),
        )


def _without_hash(record: FileRecord) -> FileRecord:
    """A short secret could be guessed from its hash or its size."""
    return attrs.evolve(record, sha256=None, size=None, private=True)


def _privacy_notes(records: Sequence[FileRecord]) -> tuple[str, ...]:
    if all(record.private for record in records):
        return ()
    return (f"{next(r.path for r in records if r.private)} makes all of it private; leave it out with a glob",)


def default_name(path: str) -> str:
    """A file's stem in lower case, with other characters as `_`."""
    name = Path(path).name if Path(path).name not in ("", "..") else Path(path).resolve().name
    name = compression.inner_name(name)
    stem = Path(name.lstrip(".")).stem if path != STDIN else "stdin"
    return re.sub(r"\W", "_", (name.rpartition(".")[2] if path.startswith(databases.PREFIX) else stem).lower())


def load_files(name: str, spec: FileSpec, base: Path, root: Path, private: PrivateFiles = NONE_PRIVATE) -> Loaded:
    """`spec.path` is relative to `base`. What is recorded is relative to `root`."""
    if spec.path.startswith(databases.PREFIX):
        return _load_query(name, spec, root, databases.query_for(spec.path))
    observer().progress(f"reading {shown(spec.path)}", 0, 0)
    return load_found(name, spec, base, root, expand(spec.path, base), private)


def _load_query(name: str, spec: FileSpec, root: Path, query: databases.Query) -> Loaded:
    from reason.evidence.querying import rows_of

    file = File(rows_of(query), spec.path, _options_of(spec), str(root), spec.private)
    loaded = read_files(name, [file], ["arrow"], merged=False, query=query.sql)
    return loaded._replace(requery=lambda: _load_query(name, spec, root, query))


def load_frame(name: str, frame: object, root: Path) -> Loaded:
    """A table of pandas, Polars or Arrow. Like a file, it is recorded by its hash."""
    from reason.readers.tables.arrow import as_bytes

    try:
        data = as_bytes(frame)
    except (TypeError, ValueError, NotImplementedError) as error:
        raise InputError(f"data.{name}: this is no table with one type in each column: {error}") from None
    return read_files(name, [File(data, f"<{name}>", root=str(root))], ["arrow"], merged=False)


def _options_of(spec: FileSpec) -> ReaderOptions:
    return ReaderOptions(*(getattr(spec, field.name) for field in attrs.fields(ReaderOptions)))


def load_found(
    name: str, spec: FileSpec, base: Path, root: Path, found: Found, private: PrivateFiles = NONE_PRIVATE
) -> Loaded:
    options = _options_of(spec)
    files, readers, size, limit = [], [], 0, 0
    for path, label in zip(found.paths, labels(found.paths, root, base), strict=True):
        is_env = spec.path != STDIN and is_env_file(path)
        if spec.path == STDIN:
            file = File(read_bytes(STDIN), shown(STDIN))
        else:
            file = opened(path, label if found.merged else spec.path, spec.reader)._replace(path=label)
        files.append(
            file._replace(options=options, root=str(root), private=spec.private or is_env or private.holds(path))
        )
        readers.append(spec.reader or ("env" if is_env and not found.merged and not path.suffix else None))
        size, limit = size + file.size, max(limit, limit_for(path, spec.reader))
        if found.merged and size > limit:
            raise InputError(f"{spec.path}: its files are larger than {limit // 2**20:,} MiB in all; narrow it")
    pattern = _pattern_from(root, base / spec.path) if found.merged else None
    loaded = read_files(name, files, readers, merged=found.merged, unread=found.unread, pattern=pattern)
    source = loaded.source._replace(notes=found.notes + loaded.source.notes)
    return loaded._replace(source=source, paths=() if spec.path == STDIN else tuple(found.paths), wanted=(spec, base))


def _pattern_from(root: Path, pattern: Path) -> str | None:
    absolute = Path(os.path.abspath(pattern))  # noqa: PTH100 - a link keeps its own name
    return labels([absolute], root, root)[0] if absolute.is_relative_to(root.absolute()) else None


def read_recorded(name: str, files: Sequence[File], records: Sequence[FileRecord]) -> Loaded:
    """Files that are read again, as their records say."""
    first, readers = records[0], [record.reader for record in records]
    merged, unread = bool(first.merged), first.unread or ()
    return read_files(name, files, readers, merged=merged, unread=unread, pattern=first.pattern, query=first.query)


def read_files(
    name: str,
    files: Sequence[File],
    chosen: Sequence[str | None],
    *,
    merged: bool,
    unread: Sequence[str] = (),
    pattern: str | None = None,
    query: str | None = None,
) -> Loaded:
    files = [file._replace(private=True) if registry.holds_secrets(file.path) else file for file in files]
    reading, readers = _read(files, chosen, merged)
    digests = tuple(file.digest() for file in files)
    records = []
    for file, reader, digest in zip(files, readers, digests, strict=True):
        options = None if file.options == ReaderOptions() else file.options
        record = FileRecord(name=name, path=file.path, sha256=digest, size=file.size, reader=reader)
        record.options, record.merged = options, merged or None
        records.append(_without_hash(record) if file.private or reader == "env" else record)
    value, notes, size = reading
    records[0].pattern, records[0].query = pattern, query if records[0].sha256 else None
    if unread:
        records[0].unread = tuple(unread)
        value = Undecided("missing_evidence", f"{name} was not read whole: {unread[0]}", _READ_IT_ALL)
        notes = (*unread, *notes)
    private = any(record.private for record in records)
    evidence = tuple(
        Evidence(f"{name}:{record.path}" if merged else name, record.path, f"read as {record.reader}", file=record)
        for record in records
    )
    source = Source(
        value,
        tuple(sorted(each.id for each in evidence)),
        files[0].path if len(files) == 1 else f"{files[0].path} and {len(files) - 1:,} more",
        private,
        _privacy_notes(records) if private else notes,
        size=max(size, sum(file.size for file in files)),
    )
    contents = dict(zip(digests, files, strict=True))
    return Loaded(source, evidence, contents, Path(files[0].root), digests)


def _read(files: Sequence[File], chosen: Sequence[str | None], merged: bool) -> tuple[Reading, list[str]]:
    readers = []
    try:
        files = list(map(registry.unpacked, files, chosen))
        size = sum(file.size for file in files)
        for file, reader in zip(files, chosen, strict=True):
            with _with_glob_advice(file, files if merged else ()):
                readers.append(registry.reader_for(file, reader))
        if merged and any(reader in registry.DOCUMENTS for reader in readers):
            readers = [c or (r if r in registry.DOCUMENTS else "text") for c, r in zip(chosen, readers, strict=True)]
            reading = _read_folder(files, readers)
        else:
            reading = registry.read(files, readers, merged=merged)
        return reading._replace(size=max(size, reading.size)), readers
    except InputError:
        # Only the .env reader is known to quote nothing.
        if readers != ["env"] and (secret := next((file.path for file in files if file.private), None)):
            raise InputError(f"{secret}: it cannot be read, and is private, so the cause is withheld") from None
        raise


def _read_folder(files: Sequence[File], readers: Sequence[str]) -> Reading:
    from reason.readers.merge import merge

    readings: list[Reading] = []
    for file, reader in zip(files, readers, strict=True):
        observer().progress(f"reading {file.path}", len(readings), len(files))
        with _with_glob_advice(file, files if reader == "text" else ()):
            readings.append(registry.read([file], [reader]))
    return merge(files, readings)


@contextmanager
def _with_glob_advice(file: File, among: Sequence[File]) -> Iterator[None]:
    """Add to the refusal of one file among several a glob that leaves it out."""
    try:
        yield
    except InputError as error:
        if not among:
            raise
        suffixes = Counter(Path(other.path).suffix for other in among if b"\0" not in other.data[:1024])
        suffix = next((s for s, _ in suffixes.most_common() if s not in ("", Path(file.path).suffix)), ".txt")
        folder = Path(os.path.commonpath([Path(other.path).parent for other in among]))
        glob = (folder / "**" / f"*{suffix}").as_posix()
        raise InputError(f"{error}; or leave it out with a glob such as '{glob}'", error.code) from None


def expand(pattern: str, base: Path, within: Path | None = None) -> Found:
    """With `within`, no link is followed out of that folder."""
    path = base / pattern
    is_glob = bool(WILDCARD.search(pattern)) and not os.path.lexists(path)
    if pattern == STDIN or not (is_glob or os.path.isdir(path)):  # noqa: PTH112 - it never raises
        return Found([path])
    walk = Walk(base if is_glob else path, within)
    found = sorted(islice(walk.files(Path(pattern).parts if is_glob else ["**"]), MAX_FILES + 1), key=Path.as_posix)
    if len(found) > MAX_FILES:
        raise InputError(f"{pattern}: it holds more than {MAX_FILES:,} files; narrow it")
    if not found:
        raise InputError("; ".join((f"{pattern}: no file matches", "check the path", *walk.notes())), "no_match")
    unread = dict.fromkeys(islice(_hidden_of_same_kind(walk, found), _UNREAD_NAMED), "is hidden") | walk.unread
    first = sorted(unread)[:_UNREAD_NAMED]
    causes = (f"{label} {unread[path]}" for path, label in zip(first, labels(first, base, base), strict=True))
    return Found(found, True, walk.notes(), tuple(causes) if first else ())


def _hidden_of_same_kind(walk: Walk, found: Sequence[Path]) -> Iterator[Path]:
    """Hidden reports or tables of the kind that was found. Among documents and source code, hidden files are usual."""
    kinds = {registry.reader_by_name(path.name) for path in found}
    if not kinds & {None, *registry.DOCUMENTS} or {path.suffix for path in found} == {".info"}:
        suffixes = {path.suffix.lower() for path in found}
        yield from (path for path in walk.hidden_files() if path.suffix.lower() in suffixes)


def labels(paths: Sequence[Path], root: Path, base: Path) -> list[str]:
    """Paths from the root. Files outside it go by their own folder, so that no machine's layout is recorded."""
    return [label.encode(errors="backslashreplace").decode() for label in _relative(paths, root, base)]


def path_from_label(root: Path, label: str) -> Path:
    """A label spells out each byte of a name that is not UTF-8, since JSON cannot hold one."""
    plain = root / label.replace("\0", "")
    if os.path.lexists(plain):
        return plain
    return root / re.sub(r"\\u(dc[89a-f][0-9a-f])", lambda byte: chr(int(byte[1], 16)), label.replace("\0", ""))


def _relative(paths: Sequence[Path], root: Path, base: Path) -> list[str]:
    plain = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 - a link keeps its own name
    real = [path.parent.resolve() / path.name for path in plain]
    for start in (root, base):
        for candidates, folder in ((plain, start.absolute()), (real, start.resolve())):
            if all(path.is_relative_to(folder) for path in candidates):
                return [path.relative_to(folder).as_posix() for path in candidates]
    common = os.path.commonpath([path.parent for path in plain])
    return [path.relative_to(common).as_posix() for path in plain]
