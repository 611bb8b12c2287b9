"""Detect a column's decimal mark, and its order of day and month, from its unambiguous cells."""

import re
from collections.abc import Sequence

from reason.kernel.language.comparison import attempt
from reason.kernel.language.dates import date_readings
from reason.kernel.language.numbers import readings
from reason.kernel.language.tables import Column
from reason.kernel.language.values import BLANKS, PLAIN, Style, Value, composed, styled
from reason_contracts.inputs import ReaderOptions


class Percent(str):
    """A spreadsheet number formatted as a percentage. Its decimal mark is always a point."""

    __slots__ = ()


def parse_column(options: ReaderOptions, default_mark: str | None, raw_cells: Sequence[Value]) -> Column:
    """Build a column: cells are trimmed, blank ones become None, and each carries the column's detected style."""
    try:
        text = "\n".join(raw_cells)
    except TypeError:
        return _parse_mixed_column(options, default_mark, raw_cells)
    if "%" in text and Percent in map(type, raw_cells):
        return _parse_mixed_column(options, default_mark, raw_cells)
    cells: Sequence[Value] = raw_cells
    if not text.isascii():
        cells = [composed(cell.strip()) for cell in raw_cells]
    elif text.count("\n") >= len(raw_cells) or any(space in text for space in " \t\r\v\f\x1c\x1d\x1e\x1f"):
        cells = list(map(str.strip, raw_cells))
    style = _detect_style(options, default_mark, cells, text)
    may_be_blank = cells is not raw_cells or "-" in text or not all(cells)
    if style == PLAIN and not (may_be_blank and not BLANKS.isdisjoint(cells)):
        column = Column(cells, {str} if cells else set())
        column.characters = len(text)
        return column
    cell_type = styled(style)
    return Column([None if cell in BLANKS else cell_type(cell) for cell in cells])


def _parse_mixed_column(options: ReaderOptions, default_mark: str | None, raw_cells: Sequence[Value]) -> Column:
    """Build a spreadsheet's column, in which only some cells are text."""
    typed = [cell for cell in raw_cells if isinstance(cell, str) and type(cell) is not Percent]
    texts = iter(parse_column(options, default_mark, typed).values)
    return Column([str(c) if type(c) is Percent else next(texts) if isinstance(c, str) else c for c in raw_cells])


def _detect_style(options: ReaderOptions, default_mark: str | None, cells: Sequence[str], text: str) -> Style:
    mark: str | None = options.decimal or default_mark
    order: str | None = options.date_order
    if not any(sign in text and re.search(rf"\{sign}\d{{3}}(?!\d)", text) for sign in ".,．，"):
        mark = PLAIN.decimal
    elif not options.decimal:
        # Test one cell of each shape: the mark depends on the positions of the digits, not on their values.
        shapes = set("\0".join(set(cells)).translate(str.maketrans("23456789", "11111111")).split("\0"))
        marks = _unambiguous_conventions([attempt(readings, shape) for shape in shapes])
        mark = marks.pop() if len(marks) == 1 else None if marks else default_mark
    if not any(sign in text and re.search(rf"\{sign}\d\d?\{sign}\d\d", text) for sign in "-/."):
        order = None
    elif not order:
        orders = _unambiguous_conventions([date_readings(cell) for cell in set(cells) if not cell[:4].isdigit()])
        order = orders.pop() if len(orders) == 1 else None
    return Style(mark, order)


def _unambiguous_conventions(readings_by_cell: list[Value]) -> set[str]:
    """Return each convention that is the only possible one for some cell."""
    return {next(iter(found)) for found in readings_by_cell if isinstance(found, dict) and len(found) == 1}
