"""Tables and selections: rows in bulk, so that a comprehension costs one pass an operation."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from reason.kernel.language.columns import Column, among
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Names, Style, Value, show_items, styled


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
        return Rows(self.table, positions if self.is_whole else among(self.positions, positions))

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
