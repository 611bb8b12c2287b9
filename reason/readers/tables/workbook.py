"""Read an Excel workbook as one table, or as a record of tables by sheet.

openpyxl reads the list of sheets and the formats. The cells are parsed here, since openpyxl gives a formula or its
result but not both, and is several times slower.
"""

import io
import re
import warnings
import zipfile
from bisect import bisect
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers import expat

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.xml.constants import SHARED_STRINGS

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value
from reason.readers.archives import ZIP_ERRORS, open_zip
from reason.readers.file import File, Reading
from reason.readers.tables.grid import Grid
from reason.readers.tables.layout import to_table
from reason.readers.tables.workbook_cells import NAMESPACE, CellReader, string_text

_ROW, _CELL, _MERGE, _STRING = (NAMESPACE + tag for tag in ("row", "c", "mergeCell", "si"))
_MAX_CELLS = 20_000_000
# Dates in East Asian and Thai calendars, whose formats are not saved in the file.
_LOCAL_DATES = dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), "yyyy-mm-dd")
_PARSE_ERRORS = (*ZIP_ERRORS, ParseError, expat.ExpatError, LookupError, TypeError, AttributeError, ArithmeticError)

_Rows = dict[int, list[Value]]


def read(file: File) -> Reading:
    archive = open_zip(file)
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets, notes = _Workbook(file, archive).sheets()
    except _PARSE_ERRORS:
        raise file.refusal("this is no workbook, or a damaged one; save it as an Excel Workbook (.xlsx)") from None
    if len(sheets) > 1:
        notes += [f"{name}: {note}" for name, sheet in sheets.items() for note in sheet.notes]
        return Reading({name: sheet.value for name, sheet in sheets.items()}, tuple(notes))
    sheet = next(iter(sheets.values())) if sheets else to_table(file, Grid([]), [])
    return Reading(sheet.value, (*notes, *sheet.notes))


class _Workbook:
    def __init__(self, file: File, archive: zipfile.ZipFile) -> None:
        self._file, self._archive, self._cells_left = file, archive, _MAX_CELLS
        for name in archive.namelist():
            # A picture may be an SVG file with a DOCTYPE.
            if "/media/" not in name:
                self._refuse_entities(name)
        reader: Value = ExcelReader(io.BytesIO(file.data), read_only=True, keep_links=False)
        self._book = reader
        self._book.read_manifest()
        self._book.read_workbook()
        apply_stylesheet(archive, self._book.wb)
        part = self._book.package.find(SHARED_STRINGS)
        strings = [string_text(string) for string in self._elements(part.PartName[1:], _STRING)] if part else []
        custom = dict(enumerate(self._book.wb._number_formats, BUILTIN_FORMATS_MAX_SIZE))
        known = {**_LOCAL_DATES, **BUILTIN_FORMATS, **custom}
        formats = [known.get(style.numFmtId, "General") for style in self._book.wb._cell_styles]
        is_computed = not re.search(rb'fullCalcOnLoad="(1|true)"', archive.read(self._book.parser.workbook_part_name))
        self._cells = CellReader(strings, formats, self._book.wb.epoch, is_computed)

    def _refuse_entities(self, part: str) -> None:
        with self._archive.open(part) as stream:
            opening = stream.read(4_096).replace(b"\0", b"")
        # A DOCTYPE can follow only the XML declaration and comments. Refuse it, or a prologue too long to see past.
        rest = re.sub(rb"(?s)^(?:[\s\xef\xbb\xbf\xff\xfe]|<\?.*?\?>|<!--.*?-->)*+", b"", opening)
        may_declare = rest.startswith((b"<!", b"<?")) or (len(rest) < 2 and len(opening) > 1_000)
        if may_declare:
            raise self._file.refusal(f"its part {part} may declare XML entities, which could expand without bound")

    def _elements(self, part: str, *tags: str) -> Iterator[Element]:
        self._refuse_entities(part)
        with self._archive.open(part) as stream:
            for _, element in iterparse(stream):
                if element.tag in tags:
                    yield element
                    element.clear()

    def _count_cells(self, cells: int) -> None:
        self._cells_left -= cells
        if self._cells_left < 0:
            raise self._file.refusal(f"its sheets span more than {_MAX_CELLS:,} cells", code="too_large")

    def sheets(self) -> tuple[dict[str, Reading], list[str]]:
        sheets, notes = {}, []
        for sheet, link in self._book.parser.find_sheets():
            if sheet.state != "visible":
                notes.append(f'the sheet "{sheet.name}" is hidden; it is left out')
            elif link.Type.endswith("/worksheet") and (reading := self._sheet(sheet.name, link.target)):
                sheets[sheet.name] = reading
            else:
                notes.append(f'the sheet "{sheet.name}" has no cells; it is left out')
        return sheets, notes

    def _sheet(self, name: str, part: str) -> Reading | None:
        rows: _Rows = {}
        merges: list[Value] = []
        line = hidden = 0
        for element in self._elements(part, _ROW, _MERGE):
            if element.tag == _MERGE:
                merges.append(range_boundaries(element.attrib["ref"]))
                continue
            above, line = line, int(element.get("r", line + 1))
            if line <= above:
                raise ValueError("rows out of order")
            if cells := self._row(element, name):
                rows[line] = cells
                hidden += element.get("hidden") in ("1", "true")
        if not rows:
            return None
        self._fill_merged_labels(rows, merges)
        table, notes = to_table(self._file, *_grid(rows))
        if table.lines and any(top in rows and top < table.lines[0] <= bottom for _, top, _, bottom in merges):
            message = f"the header of {name} in {self._file.path} is merged with the row below it"
            hint = "set the reader option header_line to its last line, or use cell()"
            table.doubt = Undecided("ambiguous_value", message, hint, "evidence")
        return Reading(table, (*notes, f"hidden rows count like the others: {hidden:,}") if hidden else notes)

    def _row(self, row: Element, sheet: str) -> list[Value]:
        cells: list[Value] = []
        column = 0
        for cell in row.findall(_CELL):
            place = cell.get("r")
            column = column_index_from_string(place.rstrip("0123456789")) if place else column + 1
            if column <= len(cells):
                raise ValueError("cells out of order")
            if (value := self._cells.value(cell, sheet)) != "":
                cells += [""] * (column - 1 - len(cells))
                cells.append(value)
        self._count_cells(len(cells))
        return cells

    def _fill_merged_labels(self, rows: _Rows, merges: list[Value]) -> None:
        """Repeat a label in each row that it is merged over. A figure is not repeated, so it is summed only once."""
        lines = list(rows)
        for left, top, _, bottom in merges:
            label = rows[top][left - 1] if len(rows.get(top, ())) >= left else ""
            for line in lines[bisect(lines, top) : bisect(lines, bottom)] if type(label) is str and label else ():
                self._count_cells(left)
                rows[line] += [""] * (left - len(rows[line]))
                rows[line][left - 1] = label


def _grid(rows: _Rows) -> tuple[Grid, list[int]]:
    """Return the rows without their empty left margin, and their lines. A gap of any height becomes one empty row."""
    margin = min(next(i for i, cell in enumerate(row) if cell != "") for row in rows.values())
    lines = [n for line in rows for n in ((line,) if line == 1 or line - 1 in rows else (line - 1, line))]
    # A row is padded to the usual width, since one that is short would look cut off.
    width = sorted(map(len, rows.values()))[len(rows) // 2]
    padded = (rows.get(line, []) for line in lines)
    return Grid((row + [""] * (width - len(row)))[margin:] if row else row for row in padded), lines
