"""Expand HTML cells that span rows or columns into a plain grid."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reason.kernel.language.numbers import is_figure
from reason.readers.documents.extracts import RawTable
from reason.readers.file import File

MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000


class Cell(NamedTuple):
    text: str
    colspan: str | None
    rowspan: str | None


class Row(NamedTuple):
    """A table row. `group` identifies its thead, tbody or tfoot, at whose end a row span stops."""

    line: int
    group: int
    cells: list[Cell]


def _span(written: str | None) -> int:
    digits = re.match(r"\s*\+?0*([0-9]{1,9})", written or "")
    return int(digits[1]) if digits else 1


def expand_spans(file: File, rows: Sequence[Row], caption: str, cells_left: int) -> RawTable:
    """Build the grid. A label repeats in each row that it spans; a figure does not, so it is summed only once."""
    grid: list[list[str]] = []
    above: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows):
        same_group = number and row.group == rows[number - 1].group
        above = {column: span for column, span in above.items() if same_group and span[1] > number}
        placed, column = {column: text for column, (text, _) in above.items()}, 0
        for cell in row.cells:
            while column in placed:
                column += 1
            width, height = _span(cell.colspan) or 1, _span(cell.rowspan) or len(rows)
            if column + width > MAX_COLUMNS:
                raise file.refusal(f"a table has over {MAX_COLUMNS:,} columns", row.line, code="too_large")
            for text in (cell.text, *[""] * (width - 1)):
                placed[column] = text
                if height > 1:
                    above[column] = ("" if is_figure(text) else text, number + height)
                column += 1
        grid.append([placed.get(column, "") for column in range(max(placed, default=-1) + 1)])
        if (cells_left := cells_left - len(grid[-1])) < 0:
            raise file.refusal(f"its tables have over {MAX_CELLS:,} cells", row.line, code="too_large")
    return RawTable(grid, [row.line for row in rows], caption)
