"""A library's file: documents, their passages, and SQLite's full-text index over them."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from reason.library.passages import Cut
from reason.library.terms import searchable
from reason_contracts.errors import InputError, ReasonError
from reason_contracts.inputs import Passage

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"RSOL")
_WAIT_SECONDS = 30
_TABLES = f"""
    BEGIN IMMEDIATE;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE IF NOT EXISTS documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, source TEXT NOT NULL UNIQUE,
        sha256 TEXT NOT NULL, reader TEXT NOT NULL, doc_type TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS passages (
        id INTEGER PRIMARY KEY, document INTEGER NOT NULL, section INTEGER NOT NULL, page INTEGER,
        lines TEXT NOT NULL, text TEXT NOT NULL, respelt TEXT);
    CREATE INDEX IF NOT EXISTS passages_of_document ON passages (document);
    CREATE TABLE IF NOT EXISTS vectors (document INTEGER PRIMARY KEY, model TEXT NOT NULL, data BLOB NOT NULL);
    CREATE VIEW IF NOT EXISTS searched AS SELECT id, document, coalesce(respelt, text) AS body FROM passages;
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
        body, content = searched, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2');
    COMMIT;
"""
_ENTRY = "path, source, sha256, reader, doc_type"


class Entry(NamedTuple):
    """A document. `path` is where it was read, and `source` is how it is cited."""

    path: str
    source: str
    sha256: str
    reader: str
    doc_type: str


class Index:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        with self._db:
            yield

    def entries(self) -> dict[str, Entry]:
        return {row[0]: Entry(*row) for row in self._db.execute(f"SELECT {_ENTRY} FROM documents ORDER BY path")}

    def put(self, documents: Iterable[tuple[Entry, Sequence[Cut]]]) -> None:
        """All of them or none, each in place of what was read from its path before."""
        with self.transaction(writing=True):
            for entry, cuts in documents:
                self._drop(entry.path)
                key = self._db.execute(f"INSERT INTO documents ({_ENTRY}) VALUES (?, ?, ?, ?, ?)", entry).lastrowid
                rows = ((key, section, p.page, json.dumps(p.lines), p.text, searchable(p.text)) for p, section in cuts)
                self._db.executemany("INSERT INTO passages VALUES (NULL, ?1, ?2, ?3, ?4, ?5, nullif(?6, ?5))", rows)
                self._db.execute(
                    "INSERT INTO words (rowid, body) SELECT id, body FROM searched WHERE document = ?", [key]
                )

    def remove(self, paths: Iterable[str]) -> None:
        with self.transaction(writing=True):
            for path in paths:
                self._drop(path)

    def compact(self) -> None:
        """Until its parts are merged, the index keeps the words of what was removed."""
        self._db.execute("INSERT INTO words (words) VALUES ('optimize')")

    def _drop(self, path: str) -> None:
        for key in self._db.execute("SELECT id FROM documents WHERE path = ?", [path]).fetchall():
            for statement in (
                "INSERT INTO words (words, rowid, body) SELECT 'delete', id, body FROM searched WHERE document = ?",
                "DELETE FROM passages WHERE document = ?",
                "DELETE FROM vectors WHERE document = ?",
                "DELETE FROM documents WHERE id = ?",
            ):
                self._db.execute(statement, key)

    def passage(self, key: int) -> tuple[Entry, Passage]:
        query = f"SELECT {_ENTRY}, text, page, lines FROM passages p JOIN documents d ON d.id = document WHERE p.id = ?"
        *entry, text, page, lines = self._db.execute(query, [key]).fetchone()
        return Entry(*entry), Passage(text, page, tuple(json.loads(lines)))

    def texts(self, path: str) -> list[str]:
        query = "SELECT text FROM passages WHERE document = (SELECT id FROM documents WHERE path = ?) ORDER BY id"
        return [text for (text,) in self._db.execute(query, [path])]

    def counts(self) -> list[tuple[str, int, int]]:
        """Each type, with its documents and its passages."""
        size = "SELECT count(*) FROM passages WHERE document = documents.id"
        return self._db.execute(f"SELECT doc_type, count(*), sum(({size})) FROM documents GROUP BY 1").fetchall()

    def of_type(self, doc_type: str) -> set[int]:
        return {key for (key,) in self._db.execute(_OF_TYPE, {"type": doc_type})}

    def scored(
        self, phrases: Sequence[str], needed: Sequence[str], limit: int, doc_type: str | None
    ) -> dict[int, float]:
        """The best passages by BM25 over `phrases`, of those that hold any that is `needed`."""
        query = "SELECT rowid, -bm25(words) FROM words WHERE words MATCH :any"
        query += " AND +rowid IN (SELECT rowid FROM words WHERE words MATCH :needed)" * (len(needed) < len(phrases))
        query += f" AND +rowid IN ({_OF_TYPE})" * bool(doc_type)
        values = {"any": " OR ".join(phrases), "needed": " OR ".join(needed), "limit": limit, "type": doc_type}
        return dict(self._db.execute(f"{query} ORDER BY 2 DESC, 1 LIMIT :limit", values))

    def holders(self, phrase: str) -> int:
        return int(self._db.execute("SELECT count(*) FROM words WHERE words MATCH ?", [phrase]).fetchone()[0])

    def size(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM passages").fetchone()[0])

    def holds(self, key: int, phrase: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM words WHERE words MATCH ? AND rowid = ?", [phrase, key]).fetchone())

    def embedding_model(self) -> str | None:
        row = self._db.execute("SELECT model FROM vectors ORDER BY document DESC LIMIT 1").fetchone()
        return str(row[0]) if row else None

    def not_embedded(self, model: str | None) -> list[Entry]:
        query = f"SELECT {_ENTRY} FROM documents WHERE id NOT IN (SELECT document FROM vectors WHERE model = ?)"
        return [Entry(*row) for row in self._db.execute(query, [model])]

    def put_vectors(self, entry: Entry, model: str, data: bytes) -> None:
        statement = "INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM documents WHERE path = ? AND sha256 = ?"
        self._db.execute(statement, [model, data, entry.path, entry.sha256])

    def vectors(self) -> tuple[list[tuple[int, int, int]], bytes]:
        """Each passage's key, document and section, and their vectors in the same order."""
        places = self._db.execute("SELECT id, document, section FROM passages ORDER BY document, id").fetchall()
        return places, b"".join(data for (data,) in self._db.execute("SELECT data FROM vectors ORDER BY document"))


_OF_TYPE = """SELECT p.id FROM documents d JOIN passages p ON document = d.id
    WHERE doc_type = :type COLLATE NOCASE OR reader = :type COLLATE NOCASE"""


@contextmanager
def in_memory() -> Iterator[Index]:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.executescript(_TABLES)
        yield Index(connection)


@contextmanager
def opened(path: Path, *, create: bool = False) -> Iterator[Index]:
    try:
        if create and not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(0o600)
    except OSError as error:
        raise InputError(f"{path}: it cannot be made: {error.strerror}") from None
    if not path.is_file():
        raise InputError(f"{path}: there is no library; make one with: reason library add PATH", "no_library")
    try:
        uri = f"{path.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(uri, timeout=_WAIT_SECONDS, uri=True, isolation_level=None)) as connection:
            connection.executescript("PRAGMA secure_delete = ON; PRAGMA cache_size = -32768")
            header = "SELECT * FROM pragma_application_id, pragma_user_version, pragma_schema_version"
            kind, version, changes = connection.execute(header).fetchone()
            # A file with no tables is new, or the `add` that made it was killed at once.
            if not changes:
                connection.executescript(_TABLES)
            elif kind != _APPLICATION_ID:
                raise InputError(f"{path}: this is no library")
            elif version != FORMAT_VERSION:
                raise InputError(f"{path}: its format is version {version}; open it with a newer reason")
            yield Index(connection)
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_BUSY", "SQLITE_CONSTRAINT")):
            raise ReasonError(f"{path}: another command is writing to this library; run this again") from None
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise ReasonError(f"{path}: {error}; check the disk's space and permissions") from None
        raise InputError(f"{path}: this is no library, or it is damaged") from None
