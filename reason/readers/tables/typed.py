"""A table whose columns have declared types, as Arrow gives them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from reason.engine import from_typed
from reason.engine.arrays import Array
from reason.kernel.language.columns import Column
from reason.kernel.language.tables import Table
from reason.kernel.language.values import Value
from reason.readers.file import File, Reading
from reason.readers.tables.conventions import Conventions
from reason.readers.tables.declared import empty_doubt, plain_cell, with_text_conventions

MAX_ROWS = 200_000_000
_ROWS_LISTED = 200
_BYTES_A_CELL = 4


class TypedTable(Table):
    """`fetch` reads one column, when a check first names it, and `row` one row. A line is a row's number."""

    def __init__(
        self, file: File, names: Sequence[str], rows: int, fetch: Callable[[int], Array], row: Callable[[int], Array]
    ) -> None:
        super().__init__(names, [], file.path, range(1, rows + 1), doubt=None if rows else empty_doubt(file))
        self._file, self._fetch, self._row = file, fetch, row

    def reading(self) -> Reading:
        return Reading(self, size=len(self) * len(self.header) * _BYTES_A_CELL)

    def column_at(self, index: int) -> Column:
        if index not in self._columns:
            with self._reading():
                cells = _simplified(self._fetch(index))
                if len(cells) != len(self):
                    raise pa.ArrowInvalid
                self._columns[index] = from_typed.column_of(cells, lambda labels: self._values(labels, cells))
        return self._columns[index]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, OverflowError):
            raise self._file.refusal("one of its columns is damaged, or of a type that cannot be read") from None

    def _values(self, labels: Array, whole: Array) -> list[Value]:
        def cells() -> Iterator[Value]:
            for start in range(0, len(whole), _ROWS_LISTED):
                yield from whole[start : start + _ROWS_LISTED].to_pylist()

        if pa.types.is_floating(labels.type):
            return [text and plain_cell(Decimal(text)) for text in labels.cast(pa.string()).to_pylist()]
        values = list(map(plain_cell, labels.to_pylist()))
        if not (pa.types.is_string(labels.type) or pa.types.is_large_string(labels.type)):
            return values
        return with_text_conventions(Conventions(self._file.options, ".", list), values, cells())

    def peek(self, row: int) -> Sequence[Value]:
        with self._reading():
            cells = (_simplified(column).combine_chunks() for column in self._row(row).columns[:20])
            return [self._values(cell, cell)[0] for cell in cells]


def _simplified(cells: Array) -> Array:
    """In types that Arrow can group, and give to Python without pandas."""
    kind = cells.type
    if pa.types.is_dictionary(kind):
        is_text = pa.types.is_string(kind.value_type) or pa.types.is_large_string(kind.value_type)
        if is_text and not any(chunk.dictionary.null_count for chunk in cells.chunks):
            return cells
        chunks = [_simplified(pa.chunked_array([c.dictionary])).chunk(0).take(c.indices) for c in cells.chunks]
        return pa.chunked_array(chunks) if chunks else cells
    if pa.types.is_string_view(kind) or pa.types.is_binary_view(kind):
        return cells.cast(pa.large_string() if pa.types.is_string_view(kind) else pa.large_binary())
    if pa.types.is_timestamp(kind):
        moments = cells.cast(pa.timestamp("us", kind.tz), safe=False)
        # pandas has no type for a day, and keeps one as its midnight.
        are_days = (
            not kind.tz
            and not pc.not_equal(moments, pc.floor_temporal(moments, unit="day")).combine_chunks().true_count
        )
        return moments.cast(pa.date32()) if are_days else moments
    if pa.types.is_duration(kind) or pa.types.is_time64(kind):
        return cells.cast((pa.duration if pa.types.is_duration(kind) else pa.time64)("us"), safe=False)
    if pa.types.is_decimal(kind) and kind.bit_width < 128:
        return cells.cast(pa.decimal128(kind.precision, kind.scale))
    return cells.cast(pa.float32()) if pa.types.is_float16(kind) else cells
