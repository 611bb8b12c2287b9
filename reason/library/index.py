"""A library's SQLite file: its documents, their passages and vectors, and a full-text index."""

import json
import sqlite3
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from reason.library.passages import Cut
from reason.library.terms import normalize
from reason_contracts.errors import InputError, ReasonError
from reason_contracts.inputs import Passage

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"RSOL")
_LOCK_TIMEOUT_SECONDS = 30
_TOKENIZER = "porter unicode61 remove_diacritics 2"
_SCHEMA = f"""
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
        body, content = searched, content_rowid = id, tokenize = '{_TOKENIZER}');
    COMMIT;
"""
_ENTRY_COLUMNS = "path, source, sha256, reader, doc_type"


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
        return {
            row[0]: Entry(*row) for row in self._db.execute(f"SELECT {_ENTRY_COLUMNS} FROM documents ORDER BY path")
        }

    def put(self, documents: Iterable[tuple[Entry, Sequence[Cut]]]) -> None:
        """Add documents in one transaction. Each replaces any document with the same path."""
        with self.transaction(writing=True):
            for entry, cuts in documents:
                self._delete_document(entry.path)
                key = self._db.execute(
                    f"INSERT INTO documents ({_ENTRY_COLUMNS}) VALUES (?, ?, ?, ?, ?)", entry
                ).lastrowid
                rows = ((key, section, p.page, json.dumps(p.lines), p.text, normalize(p.text)) for p, section in cuts)
                self._db.executemany("INSERT INTO passages VALUES (NULL, ?1, ?2, ?3, ?4, ?5, nullif(?6, ?5))", rows)
                self._db.execute(
                    "INSERT INTO words (rowid, body) SELECT id, body FROM searched WHERE document = ?", [key]
                )

    def remove(self, paths: Iterable[str]) -> None:
        with self.transaction(writing=True):
            for path in paths:
                self._delete_document(path)

    def compact(self) -> None:
        """Merge the full-text index, which until then keeps the words of removed documents."""
        self._db.execute("INSERT INTO words (words) VALUES ('optimize')")

    def _delete_document(self, path: str) -> None:
        for key in self._db.execute("SELECT id FROM documents WHERE path = ?", [path]).fetchall():
            for statement in (
                "INSERT INTO words (words, rowid, body) SELECT 'delete', id, body FROM searched WHERE document = ?",
                "DELETE FROM passages WHERE document = ?",
                "DELETE FROM vectors WHERE document = ?",
                "DELETE FROM documents WHERE id = ?",
            ):
                self._db.execute(statement, key)

    def passage(self, key: int) -> tuple[Entry, Passage]:
        tables = "passages p JOIN documents d ON d.id = document"
        query = f"SELECT {_ENTRY_COLUMNS}, text, page, lines FROM {tables} WHERE p.id = ?"
        *entry, text, page, lines = self._db.execute(query, [key]).fetchone()
        return Entry(*entry), Passage(text, page, tuple(json.loads(lines)))

    def passage_text(self, key: int) -> str:
        return str(self._db.execute("SELECT text FROM passages WHERE id = ?", [key]).fetchone()[0])

    def texts(self, path: str) -> list[str]:
        query = "SELECT text FROM passages WHERE document = (SELECT id FROM documents WHERE path = ?) ORDER BY id"
        return [text for (text,) in self._db.execute(query, [path])]

    def counts(self) -> list[tuple[str, int, int]]:
        """Return each document type with its number of documents and of passages."""
        size = "SELECT count(*) FROM passages WHERE document = documents.id"
        return self._db.execute(f"SELECT doc_type, count(*), sum(({size})) FROM documents GROUP BY 1").fetchall()

    def passages_of_type(self, doc_type: str) -> set[int]:
        return {key for (key,) in self._db.execute(_OF_TYPE, {"type": doc_type})}

    def bm25_scores(
        self, phrases: Sequence[str], required: Sequence[str], limit: int, doc_type: str | None
    ) -> dict[int, float]:
        """Return the best BM25 scores for `phrases` by passage id, among passages with any phrase of `required`."""
        query = "SELECT rowid, -bm25(words) FROM words WHERE words MATCH :any"
        if len(required) < len(phrases):
            query += " AND +rowid IN (SELECT rowid FROM words WHERE words MATCH :needed)"
        if doc_type:
            query += f" AND +rowid IN ({_OF_TYPE})"
        values = {"any": " OR ".join(phrases), "needed": " OR ".join(required), "limit": limit, "type": doc_type}
        return dict(self._db.execute(f"{query} ORDER BY 2 DESC, 1 LIMIT :limit", values))

    def count_matches(self, phrase: str) -> int:
        return int(self._db.execute("SELECT count(*) FROM words WHERE words MATCH ?", [phrase]).fetchone()[0])

    def size(self) -> int:
        """Return the number of passages."""
        return int(self._db.execute("SELECT count(*) FROM passages").fetchone()[0])

    def passage_matches(self, key: int, phrase: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM words WHERE words MATCH ? AND rowid = ?", [phrase, key]).fetchone())

    def embedding_model(self) -> str | None:
        row = self._db.execute("SELECT model FROM vectors ORDER BY document DESC LIMIT 1").fetchone()
        return str(row[0]) if row else None

    def not_embedded(self, model: str | None) -> list[Entry]:
        """Return the documents that have no vectors from `model`."""
        query = f"SELECT {_ENTRY_COLUMNS} FROM documents WHERE id NOT IN (SELECT document FROM vectors WHERE model = ?)"
        return [Entry(*row) for row in self._db.execute(query, [model])]

    def put_vectors(self, entry: Entry, model: str, data: bytes) -> None:
        statement = "INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM documents WHERE path = ? AND sha256 = ?"
        self._db.execute(statement, [model, data, entry.path, entry.sha256])

    def places(self) -> Iterator[tuple[int, int, int]]:
        """Yield each passage's id, document and section, in the order of `vectors`."""
        return self._db.execute("SELECT id, document, section FROM passages ORDER BY document, id")

    def vectors(self) -> Iterator[bytes]:
        """Yield the vectors of each document."""
        return (data for (data,) in self._db.execute("SELECT data FROM vectors ORDER BY document"))

    def revision(self) -> Hashable:
        """Return a value that differs between library files, and changes when one is written or replaced."""
        file = self._db.execute("SELECT file FROM pragma_database_list WHERE name = 'main'").fetchone()[0]
        try:
            status = Path(file).stat()
        except OSError:
            return object()
        # A file's time can be too coarse to show a write. A document's id is never used again.
        documents = self._db.execute("SELECT count(*), max(id) FROM documents").fetchone()
        return file, status.st_ino, status.st_mtime_ns, status.st_ctime_ns, documents


_OF_TYPE = """SELECT p.id FROM documents d JOIN passages p ON document = d.id
    WHERE doc_type = :type COLLATE NOCASE OR reader = :type COLLATE NOCASE"""


def stems(words: Collection[str]) -> dict[str, str]:
    """Return each word as the index spells it. SQLite offers its stemmer only through a full-text table."""
    listed = list(words)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(f"""
            CREATE VIRTUAL TABLE words USING fts5(word, content = '', columnsize = 0, tokenize = '{_TOKENIZER}');
            CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance);
        """)
        connection.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(listed))
        found = dict(connection.execute("SELECT doc, term FROM stems WHERE offset = 0"))
    return {word: found.get(number, word) for number, word in enumerate(listed)}


@contextmanager
def in_memory() -> Iterator[Index]:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.executescript(_SCHEMA)
        yield Index(connection)


@contextmanager
def opened(path: Path, *, create: bool = False) -> Iterator[Index]:
    """Open a library's file, and raise SQLite's errors as the project's own."""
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
        with closing(sqlite3.connect(uri, timeout=_LOCK_TIMEOUT_SECONDS, uri=True, isolation_level=None)) as connection:
            connection.executescript("PRAGMA secure_delete = ON; PRAGMA cache_size = -32768")
            header = "SELECT * FROM pragma_application_id, pragma_user_version, pragma_schema_version"
            kind, version, changes = connection.execute(header).fetchone()
            # A file with no tables is new, or the `add` that made it was killed at once.
            if not changes:
                connection.executescript(_SCHEMA)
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
