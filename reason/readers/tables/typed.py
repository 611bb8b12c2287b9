"""A table whose columns have declared types, as Arrow gives them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa

from reason.engine import from_typed
from reason.engine.arrays import Array
from reason.kernel.language.columns import Column
from reason.kernel.language.tables import Table
from reason.kernel.language.values import Style, Value, styled
from reason.readers.file import File, Reading
from reason.readers.tables.arrow_types import simplified, values_of
from reason.readers.tables.conventions import Conventions
from reason.readers.tables.declared import empty_doubt, with_text_conventions

MAX_ROWS = 200_000_000
_ROWS_LISTED = 200
_BYTES_A_CELL = 4
_RANKED = styled(Style(is_ranked=True))


class TypedTable(Table):
    """`fetch` reads one column, when a check first names it, and `row` one row. A line is a row's number."""

    def __init__(
        self, file: File, fields: Value, rows: int, fetch: Callable[[int], Array], row: Callable[[int], Array]
    ) -> None:
        super().__init__(fields.names, [], file.path, range(1, rows + 1), doubt=None if rows else empty_doubt(file))
        self._file, self._fetch, self._row, self._fields = file, fetch, row, fields

    def reading(self) -> Reading:
        return Reading(self, size=len(self) * len(self.header) * _BYTES_A_CELL)

    def column_at(self, index: int) -> Column:
        if index not in self._columns:
            with self._reading():
                cells, field = self._fetch(index), self._fields[index]
                if len(cells) != len(self):
                    raise pa.ArrowInvalid
                cells = simplified(cells, field)
                column = from_typed.column_of(cells, lambda labels: self._values(labels, cells, field))
                self._columns[index] = column
        return self._columns[index]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, OverflowError):
            raise self._file.refusal("one of its columns is damaged, or of a type that cannot be read") from None

    def _values(self, labels: Array, whole: Array, field: Value) -> list[Value]:
        def cells() -> Iterator[Value]:
            for start in range(0, len(whole), _ROWS_LISTED):
                yield from whole[start : start + _ROWS_LISTED].to_pylist()

        values = values_of(labels, field)
        if not (pa.types.is_string(labels.type) or pa.types.is_large_string(labels.type)):
            return values
        if pa.types.is_dictionary(field.type) and field.type.ordered:
            return [each and _RANKED(each) for each in values]
        return with_text_conventions(Conventions(self._file.options, ".", list), values, cells())

    def peek(self, row: int) -> Sequence[Value]:
        with self._reading():
            pairs = zip(self._row(row).columns[:20], self._fields, strict=False)
            cells = ((simplified(column, field).combine_chunks(), field) for column, field in pairs)
            return [values_of(cell, field)[0] for cell, field in cells]
