"""Columns, tables and selections: values in bulk, so that a comprehension costs one pass an operation."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import compress, count, islice
from types import NoneType
from typing import NamedTuple

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Names, Number, Style, Value, show_items, styled

_NO_SIMPLE_NUMBER = r"\n(?!-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:\n|\Z))"


class Column:
    """One value for each row. What is learnt about it is kept, and shared by the checks that read it."""

    choices: tuple[str, ...] = ()
    lookup: Value = None

    def __init__(self, values: Sequence[Value], types: set[type] | None = None) -> None:
        self.values = values
        if types is not None:
            self.types = types

    def __len__(self) -> int:
        return len(self.values)

    def at(self, position: int) -> Value:
        return self.values[position]

    def take(self, positions: Sequence[int]) -> "Column":
        return _Part(self, positions)

    def place(self, position: int) -> str:
        """Where a row stands in its file, if that is known."""
        return ""

    @cached_property
    def types(self) -> set[type]:
        return set(map(type, self.values))

    @cached_property
    def distinct(self) -> list[Value] | None:
        """Each value once, where Python's equality cannot confuse two that a check tells apart."""
        kinds = self.types - {NoneType, Undecided}
        if len(kinds) > 1 or not all(issubclass(kind, str | int) for kind in kinds):
            return None
        return list(dict.fromkeys(self.values))

    @cached_property
    def numbers(self) -> Sequence[Number] | None:
        """The whole column as numbers, if each is plainly one."""
        if self.types <= {int, Decimal}:
            return self.values
        if self.types != {str}:
            return None
        text = "\n" + "\n".join(self.values)
        if text.count("\n") != len(self) or re.search(_NO_SIMPLE_NUMBER, text):
            return None
        convert = Decimal if "." in text else int
        if len(set(self.values[:1_000])) < 100 < len(self):
            return list(map({cell: convert(cell) for cell in self.distinct or ()}.__getitem__, self.values))
        return list(map(convert, self.values))

    @cached_property
    def characters(self) -> int:
        texts = {kind for kind in self.types if issubclass(kind, str)}
        if texts == self.types:
            return sum(map(len, self.values))
        return sum(len(value) for value in self.values if isinstance(value, str)) if texts else 0

    @cached_property
    def answers(self) -> dict[object, "Column"]:
        """The results of recent tests on this column."""
        return {}


class _Part(Column):
    """Some rows of a column. It reuses what was computed for the whole column."""

    def __init__(self, whole: Column, positions: Sequence[int]) -> None:
        self._whole, self._positions, self.choices = whole, positions, whole.choices

    def __len__(self) -> int:
        return len(self._positions)

    def at(self, position: int) -> Value:
        return self._whole.at(self._positions[position])

    @cached_property
    def values(self) -> Sequence[Value]:  # type: ignore[override]
        return pick(self._whole.values, self._positions)

    @cached_property
    def types(self) -> set[type]:
        return self._whole.types if len(self._whole.types) == 1 and len(self) else set(map(type, self.values))

    @cached_property
    def characters(self) -> int:
        return self._whole.characters * len(self) // (len(self._whole) or 1)

    @cached_property
    def numbers(self) -> Sequence[Number] | None:
        if len(self) * 20 > len(self._whole) and self._whole.numbers is not None:
            return pick(self._whole.numbers, self._positions)
        return Column(self.values, self.types).numbers


class Tuples(Column):
    """A list of the same length for each row, kept as one column for each of its `parts`."""

    def __init__(self, parts: Sequence[Column]) -> None:
        self.parts, self.types = parts, {list}

    def __len__(self) -> int:
        return len(self.parts[0])

    def at(self, position: int) -> list[Value]:
        return [part.at(position) for part in self.parts]

    def take(self, positions: Sequence[int]) -> "Tuples":
        return Tuples([part.take(positions) for part in self.parts])

    @cached_property
    def values(self) -> Sequence[Value]:  # type: ignore[override]
        return list(map(list, zip(*(part.values for part in self.parts), strict=True)))


def parts_of(column: Column) -> Sequence[Column]:
    """Of a column of lists that all have one length. Any other has no parts."""
    if isinstance(column, Tuples):
        return column.parts
    if column.types != {list} or len(set(map(len, column.values))) != 1:
        return ()
    return [Column(part) for part in zip(*column.values, strict=True)]


class Passing(Sequence[int]):
    """The positions at which a test is true. Picking by them is quicker than listing them."""

    def __init__(self, passes: Sequence[bool]) -> None:
        self.passes, self._count = passes, passes.count(True)
        self._found: list[int] = []
        self._rest = iter(self)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[int]:
        return compress(count(), self.passes)

    def __getitem__(self, index: Value) -> Value:
        needed = index + 1 if isinstance(index, int) and index >= 0 else self._count
        self._found += islice(self._rest, max(needed - len(self._found), 0))
        return self._found[index]


def pick(values: Sequence[Value], positions: Sequence[int]) -> list[Value]:
    if isinstance(positions, Passing):
        return list(compress(values, positions.passes))
    return [values[position] for position in positions]


class Sheet(NamedTuple):
    """A table as it was laid out, titles and totals included, which is how `cell` reads it."""

    file: str
    rows: Sequence[Sequence[Value]]
    lines: Sequence[int]
    settle: Callable[[Sequence[Value]], Column]
    # In a workbook.
    name: str | None = None


class Unsure(NamedTuple):
    """The `rows` that may or may not be data, each with its doubt. The first comes `after` so many that are."""

    rows: "Table"
    doubts: Sequence[Undecided]
    after: int


class Table:
    """Rows with named columns. `settle` builds a column from its saved cells, when a check first names it.

    `doubt` says why the rows may not be all the rows, and so keeps any aggregate undecided. Where that is only
    for some `unsure` rows, it does not bear on a selection that they would not be in.
    `choices` gives the only values that a column can have, and `parts` the tables that can be named within it.
    """

    unsure: Unsure | None = None
    parts: "dict[str, Table]" = {}  # noqa: RUF012 - it is replaced, never changed

    def __init__(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[Value]],
        files: str | Sequence[str],
        lines: Sequence[int | None],
        *,
        settle: Callable[[Sequence[Value]], Column] = Column,
        doubt: Undecided | None = None,
        titles: Sequence[str] = (),
        sheet: Sheet | None = None,
        choices: dict[str, tuple[str, ...]] | None = None,
    ) -> None:
        self.header, self.names, self.files, self.lines = header, Names(header), files, lines
        self.doubt, self.titles, self.sheet = doubt, titles, sheet
        self._rows, self._settle, self._choices = rows, settle, choices or {}
        self._columns: dict[int, Column] = {}
        self.layout: Value = None  # What `cell` has worked out about the sheet.

    def __len__(self) -> int:
        return len(self.lines)

    def __str__(self) -> str:
        return f"a table of {len(self):,} rows"

    def column_at(self, index: int) -> Column:
        if index not in self._columns:
            cells = [row[index] for row in self._rows]
            if choices := self._choices.get(self.header[index], ()):
                cells = list(map(styled(Style(choices=choices)), cells))
            column = self._settle(cells)
            column.choices = choices
            self._columns[index] = column
        return self._columns[index]

    def column(self, name: str) -> Column:
        if (found := self.names.find(name)) is None:
            raise Undecided("missing_evidence", f'there is no column "{name}"', lambda: self.names.advice(name))
        return self.column_at(self.header.index(found))

    def peek(self, row: int) -> Sequence[Value]:
        """A row as it was saved, for showing it without building every column."""
        return self._rows[row]

    def file_of(self, row: int) -> str:
        return self.files if isinstance(self.files, str) else self.files[row]

    def sheet_of(self, row: int) -> str | None:
        return self.sheet.name if self.sheet else None


class Row:
    __slots__ = ("index", "table")

    def __init__(self, table: Table, index: int) -> None:
        self.table, self.index = table, index

    def cells(self) -> Iterator[tuple[str, Value]]:
        return ((name, self.table.column_at(i).at(self.index)) for i, name in enumerate(self.table.header))

    def fields(self) -> dict[str, Value]:
        """Every cell, for comparing rows. A name that repeats is marked, so that no cell hides another."""
        fields: dict[str, Value] = {}
        for name, cell in self.cells():
            fields[f"{name}\0{len(fields)}" if name in fields else name] = cell
        return fields

    def __str__(self) -> str:
        cells = zip(self.table.header[:20], self.table.peek(self.index), strict=False)
        return ", ".join(f"{name}={str(cell).strip()[:100]}" for name, cell in cells if cell not in (None, ""))


class Rows(Column):
    """Rows of one table, as a column. Reading a field of them all makes no row objects."""

    def __init__(self, table: Table, positions: Sequence[int] | None = None) -> None:
        self.table, self.is_whole = table, positions is None
        self.positions = range(len(table)) if positions is None else positions
        self.types = {Row}

    def __len__(self) -> int:
        return len(self.positions)

    def at(self, position: int) -> Row:
        return Row(self.table, self.positions[position])

    def take(self, positions: Sequence[int]) -> "Rows":
        return Rows(self.table, positions if self.is_whole else pick(self.positions, positions))

    def place(self, position: int) -> str:
        row = self.positions[position]
        return ":".join(
            str(part) for part in (self.table.file_of(row), self.table.sheet_of(row), self.table.lines[row]) if part
        )

    def field(self, name: str) -> Column:
        column = self.table.column(name)
        return column if self.is_whole else column.take(self.positions)

    @cached_property
    def values(self) -> Sequence[Value]:  # type: ignore[override]
        return [Row(self.table, position) for position in self.positions]


class Selection:
    """What a comprehension yields: its items, and the row that each came from.

    `doubt` is set when a row could be neither kept nor left out. `possible` then has any items that it would add.
    """

    possible: Column | None = None

    def __init__(
        self,
        items: Column,
        origin: Column | None = None,
        doubt: Undecided | None = None,
        advice: str | Callable[[], str] = "check the filter against `reason facts`",
    ) -> None:
        self.items, self.doubt, self.advice = items, doubt, advice
        self.origin = items if origin is None else origin

    def __str__(self) -> str:
        return f"[{show_items(map(self.items.at, range(len(self.items))), len(self.items))}]"

    def certain(self) -> Column:
        """The items, if they are known to be all the items."""
        if self.doubt:
            raise self.doubt
        return self.items
