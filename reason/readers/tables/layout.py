"""Find the table in a grid of cells: its header, its data rows, and the titles, notes and totals to leave out."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice

from reason.kernel.language.aggregates import total
from reason.kernel.language.comparison import attempt, equal
from reason.kernel.language.numbers import readings
from reason.kernel.language.tables import Column, Selection, Sheet, Table, pick
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import BLANKS, Value, composed
from reason.readers.file import File, Reading
from reason.readers.tables.conventions import parse_column
from reason.readers.tables.grid import Cells, Grid

_TOTAL_WORDS = ("total", "sum", "gesamt")
_TOTAL = r"(?i)\W*(?:(?:grand|sub)[- ]?)?(?:total[se]?|sum|summe|gesamt(?:summe)?|zwischensumme)\W*"
_NAMED_TOTAL = r"(?i)\W*(?:(?:grand|sub)[- ]?)?totals?\b.+|.+\b(?:sub-?)?totals?\W*"
_REMARK = r"(?i)[#*†]|```|(?:sources?|notes?|generated|exported|printed)\b|\(\d+ rows?"
_UNIT = r"\(\D+\)|\[\D+\]|[%$€£]"
_SUBTOTALS_HINT = 'set the reader option subtotals to "skip" or "keep"'
_SAMPLE_ROWS = 200
_MAX_NOTES = 20


def text_of(cell: Value) -> str:
    return "" if cell is None else composed(str(cell).strip())


def is_figure(cell: Value) -> bool:
    """Return whether a cell is a number other than a year."""
    return bool(attempt(readings, text_of(cell))) and not re.fullmatch(r"(19|20)\d\d", text_of(cell))


def _filled_columns(row: Cells) -> list[int]:
    return [position for position, cell in enumerate(row) if text_of(cell)]


def _known_texts(row: Cells) -> list[str]:
    return [text_of(cell) for cell in row if not isinstance(cell, Undecided)]


def to_table(file: File, rows: Grid, lines: Sequence[int], *, default_mark: str | None = ".") -> Reading:
    """Build a table from a grid. `default_mark` is the decimal mark of a column whose cells do not show one."""
    return _Layout(file, rows, lines, default_mark).reading()


def _select(values: Sequence[Value], positions: Sequence[int]) -> Sequence[Value]:
    return values[positions.start : positions.stop] if isinstance(positions, range) else pick(values, positions)


class _Layout:
    def __init__(self, file: File, rows: Grid, lines: Sequence[int], default_mark: str | None) -> None:
        self._file, self._rows, self._lines = file, rows, lines
        self._sheet = Sheet(file.path, rows, lines, partial(parse_column, file.options, default_mark))
        self._notes: list[str] = []
        self._doubt: Undecided | None = None
        self._excluded: set[int] = set()
        self._header_row = self._find_header()
        if self._header_row < 0:
            self._header = [f"column_{n}" for n in range(1, max(map(len, rows[:_SAMPLE_ROWS]), default=0) + 1)]
        else:
            self._header = [" ".join(text_of(cell).split()) for cell in (rows[self._header_row] if rows else ())]

    def reading(self) -> Reading:
        titles = [" ".join(filter(None, map(text_of, row))) for row in self._rows[: max(self._header_row, 0)]]
        for position, title in enumerate(titles):
            if title:
                self._exclude(position, "a title")
        if self._header:
            self._flag_numeric_header()
            self._exclude_irregular_rows()
            self._exclude_units_row()
            self._exclude_footnotes()
            self._exclude_totals()
        kept = self._kept()
        if not kept and not self._doubt:
            self._doubt = Undecided("empty_selection", f"{self._file.path} has no rows", "supply the data", "evidence")
        table = _KeptRows(self._header, self._sheet, self._rows, kept)
        table.doubt, table.titles = self._doubt, titles
        return Reading(table, tuple(self._notes))

    def _kept(self) -> Sequence[int]:
        end = len(self._rows)
        while end - 1 in self._excluded:
            end -= 1
        body = range(self._header_row + 1, end)
        return [p for p in body if p not in self._excluded] if min(self._excluded, default=end) < end else body

    def _exclude(self, position: int, what: str, hint: str | None = None) -> None:
        """Leave a row out, with a note. A `hint` means that it might be data, so aggregates become undecided."""
        if position > self._header_row:
            self._excluded.add(position)
        if len(self._notes) < _MAX_NOTES:
            self._notes.append(f"line {self._lines[position]} is {what}; {hint or 'it is left out of the rows'}")
        if hint and not self._doubt:
            message = f"{self._file.path}:{self._lines[position]} is {what}"
            self._doubt = Undecided("ambiguous_value", message, hint, "evidence")

    def _find_header(self) -> int:
        """Return the header's position, or -1 for none. By default it is the first row of the usual width."""
        if (line := self._file.options.header_line) is not None:
            if line and line not in self._lines:
                raise self._file.refusal(f"no row starts on line {line}, which header_line names")
            return self._lines.index(line) if line else -1
        sample = list(
            islice(((p, filled) for p, row in enumerate(self._rows) if (filled := _filled_columns(row))), _SAMPLE_ROWS)
        )
        widths = Counter(filled[-1] + 1 for _, filled in sample)
        # Titles are one cell wide, and may outnumber the rows of a short table.
        usual = max(widths, key=lambda width: (width > 1, widths[width], width), default=0)
        if widths[usual] * 4 < widths[1] - 4:
            usual = 1
        wide = (
            i for i, (_, filled) in enumerate(sample) if filled[-1] + 1 >= usual and len(filled) * 2 > usual - filled[0]
        )
        index = next(wide, 0)
        top = sample[index][0] if sample else 0
        if index and any(map(is_figure, self._rows[top])) and sample[index - 1][0] == top - 1:
            above = self._rows[top - 1]
            if len(sample[index - 1][1]) > 1 or all(is_figure(c) for c in self._rows[top] if text_of(c)):
                return top - 1 if not any(map(is_figure, above)) else top
        return top

    def _flag_numeric_header(self) -> None:
        """Flag a header with figures in it, which may be a data row, unless they run 1, 2, 3 and so on."""
        figures = [name for name in self._header if is_figure(name)]
        is_sequence = len(figures) > 2 and figures == [str(n) for n in range(1, len(figures) + 1)]
        if figures and not is_sequence and self._file.options.header_line is None:
            hint = (
                f"set the reader option header_line to {self._lines[self._header_row]}, or to 0 if there is no header"
            )
            self._exclude(self._header_row, "taken as the header, but holds figures", hint)

    def _exclude_irregular_rows(self) -> None:
        header, width = list(self._rows[self._header_row]) if self._header_row >= 0 else self._header, len(self._header)
        for position in filter(self._header_row.__lt__, self._rows.irregular_rows(header)):
            row = self._rows[position]
            if not (filled := _filled_columns(row)):
                self._excluded.add(position)
            elif filled[-1] >= width:
                hint = "quote the cells that hold the separator, or set the reader option header_line"
                self._exclude(position, f"a row of {filled[-1] + 1} cells under a header of {width}", hint)
            elif list(row) == header:
                self._exclude(position, "the header again")

    def _exclude_units_row(self) -> None:
        """Leave out a row such as `,,(kg),[EUR]` directly below the header."""
        if len(self._rows) > self._header_row + 2:
            texts = [text for text in map(text_of, self._rows[self._header_row + 1]) if text not in BLANKS]
            if texts and all(re.fullmatch(_UNIT, text) for text in texts):
                self._exclude(self._header_row + 1, "a row of units")

    def _exclude_footnotes(self) -> None:
        """Leave out one-cell rows at the end of a wider table. Each is a footnote, or a truncated row."""
        closing = []
        for position in range(len(self._rows) - 1, self._header_row, -1):
            if len(self._header) < 2 or _filled_columns(self._rows[position]) not in ([], [0]):
                break
            closing.append(position)
        is_below_table = False
        for position in reversed(closing):
            first = text_of(self._rows[position][0]) if self._rows[position] else ""
            remark = bool(re.match(_REMARK, first))
            # "#42," and "Notes app," may as well be rows whose other cells are empty.
            unsure = len(self._rows[position]) > 1 and re.fullmatch(r"[#\w][^:]*", first)
            is_below_table = is_below_table or not first or (remark and not unsure)
            if first and is_below_table and not is_figure(first):
                self._exclude(position, "a remark below the table")
            elif first and (is_below_table or remark or len(self._rows[position]) == 1):
                self._exclude(position, "a single cell: a remark, or a row cut short", "complete or remove it")

    def _exclude_totals(self) -> None:
        choice, kept = self._file.options.subtotals, self._kept()
        if kept and choice != "keep" and self._is_unlabelled_total(kept):
            hint = None if choice == "skip" else _SUBTOTALS_HINT
            self._exclude(kept[-1], "without a label, and adds up the rows above it", hint)
        elif kept and choice != "keep" and len(self._header) > 1 and not any(_known_texts(self._rows[kept[-1]])):
            hint = None if choice == "skip" else _SUBTOTALS_HINT
            self._exclude(kept[-1], "without a label or a known value, and may be a total", hint)
        for position in self._rows.rows_containing(_TOTAL_WORDS):
            if position <= self._header_row or position in self._excluded:
                continue
            row = self._rows[position]
            labels = [t for t in _known_texts(row) if t not in BLANKS and not attempt(readings, t)]
            plain = any(re.fullmatch(_TOTAL, label) for label in labels)
            alone = len(labels) == 1 and text_of(row[_filled_columns(row)[0]]) == labels[0]
            if not (plain or (alone and re.fullmatch(_NAMED_TOTAL, labels[0]))):
                continue
            if position == kept[-1] and ((plain and alone) or (choice != "keep" and self._last_row_is_sum(kept))):
                self._exclude(position, "a closing total")
            elif choice == "skip":
                self._exclude(position, "a subtotal")
            elif choice is None:
                self._exclude(position, "labelled as a total", _SUBTOTALS_HINT)

    def _is_unlabelled_total(self, kept: Sequence[int]) -> bool:
        texts = list(map(text_of, self._rows[kept[-1]]))
        return not texts[0] and all(t in BLANKS or is_figure(t) for t in texts) and self._last_row_is_sum(kept)

    def _last_row_is_sum(self, kept: Sequence[int]) -> bool:
        """Return whether some figure in the last row is the sum of those above it."""
        for index in range(len(self._header)) if len(kept) > 2 else ():
            column = self._sheet.settle(_select(self._rows.column(index), kept))
            above = [position for position in range(len(kept) - 1) if column.at(position) is not None]
            added = attempt(total, Selection(column.take(above)))
            if attempt(equal, added, column.at(len(kept) - 1)) is True and added != 0:
                return True
        return False


class _KeptRows(Table):
    """A table over the data rows of a grid."""

    def __init__(self, header: list[str], sheet: Sheet, grid: Grid, kept: Sequence[int]) -> None:
        super().__init__(header, [], sheet.file, _select(sheet.lines, kept), settle=sheet.settle, sheet=sheet)
        self._grid, self._kept = grid, kept

    def column_at(self, index: int) -> Column:
        if index not in self._columns:
            self._columns[index] = self._settle(_select(self._grid.column(index), self._kept))
        return self._columns[index]

    def peek(self, row: int) -> Cells:
        cells = self._grid.peek(self._kept[row])
        return [*cells, *[""] * (len(self.header) - len(cells))]
