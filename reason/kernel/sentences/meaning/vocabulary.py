"""The names that one table, list of records or record has. Each is indexed once, when a sentence first needs it."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from reason.kernel.language.cells import Layout
from reason.kernel.language.columns import Column
from reason.kernel.language.comparison import attempt, is_numeric
from reason.kernel.language.numbers import read_number, split
from reason.kernel.language.tables import Row, Rows, Table
from reason.kernel.language.values import BLANKS, CLOCK_UNITS, Quantity, Value, cell_text
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.names import MOST_SPLIT_INTO_WORDS, Dimension, Index, Name, Notation, notation_of
from reason.kernel.sentences.text.periods import Period, period_of
from reason.kernel.sentences.text.tokens import tokenize

_MOST_FIELDS = 2_000
_LONGEST_NAME = 120
_SAMPLE = 50


def number_in(cell: Value) -> Value:
    """The cell as a number, or None. A time is said as it is written, like any name."""
    number = attempt(read_number, cell) if isinstance(cell, str) else cell
    return number if is_numeric(number) and split(number)[1] not in CLOCK_UNITS else None


class Vocabulary:
    """`rows` are those of a table, or records. `titles` holds any text that stands above them."""

    def __init__(self, rows: Column, header: Sequence[str], titles: Sequence[str] = ()) -> None:
        self.rows, self.fields = rows, Dimension("field")
        self._header, self._values = header[:_MOST_FIELDS], dict[Name, Dimension]()
        self._columns: dict[Name, Column] = {}
        self._periods: dict[Name, dict[Value, Period | None]] = {}
        # How many rows some names select, which many sentences may ask.
        self.counts: dict[object, int] = {}
        self.titles = tokenize(" ; ".join(titles)[:2_000])
        self.notation = notation_of(self.titles)[0]._replace(percent=False, rate=False, unit=None)

    @classmethod
    def of(cls, value: Value) -> "Vocabulary":
        if isinstance(value, Table):
            return cls(Rows(value), value.header, value.titles)
        if isinstance(value, dict):
            return cls(Column([value]), list(islice(value, _MOST_FIELDS)), [getattr(value, "subject", "")])
        records = (item for item in value[:_SAMPLE] if isinstance(item, dict))
        return cls(Column(value), list(dict.fromkeys(key for record in records for key in record)))

    def field(self, key: str) -> Name:
        if key not in self.fields.names:
            field = self.fields.name(key)
            column = self.column(field)
            cells = (column.at(at) for at in range(0, len(column), len(column) // _SAMPLE + 1))
            sample = [cell for cell in cells if cell is not None and not (isinstance(cell, str) and cell in BLANKS)]
            numbers = [number for number in map(number_in, sample) if number is not None]
            field.is_number = 2 * len(numbers) > len(sample) or not sample
            is_dated = [self._period(field, cell) is not None for cell in sample if isinstance(cell, str | int)]
            field.is_time = 5 * sum(is_dated) > 4 * len(sample)
            unit = next((number.unit for number in numbers if type(number) is Quantity), None)
            field.notation = field.notation.over(notation_for(unit))
        return self.fields.names[key]

    def column(self, field: Name) -> Column:
        if field not in self._columns:
            self._columns[field] = self.cells(self.rows, field, cached=False)
        return self._columns[field]

    def cells(self, rows: Column, field: Name, *, cached: bool = True) -> Column:
        if cached and rows is self.rows:
            return self.column(field)
        if isinstance(rows, Rows) and field.key in rows.table.header:
            whole = rows.table.column_at(rows.table.header.index(field.key))
            return whole if rows.is_whole else whole.take(rows.positions)
        cells = (row.get(field.key) if isinstance(row, dict) else None for row in map(rows.at, range(len(rows))))
        return Column([None if isinstance(cell, dict | list | Table) else cell for cell in cells])

    def values(self, field: Name) -> Dimension:
        if field not in self._values:
            self._values[field] = Dimension("value", field)
            if field.is_time:
                self._values[field].periods = lambda: set(self.periods(field).values())
        return self._values[field]

    def distinct(self, field: Name, rows: Column | None = None) -> list[Value]:
        column = self.column(field) if rows is None else self.cells(rows, field)
        return [cell for cell in column.distinct or dict.fromkeys(column.values) if cell is not None]

    def periods(self, field: Name) -> dict[Value, Period | None]:
        """Of each value of a field of times."""
        if field not in self._periods:
            self._periods[field] = {cell: self._period(field, cell) for cell in self.distinct(field)}
        return self._periods[field]

    def _period(self, field: Name, cell: Value) -> Period | None:
        if field.stems in ({"month"}, {"quarter"}) and str(cell).isdecimal() and 1 <= int(cell) <= 12:
            return Period(**{str(*field.stems): int(cell)}).filled()
        return period_of(cell)

    @cached_property
    def all_fields(self) -> list[Name]:
        return [self.field(key) for key in self._header]

    @cached_property
    def time_fields(self) -> list[Name]:
        return [field for field in self.all_fields if field.is_time]

    @cached_property
    def index(self) -> Index:
        return self._with_values(Index(self.all_fields))

    @cached_property
    def values_index(self) -> Index:
        return self._with_values(Index())

    def _with_values(self, index: Index) -> Index:
        for field in self.all_fields:
            if not (field.is_number or field.is_time):
                cells = [cell for cell in self.distinct(field) if isinstance(cell, str) and len(cell) <= _LONGEST_NAME]
                index.add_values(self.values(field), cells)
        return index

    def row(self, row: Value) -> Column | None:
        if isinstance(row, Row):
            return Rows(row.table, [row.index])
        return Column([row]) if isinstance(row, dict) else None


class Statement:
    """The names in a table that `cell` reads: the labels of its rows, its sections and its headings."""

    def __init__(self, layout: Layout) -> None:
        self.labels, self.sections, self.headings = Dimension("label"), Dimension("label"), Dimension("label")
        for label, entries in islice(layout.entries.items(), MOST_SPLIT_INTO_WORDS):
            self.labels.name(label, layout.texts(entries[0].position)[0])
            for entry in entries[:_SAMPLE]:
                self.sections.name(entry.section)
        for block in layout.blocks:
            for heading in block.headings.values():
                self.headings.name(str(heading))
        headers = [row for block in layout.blocks for row in block.header_rows]
        # What stands alone in a header row, or in its corner, is about the whole table.
        general = [cell for row in headers for cell in (row if sum(map(bool, row)) == 1 else row[:1])]
        self.titles = tokenize(" ; ".join(general)[:2_000])
        everything = [cell for row in headers for cell in row] + [str(key) for key in self.sections.names]
        cells = " ".join(cell_text(cell) for row in layout.sheet.rows[:200] for cell in row)
        signs = {lexicon.CURRENCIES[sign] for sign in re.findall("[$€£¥₹]", cells)}
        scales = {notation_of(tokenize(text))[0].scale for text in everything} - {0}
        self.notation = notation_of(self.titles)[0]._replace(percent=False, rate=False, unit=None)
        self.notation = self.notation.over(Notation(_sole(scales) or 0, _sole(signs)))
        dimensions = self.labels, self.sections, self.headings
        self.index = Index(name for dimension in dimensions for name in dimension.names.values())


def _sole(items: set[Value]) -> Value:
    return next(iter(items)) if len(items) == 1 else None


def notation_for(unit: str | None) -> Notation:
    """For the unit of a Quantity."""
    if unit is None or unit == "%":
        return Notation(percent=unit == "%")
    return Notation(currency=lexicon.CURRENCIES.get(unit.lower(), unit.lower()))
