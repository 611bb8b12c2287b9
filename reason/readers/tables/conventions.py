"""A column decides its own decimal mark, and its order of day and month, from its unambiguous cells."""

import re
from collections.abc import Sequence

from reason.kernel.language.comparison import attempt
from reason.kernel.language.dates import date_readings
from reason.kernel.language.numbers import readings
from reason.kernel.language.tables import Column
from reason.kernel.language.values import BLANKS, PLAIN, Style, Value, composed, styled
from reason_contracts.inputs import ReaderOptions


class Percent(str):
    """A spreadsheet's number, shown as a percentage. Its mark is a point, however its column writes text."""

    __slots__ = ()


def settle(options: ReaderOptions, usual_mark: str | None, saved: Sequence[Value]) -> Column:
    """Saved cells as a column: trimmed, empty ones as None, and each knowing how its column writes."""
    try:
        text = "\n".join(saved)
    except TypeError:
        return _settle_mixed(options, usual_mark, saved)
    if "%" in text and Percent in map(type, saved):
        return _settle_mixed(options, usual_mark, saved)
    cells: Sequence[Value] = saved
    if not text.isascii():
        cells = [composed(cell.strip()) for cell in saved]
    elif text.count("\n") >= len(saved) or any(space in text for space in " \t\r\v\f\x1c\x1d\x1e\x1f"):
        cells = list(map(str.strip, saved))
    style = _style(options, usual_mark, cells, text)
    may_be_blank = cells is not saved or "-" in text or not all(cells)
    if style == PLAIN and not (may_be_blank and not BLANKS.isdisjoint(cells)):
        column = Column(cells, {str} if cells else set())
        column.characters = len(text)
        return column
    cell_type = styled(style)
    return Column([None if cell in BLANKS else cell_type(cell) for cell in cells])


def _settle_mixed(options: ReaderOptions, usual_mark: str | None, saved: Sequence[Value]) -> Column:
    """A spreadsheet's column, in which only some cells are text."""
    typed = [cell for cell in saved if isinstance(cell, str) and type(cell) is not Percent]
    texts = iter(settle(options, usual_mark, typed).values)
    return Column([str(c) if type(c) is Percent else next(texts) if isinstance(c, str) else c for c in saved])


def _style(options: ReaderOptions, usual_mark: str | None, cells: Sequence[str], text: str) -> Style:
    mark: str | None = options.decimal or usual_mark
    order: str | None = options.date_order
    if not any(sign in text and re.search(rf"\{sign}\d{{3}}(?!\d)", text) for sign in ".,．，"):
        mark = PLAIN.decimal
    elif not options.decimal:
        # One cell of each shape is enough: the mark shows in where the digits stand, not in what they are.
        shapes = set("\0".join(set(cells)).translate(str.maketrans("23456789", "11111111")).split("\0"))
        marks = _sole_readings([attempt(readings, shape) for shape in shapes])
        mark = marks.pop() if len(marks) == 1 else None if marks else usual_mark
    if not any(sign in text and re.search(rf"\{sign}\d\d?\{sign}\d\d", text) for sign in "-/."):
        order = None
    elif not order:
        orders = _sole_readings([date_readings(cell) for cell in set(cells) if not cell[:4].isdigit()])
        order = orders.pop() if len(orders) == 1 else None
    return Style(mark, order)


def _sole_readings(readings_by_cell: list[Value]) -> set[str]:
    """The conventions that some cell can only be read by."""
    return {next(iter(found)) for found in readings_by_cell if isinstance(found, dict) and len(found) == 1}
