"""Read an SQLite database as a record of its tables. It is a copy in memory that is read, never the file."""

import sqlite3
import threading
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from reason.kernel.language.columns import Column
from reason.kernel.language.tables import Table
from reason.kernel.language.values import Sheets, Value
from reason.readers.file import File, Reading
from reason.readers.tables.conventions import Conventions
from reason.readers.tables.declared import empty_doubt, plain_cell, with_text_conventions
from reason_contracts.errors import InputError

_LONGEST_CELL = 64 * 2**20
_LISTING = "SELECT name, type, sql FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"


def snapshot(path: Path, label: str) -> bytes:
    """The database as it stands, with what has been committed to its log and not yet to its file."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            return database.serialize()
    except sqlite3.Error:
        raise InputError(f"{label}: it is being written to, or its journal cannot be read; try again") from None


def read(file: File) -> Reading:
    database, tables, notes = _Database(file), Sheets(), []
    for name, kind, sql in database.rows(_LISTING):
        if kind == "view" or sql.upper().startswith("CREATE VIRTUAL"):
            notes.append(f'"{name}" is a view or a virtual table; it is left out')
        else:
            tables[name] = _SqliteTable(file, database, name)
    return Reading(tables, tuple(notes[:20]))


class _Database:
    def __init__(self, file: File) -> None:
        self._file, self._lock = file, threading.Lock()
        if not file.data.startswith(b"SQLite format 3\0"):
            raise file.refusal("this is no SQLite database, or an encrypted one", code="wrong_format")
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        # These two bytes ask for a write-ahead log, which a database in memory cannot have.
        self._connection.deserialize(b"".join((file.data[:18], b"\1\1", memoryview(file.data)[20:])))
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_CELL)
        self.rows("PRAGMA trusted_schema = OFF")

    def rows(self, query: str) -> list[Value]:
        try:
            with self._lock:
                return self._connection.execute(query).fetchall()
        except (sqlite3.Error, UnicodeError):
            raise self._file.refusal("this database is damaged, or holds text that is not valid Unicode") from None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class _SqliteTable(Table):
    """A row's line is its number, in the order of the primary key."""

    def __init__(self, file: File, database: _Database, name: str) -> None:
        # An index would give one column in another order than the rest.
        self._file, self._database, self._name, self._source = file, database, name, f"{_quoted(name)} NOT INDEXED"
        about = database.rows(f"PRAGMA table_xinfo({_quoted(name)})")
        self._are_truths = [declared.upper() in ("BOOL", "BOOLEAN") for _, _, declared, *_ in about]
        [(rows,)] = database.rows(f"SELECT count(*) FROM {self._source}")
        header = [column[1] for column in about]
        keys = [_quoted(column[1]) for column in sorted(about, key=lambda column: column[5]) if column[5]]
        self._source += f" ORDER BY {', '.join(keys)}" if _lacks_rowid(database, name) else ""
        super().__init__(header, [], file.path, range(1, rows + 1), doubt=None if rows else empty_doubt(file))

    def sheet_of(self, row: int) -> str | None:
        return self._name

    def column_at(self, index: int) -> Column:
        if index not in self._columns:
            cells = [row[0] for row in self._database.rows(f"SELECT {_quoted(self.header[index])} FROM {self._source}")]
            if self._are_truths[index]:
                cells = [bool(cell) if cell in (0, 1) else cell for cell in cells]
            if not set(map(type, cells)) <= {int, str, bool, type(None)}:
                cells = list(map(plain_cell, cells))
            conventions = Conventions(self._file.options, ".", list)
            self._columns[index] = Column(with_text_conventions(conventions, cells, cells))
        return self._columns[index]

    def peek(self, row: int) -> Sequence[Value]:
        return list(map(plain_cell, self._database.rows(f"SELECT * FROM {self._source} LIMIT 1 OFFSET {row}")[0]))


def _lacks_rowid(database: _Database, name: str) -> bool:
    return any(row[4] for row in database.rows(f"PRAGMA table_list({_quoted(name)})"))
