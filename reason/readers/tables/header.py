"""Find the row of a grid that holds the column names."""

import re
from collections import Counter
from itertools import chain, islice, pairwise

from reason.kernel.language.numbers import is_figure
from reason.kernel.language.values import MISSING_MARKERS, cell_text
from reason.readers.tables.conventions import Cells, holds_quantities, is_gap, is_quantity
from reason.readers.tables.grid import Grid

SAMPLE_ROWS = 200
_YEAR = re.compile(r"(?:19|20)\d\d")


def filled_columns(row: Cells) -> list[int]:
    return [position for position, cell in enumerate(row) if cell_text(cell)]


def is_comment(row: Cells) -> bool:
    return bool(row) and isinstance(row[0], str) and (row[0].startswith(("# ", "##", "// ", "```")) or row[0] == "#")


def find_header(rows: Grid) -> int:
    """The first row of the usual width."""
    filled_rows = ((position, filled) for position, row in enumerate(rows) if (filled := filled_columns(row)))
    sample = list(islice(filled_rows, SAMPLE_ROWS))
    widths = Counter(filled[-1] + 1 for position, filled in sample if len(filled) > 1 or not is_comment(rows[position]))
    # Titles are one cell wide, and may outnumber the rows of a short table.
    usual = max(widths, key=lambda width: (width > 1, widths[width], width), default=0)
    if widths[usual] * 4 < widths[1] - 4 or widths[usual] == 1 < widths[1]:
        usual = 1
    wide = [
        i for i, (_, filled) in enumerate(sample) if filled[-1] + 1 >= usual and len(filled) * 2 > usual - filled[0]
    ]
    # A comment may have as many commas as the header, but a header such as "# id,name" has data right below it.
    remarks = {i for i in wide if is_comment(rows[sample[i][0]]) and _has_header_below(rows, sample[i][0], usual)}
    index = next((i for i in wide if i not in remarks), 0)
    top = sample[index][0] if sample else 0
    if index and any(map(is_figure, rows[top])) and sample[index - 1][0] == top - 1:
        is_all_figures = all(is_figure(cell) for cell in rows[top] if cell_text(cell))
        if (len(sample[index - 1][1]) > 1 or is_all_figures) and not any(map(is_figure, rows[top - 1])):
            return top - 1
    return top


def _has_header_below(rows: Grid, position: int, width: int) -> bool:
    below = rows[position + 1] if position + 1 < len(rows) else ()
    return width == 1 or not filled_columns(below) or is_comment(below) or heads_quantities(rows, position + 1)


def quantity_columns(rows: Grid, start: int) -> list[int]:
    """The columns that hold numbers or dates in the rows from `start`."""
    sample = rows[start : start + SAMPLE_ROWS]
    width = max(map(len, sample), default=0)
    return [at for at in range(width) if holds_quantities([row[at] for row in sample if at < len(row)])]


def names_over(row: Cells, columns: list[int]) -> set[str]:
    """The words that a row has in these columns, unless it has a figure in one."""
    cells = [row[at] for at in columns if at < len(row) and not is_gap(row[at])]
    return set() if any(map(is_figure, cells)) else {cell_text(cell) for cell in cells if not is_quantity(cell)}


def heads_quantities(rows: Grid, position: int) -> bool:
    """Whether the row has words where those below it have numbers or dates, as no row of data would."""
    return bool(names_over(rows[position], quantity_columns(rows, position + 1)))


def possible_start(rows: Grid, header: int) -> int | None:
    """A row above the header at which a narrower table could begin, with data that would be lost among the titles."""
    wide = [
        position
        for position, row in enumerate(rows[:header])
        if len(filled := filled_columns(row)) > 1
        and not is_comment(row)
        and not cell_text(row[filled[0]]).endswith(":")
    ]
    if starts := [first for first, second in pairwise(wide) if second == first + 1]:
        return starts[0]
    return header - 1 if header - 1 in wide and not heads_quantities(rows, header) else None


def is_second_header(rows: Grid, position: int) -> bool:
    """Whether the row has words over every column of numbers or dates, and there are several."""
    row = rows[position]
    if any(map(is_figure, row)):
        return False
    columns = quantity_columns(rows, position + 1)

    def has_words(row: Cells) -> bool:
        return all(
            names_over(row, [at]) and cell_text(row[at]).replace(" ", "") not in MISSING_MARKERS for at in columns
        )

    return len(columns) > 1 and has_words(row) and not any(map(has_words, rows[position + 1 : position + SAMPLE_ROWS]))


def is_unlike_those_above(rows: Grid, header: int, position: int) -> bool:
    """Whether a row looks more like a header than like the data: it has years where no row has, or names in the
    header's lower case."""
    above = range(header + 1, min(position, header + SAMPLE_ROWS))
    below = range(position + 1, min(position + SAMPLE_ROWS, len(rows)))
    # Read only as far as is needed: in a double-spaced table, this is asked of every row.
    around = (list(map(cell_text, row)) for at in chain(above, below) if (row := rows[at]))
    texts = [cell_text(cell) for cell in rows[position]]
    if figures := list(filter(is_quantity, texts)):
        others = (text for row in around for text in row if is_quantity(text))
        return all(map(_YEAR.fullmatch, figures)) and all(len(text) < 4 for text in others)
    is_lower = all(map(str.islower, (*texts, *map(cell_text, rows[max(header, 0)]))))
    return is_lower and not any(all(map(str.islower, row)) for row in around)
