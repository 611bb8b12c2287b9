"""`cell`: one cell of a table that is laid out for reading, named by its row's label and its column's headers."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from reason.kernel.language.columns import Column
from reason.kernel.language.comparison import attempt, settled
from reason.kernel.language.numbers import is_figure
from reason.kernel.language.tables import Row, Sheet, Table
from reason.kernel.language.texts import text
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import BLANKS, Value, cell_text, show, unfit
from reason_contracts.claims import Witness
from reason_contracts.errors import suggest

Words = tuple[str, ...]

_MAX_HEADER_ROWS = 12


def _label(cell: Value) -> str:
    return " ".join(cell_text(cell).replace("’", "'").replace("–", "-").casefold().split()).rstrip(": ")


def _words(heading: str) -> Words:
    return tuple(re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+|[%$€£¥<>+]", heading.casefold()))


class _Heading(NamedTuple):
    """The headers above a column: the certain ones, and those that may span it from a neighbour."""

    sure: list[str]
    possible: list[str]

    def __str__(self) -> str:
        return " ".join(self.sure)


class _Block:
    """Rows that share one stack of headers."""

    def __init__(self, sheet: Sheet, margin: int) -> None:
        self._sheet, self._margin = sheet, margin
        self.header_rows: list[list[str]] = []
        self.rows: list[int] = []
        self._columns: dict[int, tuple[Column, dict[int, int]]] = {}

    @cached_property
    def headings(self) -> dict[int, _Heading]:
        rows = [row for row in self.header_rows if any(row[1:])][-_MAX_HEADER_ROWS:]
        width = max([*map(len, rows), *(len(self._sheet.rows[r]) - self._margin for r in self.rows[:20])], default=0)
        headings = {index: _Heading([], []) for index in range(1, width)}
        for row in rows:
            for index, owners in enumerate(_spans([*row[1:], *[""] * (width - len(row))]), 1):
                (headings[index].sure if len(owners) == 1 else headings[index].possible).extend(filter(None, owners))
        return headings

    def columns_named(self, name: str, row: Sequence[str]) -> list[int]:
        """The columns whose headers hold each word of `name`. One that is named in full beats those that say more."""
        wanted = _words(name)
        corner = [word for header in self.header_rows for word in _words(header[0])]
        whole, holding, possibly = [], [], []
        for index, heading in self.headings.items():
            stack = list(map(_words, heading.sure))
            words = [word for header in stack for word in header]
            if sorted(wanted) == sorted(words):
                whole.append(index)
            if set(wanted) <= {*words, *corner} and not set(wanted).isdisjoint(words):
                holding.append(index)
            elif set(wanted) <= {*words, *corner, *_words(" ".join(heading.possible))} and heading.possible:
                possibly.append(index)
        in_full = [i for i in holding if wanted in map(_words, self.headings[i].sure)]
        found = whole or (in_full or holding) + possibly
        # A header also spans spacer columns, and those that hold only a currency sign.
        filled = [i for i in found if i < len(row) and row[i] not in ("", "$", "%", ")")]
        found = filled if filled and not any(self._has_figures(i) for i in found if i not in filled) else found
        if len(found) == 1 and found[0] in possibly and not whole:
            message = f"the layout does not show whether {show(name)} reaches over that column"
            raise Undecided("ambiguous_value", message, "name the column by the header right above it")
        return found if wanted else []

    def _has_figures(self, index: int) -> bool:
        return any(map(is_figure, self.column(index)[0].values))

    def column(self, index: int) -> tuple[Column, dict[int, int]]:
        """A column's cells, and the position among them of each row of the sheet."""
        if index not in self._columns:
            at, rows = self._margin + index, map(self._sheet.rows.__getitem__, self.rows)
            cells = self._sheet.settle([row[at] if at < len(row) else "" for row in rows])
            self._columns[index] = cells, {row: position for position, row in enumerate(self.rows)}
        return self._columns[index]


def _spans(row: list[str]) -> list[tuple[str, ...]]:
    """For each column, the headers of one row that may stand over it: just one, where the layout is plain."""
    filled = [index for index, header in enumerate(row) if header]
    size, uneven = divmod(len(row), len(filled))
    if not uneven and filled == list(range(filled[0], len(row), size)):
        return [(row[filled[index // size]],) for index in range(len(row))]
    owners: list[tuple[str, ...]] = [(row[filled[0]], "")] * filled[0]
    for index, following in pairwise([*filled, len(row)]):
        # Merged cells are saved with their text at the left. Centred text leaves blanks on both sides.
        beside = (row[index],) if filled[0] == 0 else (row[index], row[following] if following < len(row) else "")
        owners += [(row[index],), *[beside] * (following - index - 1)]
    return owners


class _Entry(NamedTuple):
    position: int
    section: str
    block: _Block


class Layout:
    """A sheet's labelled rows, each with its section and the headers above it."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.rows_by_label: dict[str, dict[int, None]] | None = None
        sample = [list(map(cell_text, row)) for row in sheet.rows[:200]]
        self._margin = min((next(i for i, cell in enumerate(row) if cell) for row in sample if any(row)), default=0)
        has_figures = any(is_figure(cell) for row in sample for cell in row[self._margin + 1 :])
        self.entries: dict[str, list[_Entry]] = {}
        self.blocks = [block := _Block(sheet, self._margin)]
        section = ""
        for position in range(len(sheet.rows)):
            label, *cells = self.texts(position) or [""]
            if not any(cells):
                section = _label(label) or section
                if not block.rows:
                    block.header_rows.append([label])
            elif not block.rows and not self._begins_body(label, cells, block, has_figures):
                block.header_rows.append([label, *cells])
            elif block.rows and _heads_new_block(label, cells):
                self.blocks.append(block := _Block(sheet, self._margin))
                block.header_rows.append([label, *cells])
            else:
                block.rows.append(position)
                self.entries.setdefault(_label(label), []).append(_Entry(position, section, block))

    def label_of(self, entry: _Entry) -> str:
        return _label(self.texts(entry.position)[0])

    def texts(self, position: int) -> list[str]:
        return [cell_text(cell) for cell in self.sheet.rows[position][self._margin :]]

    @staticmethod
    def _begins_body(label: str, cells: list[str], block: _Block, has_figures: bool) -> bool:
        if not any(any(row[1:]) for row in block.header_rows):
            return any(map(is_figure, cells)) and bool(label)
        figures = [cell for cell in cells if is_figure(cell) or (cell and cell.lstrip("$ ") in BLANKS - {""})]
        return not has_figures or any(label or not re.fullmatch(r"\(\d\)", cell) for cell in figures)

    def locate(self, row: str, column: str, section: str | None) -> tuple[_Entry, int]:
        entries = self.entries.get(_label(row), []) if _label(row) else []
        if not entries and _label(column) and _label(column) in self.entries:
            hint = f"the row comes first, as in cell(table, {show(column)}, {show(row)})"
            raise Undecided("missing_evidence", f"no row is labelled {show(row)}", hint, "check")
        if not entries:
            labels = [self.texts(found[0].position)[0] for label, found in list(self.entries.items())[:300] if label]
            raise Undecided(
                "missing_evidence", f"no row is labelled {show(row)}", lambda: suggest(row, labels), "check"
            )
        sections = [entry.section for entry in entries[:50]]
        if section is not None and not (entries := [e for e in entries if e.section == _label(section)]):
            message = f"no row {show(row)} stands under {show(section)}"
            raise Undecided("missing_evidence", message, lambda: suggest(section, sections), "check")
        found = [(e, i) for e in entries[:50] for i in e.block.columns_named(column, self.texts(e.position))]
        if not found:
            names = [str(heading) for heading in entries[0].block.headings.values() if heading.sure]
            raise Undecided(
                "missing_evidence", f"no column is headed {show(column)}", lambda: suggest(column, names), "check"
            )
        if len({entry.position for entry, _ in found}) > 1 or len(entries) > 50:
            places = ", ".join(
                f"line {self.sheet.lines[e.position]} ({e.section or 'no section'})" for e in entries[:6]
            )
            raise Undecided("ambiguous_value", f"{show(row)} labels several rows: {places}", "name one with section=")
        if len(found) > 1:
            headings = ", ".join(show(str(entry.block.headings[index])) for entry, index in found[:6])
            raise Undecided("ambiguous_value", f"{show(column)} fits several columns: {headings}", "add words of one")
        return found[0]


def _heads_new_block(label: str, cells: list[str]) -> bool:
    """Further down, a row of years or of unlabelled words starts a table of its own."""
    filled = [cell for cell in cells if cell]
    if any(map(is_figure, filled)) or (
        label and not re.search(r"(?i)\b(year|ended|as of|as at)\b|^\(?(in |\$)", label)
    ):
        return False
    return any(re.search(r"(?:\b|FY)(19|20)\d\d\b", cell) for cell in filled) or (
        not label and len(set(filled) - BLANKS) > 1
    )


def layout_of(table: Value) -> Layout:
    if not isinstance(table, Table) or table.sheet is None:
        raise unfit(
            table, "a table as a person laid it out", "cell reads CSV files, sheets and .tables; filter this one"
        )
    if table.layout is None:
        table.layout = Layout(table.sheet)
    return table.layout  # type: ignore[no-any-return]


def _locate(table: Value, row: Value, column: Value, section: Value = None) -> tuple[_Entry, int]:
    return layout_of(table).locate(text(row), text(column), None if section is None else text(section))


def by_any_label(table: Value, row: Value, column: Value, section: Value = None) -> tuple[Row, str] | None:
    """In a plain table, the one row that has this label in any column, and the name of the column that is wanted.

    None if the first column has the label, or no other does.
    """
    wanted, layout = _label(text(row)), layout_of(table)
    if section is not None or not wanted or wanted in layout.entries or not text(column):
        return None
    if (name := attempt(table.names.find, text(column))) is None:
        return None
    if layout.rows_by_label is None:
        layout.rows_by_label = {}
        for index in range(1, len(table.header)):
            for position, each in enumerate(table.column_at(index).values):
                layout.rows_by_label.setdefault(_label(each), {})[position] = None
    found = sorted(layout.rows_by_label.get(wanted, ()))
    if len(found) > 1:
        lines = ", ".join(f"line {table.lines[position]}" for position in found[:6])
        raise Undecided("ambiguous_value", f"{show(row)} labels several rows: {lines}", "use a filter and only()")
    return (Row(table, found[0]), settled(name)) if found else None


def cell(*arguments: Value) -> Value:
    if labelled := by_any_label(*arguments):
        return labelled[0].table.column(labelled[1]).at(labelled[0].index)
    entry, index = _locate(*arguments)
    cells, positions = entry.block.column(index)
    return cells.at(positions[entry.position])


def witness(label: str, *arguments: Value) -> Witness:
    layout = layout_of(arguments[0])
    if labelled := by_any_label(*arguments):
        place, line = f"{text(arguments[1])[:100]}, {labelled[1][:100]}", arguments[0].lines[labelled[0].index]
    else:
        entry, index = _locate(*arguments)
        place = f"{layout.texts(entry.position)[0][:100]}, {str(entry.block.headings[index])[:100]}"
        line = layout.sheet.lines[entry.position]
    return Witness(layout.sheet.file, f"{place}: {show(cell(*arguments))}", line, sheet=layout.sheet.name)
