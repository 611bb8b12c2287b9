"""The cells of a table that declares their types, as a database does."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value
from reason.readers.file import File
from reason.readers.plain import fit
from reason.readers.tables.conventions import Conventions
from reason.readers.tables.records import text_reader
from reason_contracts.errors import InputError


def plain_cell(cell: Value) -> Value:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell) // timedelta(seconds=1), 60)
        fraction = f".{abs(cell).microseconds:06}".rstrip("0") if cell.microseconds else ""
        return f"{'-' if cell < timedelta() else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}{fraction}"
    try:
        return str(cell) if isinstance(cell, UUID) else fit(cell, "")
    except InputError:
        return unreadable("binary data")


def unreadable(what: str) -> Undecided:
    unknown = Undecided("type_mismatch", f"a cell holds {what}", "cast its column to text or a number", "evidence")
    unknown.args = (what,)  # How the cell shows in its row.
    return unknown


def with_text_conventions(conventions: Conventions, cells: list[Value], whole: Iterable[Value]) -> list[Value]:
    """Text is read as in JSON records. It is enough for `cells` to have each value of the `whole` column once."""
    read = text_reader(conventions, cells, whole)
    return cells if read is None else [read(cell) if type(cell) is str else cell for cell in cells]


def empty_doubt(file: File) -> Undecided:
    return Undecided("empty_selection", f"{file.path} has no rows", "supply the data", "evidence")
