"""What the readers of Excel's and LibreOffice's workbooks share."""

from bisect import bisect
from collections.abc import Mapping, Sequence

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Sheets, Value
from reason.readers.file import File, Reading
from reason.readers.tables.grid import Grid
from reason.readers.tables.layout import to_table
from reason_contracts.names import loose_name

MAX_CELLS = 20_000_000

# The cells of each line that has any.
Rows = dict[int, list[Value]]
# Its left column, top line, right column and bottom line, counting from 1.
Merge = Sequence[Value]


class CellLimit:
    def __init__(self, file: File) -> None:
        self._file, self._left = file, MAX_CELLS

    def count(self, cells: int) -> None:
        self._left -= cells
        if self._left < 0:
            raise self._file.refusal(f"its sheets span more than {MAX_CELLS:,} cells", code="too_large")


def as_reading(file: File, sheets: dict[str, Table], tables: Mapping[str, Table], notes: Sequence[str]) -> Reading:
    """One table, or a record of the sheets and the named `tables`."""
    sheet_names = set(map(loose_name, sheets))
    named = sheets | {name: table for name, table in tables.items() if loose_name(name) not in sheet_names}
    if len(sheets) > 1:
        return Reading(Sheets(named), tuple(notes))
    table = next(iter(sheets.values())) if sheets else to_table(file, Grid([]), []).value
    table.parts = named
    return Reading(table, tuple(notes))


def fill_merged_labels(rows: Rows, merges: Sequence[Merge], limit: CellLimit) -> None:
    """Repeat a label in each row that it is merged over. A figure is not repeated, so it is summed only once."""
    lines = list(rows)
    for left, top, _, bottom in merges:
        label = rows[top][left - 1] if len(rows.get(top, ())) >= left else ""
        for line in lines[bisect(lines, top) : bisect(lines, bottom)] if type(label) is str and label else ():
            limit.count(left)
            rows[line] += [""] * (left - len(rows[line]))
            rows[line][left - 1] = label


def question_merged_header(file: File, table: Table, rows: Rows, merges: Sequence[Merge]) -> None:
    if table.lines and any(top in rows and top < table.lines[0] <= bottom for _, top, _, bottom in merges):
        message = f"the header of {table.sheet_of(0)} in {file.path} is merged with the row below it"
        hint = "set the reader option header_line to its last line, or use cell()"
        table.doubt, table.unsure = Undecided("ambiguous_value", message, hint, "evidence"), None


def grid_of(rows: Rows) -> tuple[Grid, list[int]]:
    """Return the rows without their empty left margin, and their lines. A gap of any height becomes one empty row."""
    margin = min((next(i for i, cell in enumerate(row) if cell != "") for row in rows.values()), default=0)
    lines = [n for line in rows for n in ((line,) if line == 1 or line - 1 in rows else (line - 1, line))]
    # A row is padded to the usual width, since one that is short would look cut off.
    width = sorted(map(len, rows.values()))[len(rows) // 2] if rows else 0
    padded = (rows.get(line, []) for line in lines)
    return Grid((row + [""] * (width - len(row)))[margin:] if row else row for row in padded), lines


def undecided_cell(sheet: str, place: str, what: str, hint: str) -> Undecided:
    unknown = Undecided("missing_evidence", f"{sheet}!{place} is {what}", hint, "evidence")
    unknown.args = (what,)  # How the cell shows in its row.
    return unknown
