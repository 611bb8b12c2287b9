"""Work out how a column writes its numbers, its dates and its missing values, from its unambiguous cells."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice

from reason.kernel.language.columns import Column
from reason.kernel.language.comparison import attempt
from reason.kernel.language.dates import date_readings
from reason.kernel.language.numbers import read_clock, readings
from reason.kernel.language.values import BLANKS, MISSING_MARKERS, PLAIN, Style, Value, composed, styled
from reason_contracts.inputs import ReaderOptions

Cells = Sequence[Value]

_SAMPLE = 200
# A spreadsheet keeps the zeros of ="0042".
_WRAPPED = re.compile(r'="([^"]*)"')


class Formatted(str):
    """A spreadsheet's number, with the percent sign or the currency that it is shown with.

    Its decimal mark is always a point.
    """

    __slots__ = ()


class Conventions:
    """Those of one table. `default_mark` is the decimal mark of a column whose cells do not show one."""

    def __init__(
        self, options: ReaderOptions, default_mark: str | None, columns: Callable[[], Iterable[Cells]]
    ) -> None:
        self._options, self._default_mark, self._columns = options, default_mark, columns
        self.declared_missing = (
            None if options.missing is None else {each.strip() for each in options.missing.split(",")}
        )

    def column(self, raw_cells: Cells, whole: Iterable[Value] | None = None) -> Column:
        """Cells are trimmed, missing ones become None, and each carries the column's style.

        With the `whole` column in its order, it is enough to give each distinct cell once.
        """
        try:
            text = "\n".join(raw_cells)
        except TypeError:
            return self._mixed_column(raw_cells)
        if Formatted in map(type, raw_cells):
            return self._mixed_column(raw_cells)
        cells = _trimmed(raw_cells, text)
        style, missing = self.of(cells, text, raw_cells if whole is None else whole)
        may_be_blank = cells is not raw_cells or "-" in text or not all(cells)
        if style == PLAIN and not missing and not (may_be_blank and not BLANKS.isdisjoint(cells)):
            column = Column(cells, {str} if cells else set())
            if cells is raw_cells and cells:
                column.characters = len(text) - len(cells) + 1
            return column
        cell_type, empty = styled(style), BLANKS | missing
        return Column([None if cell in empty else cell_type(cell) for cell in cells])

    def _mixed_column(self, raw_cells: Cells) -> Column:
        """A spreadsheet's column, in which only some cells are text."""
        texts = [cell for cell in raw_cells if type(cell) is str]
        texts = list(_trimmed(texts, text := "\n".join(texts)))
        style, missing = self.of(texts, text, raw_cells)
        cell_type, empty = styled(style), BLANKS | missing
        settled = (None if cell in empty else cell_type(cell) for cell in texts)
        return Column([next(settled) if type(c) is str else str(c) if type(c) is Formatted else c for c in raw_cells])

    def of(self, texts: Sequence[str], joined: str, whole: Iterable[Value] | None = None) -> tuple[Style, set[str]]:
        """The style of a column's `texts`, and those of them that stand for a missing value."""
        style = self._style(texts, joined)
        if self.declared_missing is not None:
            return style, self.declared_missing.intersection(texts)
        found = set(MISSING_MARKERS.intersection(texts))
        if not found or holds_quantities(whole or texts):
            return style, found
        return style._replace(has_markers=not found <= self._in_use), found & self._in_use

    @cached_property
    def _in_use(self) -> set[str]:
        """The markers that stand in a column of numbers or dates."""
        found: set[str] = set()
        for cells in self._columns():
            markers = MISSING_MARKERS.intersection(cell.strip() for cell in cells if isinstance(cell, str))
            found |= markers if markers and holds_quantities(cells) else set()
        return found

    def _style(self, cells: Sequence[str], text: str) -> Style:
        mark: str | None = self._options.decimal or self._default_mark
        order: str | None = self._options.date_order
        if not any(sign in text and re.search(rf"\{sign}\d{{3}}(?!\d)", text) for sign in ".,．，"):
            mark = PLAIN.decimal
        elif not self._options.decimal:
            # Test one cell of each shape: the mark depends on the positions of the digits, not on their values.
            shapes = set("\0".join(set(cells)).translate(str.maketrans("23456789", "11111111")).split("\0"))
            marks = _unambiguous([attempt(readings, shape) for shape in shapes])
            mark = marks.pop() if len(marks) == 1 else None if marks else self._default_mark
        if not any(sign in text and re.search(rf"\{sign} ?\d\d?\{sign} ?\d\d", text) for sign in "-/."):
            order = None
        elif not order:
            orders = _unambiguous([date_readings(cell) for cell in set(cells) if not cell[:4].isdigit()])
            order = orders.pop() if len(orders) == 1 else None
        return Style(mark, order)


def _trimmed(cells: Sequence[str], text: str) -> Sequence[str]:
    """`cells` itself, if `text` shows that none needs a change."""
    if not text.isascii():
        cells = [composed(cell.strip()) for cell in cells]
    elif text.count("\n") >= len(cells) or any(space in text for space in " \t\r\v\f\x1c\x1d\x1e\x1f"):
        cells = list(map(str.strip, cells))
    if '="' in text:
        cells = [wrapped[1] if (wrapped := _WRAPPED.fullmatch(cell)) else cell for cell in cells]
    return cells


def is_quantity(cell: Value) -> bool:
    """Whether a cell is a number, a date or a time."""
    if not isinstance(cell, str):
        return not isinstance(cell, bool | dict | list | None)
    return bool(attempt(readings, cell) or date_readings(cell) or read_clock(cell))


def is_gap(cell: Value) -> bool:
    return cell is None or (isinstance(cell, str) and (cell.strip() in BLANKS or cell.strip() in MISSING_MARKERS))


def holds_quantities(cells: Iterable[Value]) -> bool:
    """Whether at least half of the cells that hold anything are numbers, dates or times."""
    sample = list(islice((cell for cell in cells if not is_gap(cell)), _SAMPLE))
    return 2 * sum(map(is_quantity, sample)) >= len(sample) > 0


def _unambiguous(readings_by_cell: list[Value]) -> set[str]:
    """Return each convention that is the only possible one for some cell."""
    return {next(iter(found)) for found in readings_by_cell if isinstance(found, dict) and len(found) == 1}
