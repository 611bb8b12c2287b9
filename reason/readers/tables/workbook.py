"""Read an Excel workbook as one table, or as a record of its sheets and tables.

The cells are parsed here, since openpyxl gives a formula or its result but not both, and is several times slower.
"""

from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from openpyxl.utils.cell import column_index_from_string, range_boundaries

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value
from reason.readers.archives import ZIP_ERRORS
from reason.readers.file import File, Reading
from reason.readers.package import Package, local
from reason.readers.tables import sheets
from reason.readers.tables.layout import Declared, to_table
from reason.readers.tables.workbook_cells import CellReader

_PARSE_ERRORS = (*ZIP_ERRORS, ParseError, LookupError, TypeError, AttributeError, ArithmeticError)


class _Range(NamedTuple):
    """A table that the workbook declares. `top` is its header's line, if it `has_header`."""

    name: str
    left: int
    top: int
    right: int
    bottom: int
    has_header: bool
    totals: int


def read(file: File) -> Reading:
    package = Package(file)
    try:
        book = _Workbook(file, package)
    except _PARSE_ERRORS:
        raise file.refusal("this is no workbook, or a damaged one; save it as an Excel Workbook (.xlsx)") from None
    return sheets.as_reading(file, book.sheets, book.tables, book.notes)


class _Workbook:
    def __init__(self, file: File, package: Package) -> None:
        self._file, self._package, self._limit = file, package, sheets.CellLimit(file)
        self.sheets: dict[str, Table] = {}
        self.tables: dict[str, Table] = {}
        self.notes: list[str] = []
        main = package.linked("", "officeDocument")[0]
        self._cells, links = CellReader(package, main), package.links(main)
        listed = [{local(key): value for key, value in each.items()} for each in package.elements(main, "sheet")]
        if not listed:
            raise ValueError("no sheets")
        for sheet in listed:
            name, link = sheet["name"], links[sheet["id"]]
            if sheet.get("state", "visible") != "visible":
                self.notes.append(f'the sheet "{name}" is hidden; it is left out')
            elif link.kind == "worksheet":
                self._add_sheet(name, link.part)

    def _add_sheet(self, name: str, part: str) -> None:
        rows: sheets.Rows = {}
        merges: list[Value] = []
        totals: set[int] = set()
        line = hidden = 0
        for element in self._package.elements(part, "row", "mergeCell"):
            if local(element.tag) == "mergeCell":
                merges.append(range_boundaries(element.attrib["ref"]))
                continue
            above, line = line, int(element.get("r", line + 1))
            if line <= above:
                raise ValueError("rows out of order")
            if cells := self._row(element, name):
                rows[line] = cells
                hidden += element.get("hidden") in ("1", "true")
                totals.update([line] if self._cells.sums_up(element, line) else ())
        if not rows:
            return
        sheets.fill_merged_labels(rows, merges, self._limit)
        ranges = [self._range(each) for each in self._package.linked(part, "table")]
        tables = {each.name: self._declared_table(rows, each, name, totals) for each in ranges}
        self.tables |= tables
        self.sheets[name] = self._sheet_table(name, rows, totals, ranges, tables)
        sheets.question_merged_header(self._file, self.sheets[name], rows, merges)
        self.notes += [f"{name}: hidden rows count like the others: {hidden:,}"] if hidden else []

    def _sheet_table(
        self, name: str, rows: sheets.Rows, totals: set[int], ranges: list[_Range], tables: dict[str, Table]
    ) -> Table:
        """A sheet stands for its one table, unless it has more outside that than in it."""
        if len(ranges) == 1:
            (only,) = ranges
            inside = [row[only.left - 1 : only.right] for line, row in rows.items() if only.top <= line <= only.bottom]
            if 2 * _filled(inside) > _filled(list(rows.values())):
                return tables[only.name]
        table, notes, _ = to_table(self._file, *sheets.grid_of(rows), declared=Declared(name, totals))
        if ranges and self._file.options.header_line is None:
            message = f"the sheet {name} of {self._file.path} holds more than one table"
            table.doubt, table.unsure = Undecided("ambiguous_value", message, f"name one: {', '.join(tables)}"), None
        else:
            self.notes += (f"{name}: {note}" for note in notes)
        return table  # type: ignore[no-any-return]

    def _range(self, part: str) -> _Range:
        [table] = (dict(each.attrib) for each in self._package.elements(part, "table"))
        left, top, right, bottom = map(int, range_boundaries(table["ref"]))  # type: ignore[arg-type]
        has_header, totals = table.get("headerRowCount") != "0", int(table.get("totalsRowCount", 0))
        return _Range(table.get("displayName") or table["name"], left, top, right, bottom, has_header, totals)

    def _declared_table(self, rows: sheets.Rows, area: _Range, sheet: str, totals: set[int]) -> Table:
        own = {
            line: row[area.left - 1 : area.right] for line, row in rows.items() if area.has_header or line >= area.top
        }
        own = {line: row for line, row in own.items() if _filled([row])}
        self._limit.count(sum(map(len, own.values())))
        totals = totals | set(range(area.bottom, area.bottom - min(area.totals, 1), -1))
        declared = Declared(sheet, totals, area.top if area.has_header and area.top in own else 0, area.bottom)
        table, notes, _ = to_table(self._file, *sheets.grid_of(own), declared=declared)
        self.notes += (f"{area.name}: {note}" for note in notes)
        return table  # type: ignore[no-any-return]

    def _row(self, row: Element, sheet: str) -> list[Value]:
        cells: list[Value] = []
        column = 0
        for cell in row.findall(self._cells.tags.cell):
            place = cell.get("r")
            column = column_index_from_string(place.rstrip("0123456789")) if place else column + 1
            if column <= len(cells):
                raise ValueError("cells out of order")
            if (value := self._cells.value(cell, sheet)) != "":
                cells += [""] * (column - 1 - len(cells))
                cells.append(value)
        self._limit.count(len(cells))
        return cells


def _filled(rows: list[list[Value]]) -> int:
    return sum(len(row) - row.count("") for row in rows)
