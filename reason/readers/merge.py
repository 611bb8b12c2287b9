"""Merge several files that share an evidence name into one value."""

from collections.abc import Sequence
from itertools import chain

from reason.kernel.language.columns import Column
from reason.kernel.language.documents import Document, Folder
from reason.kernel.language.tables import Table, Unsure
from reason.kernel.language.values import Value
from reason.readers.file import File, Reading
from reason_contracts.names import loose_name


def merge(files: Sequence[File], readings: Sequence[Reading]) -> Reading:
    values = [reading.value for reading in readings]
    notes = tuple(f"{file.path}: {note}" for file, read in zip(files, readings, strict=True) for note in read.notes)
    size = sum(reading.size for reading in readings)
    if all(isinstance(value, Document) for value in values):
        return Reading(Folder(values), notes)
    if len(values) == 1:
        return Reading(values[0], notes, size)
    if all(isinstance(value, Table) for value in values):
        return Reading(_ConcatenatedTable(files, values), notes, size)
    if all(isinstance(value, list) for value in values):
        return Reading(list(chain.from_iterable(values)), notes)
    raise files[0].refusal("only reports, tables, lists and documents can share a name; name each file by itself")


class _ConcatenatedTable(Table):
    """The rows of several tables with the same columns. Each table keeps its own number and date formats."""

    def __init__(self, files: Sequence[File], tables: Sequence[Table]) -> None:
        first = tables[0]
        for file, table in zip(files, tables, strict=True):
            if sorted(map(loose_name, table.header)) != sorted(map(loose_name, first.header)):
                raise file.refusal(f"its columns are not those of {files[0].path}; name each file by itself")
        self._tables = tables
        self._row_origins = [(table, row) for table in tables for row in range(len(table))]
        # One empty file among several is normal. The table lacks data only if all are empty.
        doubts = (t.doubt for t in tables if t.doubt and (t.doubt.code != "empty_selection" or not self._row_origins))
        super().__init__(
            first.header,
            [],
            [table.file_of(row) for table, row in self._row_origins],
            [line for table in tables for line in table.lines],
            doubt=next(doubts, None),
            titles=[title for table in tables for title in table.titles],
        )
        if self.doubt and all(table.unsure or not table.doubt for table in tables):
            own = [(file, table.unsure) for file, table in zip(files, tables, strict=True) if table.unsure]
            rows = _ConcatenatedTable([file for file, _ in own], [unsure.rows for _, unsure in own])
            self.unsure = Unsure(rows, [doubt for _, unsure in own for doubt in unsure.doubts], 0)

    def sheet_of(self, row: int) -> str | None:
        table, row = self._row_origins[row]
        return table.sheet_of(row)

    def _position(self, table: Table, index: int) -> int:
        if table.header == self.header:
            return index
        return list(map(loose_name, table.header)).index(loose_name(self.header[index]))

    def column_at(self, index: int) -> Column:
        if index not in self._columns:
            parts = (table.column_at(self._position(table, index)).values for table in self._tables)
            self._columns[index] = Column(list(chain.from_iterable(parts)))
        return self._columns[index]

    def peek(self, row: int) -> Sequence[Value]:
        table, row = self._row_origins[row]
        return [table.peek(row)[self._position(table, index)] for index in range(len(self.header))]
