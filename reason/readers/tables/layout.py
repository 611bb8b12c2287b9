"""Find the table in a grid of cells.

Each row is data, or surely no data, or unsure. An unsure row leaves undecided whatever it would change.
"""

import re
from array import array
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from reason.kernel.language.columns import Column
from reason.kernel.language.numbers import is_figure
from reason.kernel.language.tables import Sheet, Table, Unsure
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import BLANKS, cell_text
from reason.readers.file import File, Reading
from reason.readers.tables import header as headers
from reason.readers.tables import totals
from reason.readers.tables.conventions import Cells, Conventions, is_quantity
from reason.readers.tables.grid import Grid
from reason.readers.tables.header import SAMPLE_ROWS, filled_columns, is_comment

_REMARK = r"(?i)[#*†©]|(?:sources?|notes?|stand|generated|exported|printed)\b|\(\d+ rows?"
_UNIT = r"\(\D+\)|\[\D+\]|[%$€£]"
_RULER = r"[-=_+|:\s]*[-=_]{3}[-=_+|:\s]*"
# How a comment or a ruled line begins.
_MARKS = ("# ", "##", "//", "```", "---", "===", "___")
_MAX_NOTES = 20
_MOST_CLOSING_ROWS = 6
# In a longer table, a second header is only looked for below an empty row.
_MOST_ROWS_SEARCHED = 2_000


class Declared(NamedTuple):
    """What a workbook says of a sheet: its `name`, the lines whose formulas sum up others, and where a table is."""

    name: str | None = None
    totals: Collection[int] = ()
    header_line: int | None = None
    last_line: int | None = None


UNDECLARED = Declared()


def to_table(
    file: File, rows: Grid, lines: Sequence[int], *, default_mark: str | None = ".", declared: Declared = UNDECLARED
) -> Reading:
    """`default_mark` is the decimal mark of a column whose cells do not show one."""
    return _Layout(file, rows, lines, default_mark, declared).reading()


def _select(values: Sequence[int], positions: Sequence[int]) -> Sequence[int]:
    if isinstance(positions, range):
        return values[positions.start : positions.stop]
    return array("q", map(values.__getitem__, positions))


def _without(positions: Sequence[int], left_out: Collection[int]) -> Sequence[int]:
    """A range stays one if only its ends are left out. Else an array takes less memory than a list."""
    start, end = 0, len(positions)
    while start < end and positions[start] in left_out:
        start += 1
    while start < end and positions[end - 1] in left_out:
        end -= 1
    inner = positions[start:end]
    if not (inner and any(inner[0] < each < inner[-1] for each in left_out)):
        return inner
    return array("q", filterfalse(left_out.__contains__, inner))


class _Layout:
    def __init__(self, file: File, rows: Grid, lines: Sequence[int], mark: str | None, declared: Declared) -> None:
        self._file, self._options, self._rows, self._lines, self._declared = file, file.options, rows, lines, declared
        self._conventions = Conventions(file.options, mark, self._raw_columns)
        self._notes: list[tuple[int, str]] = []
        self._doubt: Undecided | None = None
        self._left_out: set[int] = set()
        self._unsure: dict[int, Undecided] = {}
        self._header_line = declared.header_line if file.options.header_line is None else file.options.header_line
        self._last_line = file.options.last_line or declared.last_line
        self._top = self._find_header()
        self._end = len(rows) if self._last_line is None else max(bisect(lines, self._last_line), self._top + 1)
        if self._top < 0:
            self._header = [f"column_{n}" for n in range(1, max(map(len, rows[:SAMPLE_ROWS]), default=0) + 1)]
        else:
            self._header = [" ".join(cell_text(cell).split()) for cell in (rows[self._top] if rows else ())]

    def _raw_columns(self) -> Iterator[Cells]:
        return (self._rows.column(index)[self._top + 1 : self._end] for index in range(len(self._header)))

    def reading(self) -> Reading:
        titles = [" ".join(filter(None, map(cell_text, row))) for row in self._rows[: max(self._top, 0)]]
        if self._header:
            self._question_header(titles)
            self._find_end()
            self._sort_odd_rows()
            self._sort_totals()
        sheet = Sheet(self._file.path, self._rows, self._lines, self._conventions.column, self._declared.name)
        kept, unsure = self._kept(), sorted(self._unsure)
        table = _KeptRows(self._header, sheet, self._rows, self._conventions, kept)
        table.doubt, table.titles = self._doubt or (self._unsure[unsure[0]] if unsure else None), titles
        if unsure and not self._doubt:
            rows = _KeptRows(self._header, sheet, self._rows, self._conventions, unsure, beside=kept)
            table.unsure = Unsure(rows, [self._unsure[position] for position in unsure], bisect(kept, unsure[0]))
        if not kept and not table.doubt:
            table.doubt = Undecided("empty_selection", f"{self._file.path} has no rows", "supply the data", "evidence")
        notes = [note for _, note in sorted(self._notes)]
        more = [f"and {len(notes) - _MAX_NOTES:,} more such lines"] if len(notes) > _MAX_NOTES else []
        return Reading(table, (*notes[:_MAX_NOTES], *more))

    def _kept(self) -> Sequence[int]:
        return _without(range(self._top + 1, self._end), self._left_out)

    def _set_aside(self, position: int, what: str) -> None:
        self._left_out.update([position] if position > self._top else ())
        self._notes.append((position, f"line {self._lines[position]} is {what}; it is left out of the rows"))

    def _undecided(self, position: int, what: str, hint: str) -> Undecided:
        self._notes.append((position, f"line {self._lines[position]} is {what}; {hint}"))
        place = ":".join(filter(None, (self._file.path, self._declared.name, str(self._lines[position]))))
        return Undecided("ambiguous_value", f"{place} is {what}", hint, "evidence")

    def _question_table(self, position: int, what: str, hint: str) -> None:
        """The columns themselves are in doubt, and so is every aggregate."""
        doubt = self._undecided(position, what, hint)
        self._doubt = self._doubt or doubt

    def _question_row(self, position: int, what: str, option: str) -> None:
        """The row is unsure, until the option says whether to skip it or keep it."""
        if (choice := getattr(self._options, option)) == "skip":
            self._set_aside(position, what)
        elif choice is None:
            self._left_out.add(position)
            self._unsure[position] = self._undecided(
                position, what, f'set the reader option {option} to "skip" or "keep"'
            )

    def _find_header(self) -> int:
        """Return the header's position, or -1 for none."""
        if (line := self._header_line) is None:
            return headers.find_header(self._rows)
        if line and line not in self._lines:
            raise self._file.refusal(f"no row starts on line {line}, which header_line names")
        return self._lines.index(line) if line else -1

    def _question_header(self, titles: Sequence[str]) -> None:
        start = headers.possible_start(self._rows, self._top) if self._header_line is None else None
        for position, title in enumerate(titles[:start]):
            if title:
                self._set_aside(position, "a title")
        if self._header_line is not None:
            return
        line, figures = self._lines[self._top], list(filter(is_figure, self._header))
        if start is not None:
            hint = f"set the reader option header_line to {self._lines[start]} or to {line}"
            self._question_table(start, "above the widest rows, and may begin a table", hint)
        # Names that run 1, 2, 3 are no data.
        if figures and not (len(figures) > 2 and figures == [str(n) for n in range(1, len(figures) + 1)]):
            hint = f"set the reader option header_line to {line}, or to 0 if there is no header"
            self._question_table(self._top, "taken as the header, but holds figures", hint)

    @cached_property
    def _odd(self) -> list[int]:
        names = self._rows[self._top] if self._top >= 0 else self._header
        marks = (*_MARKS, "#") if 0 in self._quantities else _MARKS
        return [position for position in self._rows.odd_rows(names, marks) if self._top < position < self._end]

    @cached_property
    def _quantities(self) -> list[int]:
        return headers.quantity_columns(self._rows, self._top + 1)

    def _is_empty(self, position: int) -> bool:
        return not filled_columns(self._rows[position])

    def _repeats_header(self, position: int) -> bool:
        return self._top >= 0 and list(self._rows[position]) == list(self._rows[self._top])

    def _find_end(self) -> None:
        if self._last_line is not None:
            self._set_aside_the_rest()
            return
        is_short = self._end <= _MOST_ROWS_SEARCHED
        below_gaps = (position + 1 for position in self._odd if self._is_empty(position))
        for position in range(self._top + 2, self._end - 1) if is_short else below_gaps:
            if position < self._end - 1 and self._begins_a_table(position):
                above = range(position - 1, self._top - 1, -1)
                last = next((p for p in above if len(filled_columns(self._rows[p])) > 1), self._top)
                lines = f"last_line to {self._lines[last]}, or header_line to {self._lines[position]}"
                self._question_table(position, "the header of a second table", f"set the reader option {lines}")
                self._end = position
                return

    def _begins_a_table(self, position: int) -> bool:
        row = self._rows[position]
        if len(filled_columns(row)) < 2 or is_comment(row) or self._options.odd_rows:
            return False
        is_apart = self._is_empty(position - 1)
        if self._repeats_header(position):
            is_titled = len(filled_columns(self._rows[position - 1])) == 1 and self._is_empty(position - 2)
            return (is_apart or is_titled) and self._top + 1 < position - 1
        if is_apart and headers.is_unlike_those_above(self._rows, self._top, position):
            return True
        names = headers.names_over(row, self._quantities)
        if is_apart and not names and not any(map(is_quantity, row)):
            return len(row) != len(self._header) or headers.heads_quantities(self._rows, position)
        names = names if is_apart else {name for name in names if not re.search(r"\d", name)}
        return len(names) > (0 if is_apart else 1) and not any(map(is_figure, row)) and not self._is_units(position)

    def _set_aside_the_rest(self) -> None:
        rest = [position for position in range(self._end, len(self._rows)) if not self._is_empty(position)]
        # A workbook's table does not always grow with the rows that a program adds below it.
        is_like_data = rest[:1] == [self._end] and 2 * len(filled_columns(self._rows[self._end])) > len(self._header)
        if is_like_data and not self._options.last_line and self._lines[self._end] not in self._declared.totals:
            hint = f"extend the table, or set the reader option last_line to {self._last_line}"
            self._question_table(self._end, "right below the table, and may belong to it", hint)
        elif rest:
            self._set_aside(rest[0], "below the table" + (f", like {len(rest) - 1:,} more" if len(rest) > 1 else ""))

    def _is_units(self, position: int) -> bool:
        """As `,,(kg),[EUR]` is."""
        texts = [text for text in map(cell_text, self._rows[position]) if text not in BLANKS]
        return bool(texts) and all(re.fullmatch(_UNIT, text) for text in texts)

    def _is_ruler(self, position: int) -> bool:
        texts = list(filter(None, map(cell_text, self._rows[position])))
        return bool(texts) and all(re.fullmatch(_RULER, text) for text in texts)

    def _sort_odd_rows(self) -> None:
        width = len(self._header)
        if self._end > self._top + 2 and self._is_units(self._top + 1):
            self._set_aside(self._top + 1, "a row of units")
        elif self._end > self._top + 2 and self._is_ruler(self._top + 1):
            self._set_aside(self._top + 1, "a ruled line")
        elif self._end > self._top + 2 and headers.is_second_header(self._rows, self._top + 1):
            self._question_row(self._top + 1, "words above numbers, and may be part of the header", "odd_rows")
        closing = self._end
        while closing - 1 > self._top and filled_columns(self._rows[closing - 1]) in ([], [0]):
            closing -= 1
        for position in (each for each in self._odd if each < self._end and each not in self._left_out):
            row = self._rows[position]
            if width == len(row) == 1 and row[0] == "" and self._declared.name is None and position < self._end - 1:
                self._question_row(position, "empty, and may be a missing value", "odd_rows")
            elif not (filled := filled_columns(row)):
                self._left_out.add(position)
            elif self._is_ruler(position):
                self._set_aside(position, "a ruled line")
            elif is_comment(row) and width > 1 and filled == [0]:
                self._set_aside(position, "a comment")
            elif (is_comment(row) and cell_text(row[0]).lstrip("#/ ")[:1].isalpha()) or self._is_commented_out(row):
                self._question_row(position, "a comment, or a row that begins like one", "odd_rows")
            elif filled[-1] >= width:
                self._left_out.add(position)
                hint = "name every column in the header"
                if self._declared.name is None:
                    hint += ", quote the cells that hold the separator, or set the reader option separator"
                self._question_table(position, f"a row of {filled[-1] + 1} cells under a header of {width}", hint)
            elif self._repeats_header(position):
                self._set_aside(position, "the header again")
            elif width > 1 and self._declared.last_line is None:
                self._sort_sparse_row(position, filled, closing)

    def _is_commented_out(self, row: Cells) -> bool:
        """As `#2,25` is, among rows that begin with a bare number or date."""
        first = cell_text(row[0])
        return first.startswith("#") and is_quantity(first[1:]) and 0 in self._quantities

    def _sort_sparse_row(self, position: int, filled: list[int], closing: int) -> None:
        """From the position `closing` on, no row has more than its first cell."""
        row, width = self._rows[position], len(self._header)
        text, is_short = cell_text(row[filled[0]]), len(row) < width
        if position >= closing and not is_figure(text):
            # "#42," and "Notes app," may as well be rows whose other cells are empty.
            is_remark = re.match(_REMARK, text) and (len(row) == 1 or not re.fullmatch(r"[#\w][^:]*", text))
            if is_remark or any(map(self._is_empty, range(max(closing, position - _MOST_CLOSING_ROWS), position))):
                self._set_aside(position, "a remark below the table")
                return
        if len(filled) > 1:
            is_odd = is_short and filled[0] > 0
        elif is_quantity(row[filled[0]]):
            is_odd = is_short
        else:
            is_out_of_place = filled[0] in self._quantities or self._is_empty(position - 1) or text.endswith(":")
            is_odd = (
                is_short
                or width > 3
                or (width == 3 and filled[0] > 0)
                or is_out_of_place
                or bool(re.match(_REMARK, text))
            )
        if is_odd and not totals.is_labelled_total(row):
            self._question_row(position, "nearly empty: a remark, or a row cut short", "odd_rows")

    def _sort_totals(self) -> None:
        if self._options.subtotals == "keep":
            return
        declared = self._declared.totals
        for position in (p for p in self._kept() if self._lines[p] in declared) if declared else ():
            row = self._rows[position]
            if self._declared.last_line is not None or totals.is_summary(row, self._rows[self._top + 1]):
                self._set_aside(position, "a summary of other rows, by its formula or as a totals row")
            else:
                self._question_row(position, "computed from other rows, and may be their summary", "subtotals")
        if self._declared.last_line is not None and self._declared.totals:
            return
        body = self._kept()
        labelled = [
            p for p in self._rows.rows_labelled(totals.TOTAL_WORDS, totals.is_label) if self._top < p < self._end
        ]
        labelled = [p for p in labelled if p not in self._left_out and totals.is_labelled_total(self._rows[p])]
        # What every row says is a name, such as a code for "all ages".
        labelled = labelled if len(labelled) < len(body) else []
        closing = self._closing_rows(body, set(labelled))
        suspects = {*labelled, *closing}
        data = _without(body, suspects)
        for position in sorted(suspects):
            self._sort_summary(position, data, is_closing=position in closing)
        if len(data) <= _MOST_ROWS_SEARCHED and self._quantities:
            self._question_group_totals(data)
        if data and totals.is_opening_balance(self._rows[data[0]]):
            self._question_row(data[0], "an opening balance", "subtotals")
        if not suspects and not self._unsure and len(data) > 2 and len(self._header) > 1:
            for position, others in ((data[-1], data[:-1]), (data[0], data[1:])):
                if totals.Arithmetic(self._rows, self._conventions, position, others).adds_up_beyond_chance():
                    self._question_row(position, "the sum of the other rows, and may be their total", "subtotals")

    def _question_group_totals(self, data: Sequence[int]) -> None:
        """In any language, a subtotal lacks a name that the rows above it have, and is their sum."""
        named = [at for at in range(len(self._header)) if at not in self._quantities]
        group: list[int] = []
        before = 0
        for position in data if len(named) > 1 else ():
            row = self._rows[position]
            names = sum(at < len(row) and row[at] not in ("", None) for at in named)
            if names < before and totals.Arithmetic(self._rows, self._conventions, position, group[-200:]).adds_up():
                self._question_row(position, "the sum of the rows above it, and may be their subtotal", "subtotals")
                group = []
            else:
                group.append(position)
            before = names

    def _closing_rows(self, body: Sequence[int], labelled: set[int]) -> list[int]:
        closing: list[int] = []
        first = self._rows[body[0]] if body else ()
        for position in reversed(body[1:][-_MOST_CLOSING_ROWS:]):
            row = self._rows[position]
            is_unlabelled = not closing and totals.is_unlabelled(row, first) and self._has_first_cells(body)
            if not (position in labelled or totals.is_labelled_summary(row, first) or is_unlabelled):
                break
            closing.append(position)
        return closing

    def _has_first_cells(self, body: Sequence[int]) -> bool:
        """Whether each row but the last has its first cell, so that one without it stands out."""
        return all(cell_text(next(iter(self._rows[position]), "")) for position in body[-SAMPLE_ROWS:-1])

    def _sort_summary(self, position: int, data: Sequence[int], *, is_closing: bool) -> None:
        row = self._rows[position]
        if not is_closing:
            self._question_row(position, "labelled as a total", "subtotals")
        elif not (
            totals.is_labelled_total(row) or totals.is_labelled_summary(row, self._rows[data[0]] if data else ())
        ):
            self._question_row(position, "without a label, and may be a total", "subtotals")
        elif totals.Arithmetic(self._rows, self._conventions, position, data).bears_out_its_label():
            self._set_aside(position, "a closing total or average")
        else:
            self._question_row(
                position, "labelled as a total or summary, but the rows do not add up to it", "subtotals"
            )


class _KeptRows(Table):
    """A table over some rows of a grid. Those `beside` them show the conventions of their columns."""

    def __init__(
        self,
        header: list[str],
        sheet: Sheet,
        grid: Grid,
        conventions: Conventions,
        kept: Sequence[int],
        beside: Sequence[int] = (),
    ) -> None:
        super().__init__(header, [], sheet.file, _select(sheet.lines, kept), settle=sheet.settle, sheet=sheet)
        self._grid, self._kept, self._beside, self._conventions = grid, kept, beside, conventions

    def column_at(self, index: int) -> Column:
        if index not in self._columns:
            column = self._grid.settled(index, self._conventions, self._kept, *filter(None, [self._beside]))
            self._columns[index] = Column(column.picked(range(len(self)))) if self._beside else column
        return self._columns[index]

    def peek(self, row: int) -> Cells:
        cells = self._grid.peek(self._kept[row])
        return [*cells, *[""] * (len(self.header) - len(cells))]
