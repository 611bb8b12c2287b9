"""Read an OpenDocument spreadsheet, by the rules for an Excel workbook."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from openpyxl.utils.cell import get_column_letter

from reason.kernel.language.tables import Table
from reason.kernel.language.values import Value
from reason.readers.archives import ZIP_ERRORS
from reason.readers.file import File, Reading
from reason.readers.package import Package, local
from reason.readers.tables import sheets
from reason.readers.tables.layout import Declared, to_table
from reason.readers.tables.workbook_cells import as_money, as_percent, as_shown, currency_in, is_summary_formula

_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "style")
)
_EXTENDED_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_NAME, _MOST_COLUMNS = f"{_TABLE}name", 16_384
_PARSE_ERRORS = (*ZIP_ERRORS, ParseError, LookupError, TypeError, ArithmeticError, RecursionError)


def read(file: File) -> Reading:
    tables: dict[str, Table] = {}
    found: list[_Sheet] = []
    notes, hidden_styles, limit = list[str](), set[str | None](), sheets.CellLimit(file)
    try:
        for element in Package(file).elements("content.xml", "style", "table-row", opening=("table",)):
            if local(element.tag) == "style":
                is_hidden = any(each.get(f"{_TABLE}display") == "false" for each in element)
                hidden_styles.update([element.get(f"{_STYLE}name")] if is_hidden else ())
            elif local(element.tag) == "table-row":
                found[-1].add(element)
            elif element.get(f"{_TABLE}style-name") in hidden_styles:
                notes.append(f'the sheet "{element.attrib[_NAME]}" is hidden; it is left out')
                found.append(_Sheet("", limit))
            else:
                found.append(_Sheet(element.attrib[_NAME], limit))
    except _PARSE_ERRORS:
        raise file.refusal("this is no OpenDocument spreadsheet, or a damaged or encrypted one") from None
    for sheet in (each for each in found if each.name and each.rows):
        tables[sheet.name], own = sheet.table(file)
        notes += (f"{sheet.name}: {note}" for note in own)
    return sheets.as_reading(file, tables, {}, notes)


class _Sheet:
    def __init__(self, name: str, limit: sheets.CellLimit) -> None:
        self.name, self._limit, self._line, self._hidden = name, limit, 0, 0
        self.rows: sheets.Rows = {}
        self._merges: list[sheets.Merge] = []
        self._totals: set[int] = set()

    def add(self, row: Element) -> None:
        line, times = self._line + 1, _count(row, "number-rows-repeated")
        cells, column = list[Value](), 1
        for cell in row:
            repeats = _count(cell, "number-columns-repeated")
            if local(cell.tag) == "table-cell" and (value := self._value(cell, line, column)) != "":
                self._limit.count((column + repeats - 1 - len(cells)) * times)
                cells += [""] * (column - 1 - len(cells)) + [value] * repeats
                if (height := _count(cell, "number-rows-spanned")) > 1:
                    self._merges.append((column, line, column, line + height - 1))
                formula = re.sub(r"^\w+:=|[\[\].]", "", cell.get(f"{_TABLE}formula", "")).replace(";", ",")
                if formula and is_summary_formula(formula, f"{get_column_letter(column)}{line}", line):
                    self._totals.add(line)
            column += repeats
        self._line += times
        if cells:
            self.rows |= {each: list(cells) for each in range(line, line + times)}
            self._hidden += times * (row.get(f"{_TABLE}visibility", "visible") != "visible")

    def _value(self, cell: Element, line: int, column: int) -> Value:
        kind = cell.get(f"{_OFFICE}value-type")
        text = "\n".join("".join(_text(each)) for each in cell.findall(f"{_TEXT}p"))
        place = self.name, f"{get_column_letter(min(column, _MOST_COLUMNS))}{line}"
        if kind is None and f"{_TABLE}formula" in cell.attrib and not len(cell):
            return sheets.undecided_cell(*place, "an uncomputed formula", "open it in a spreadsheet, and save it")
        if cell.get(_EXTENDED_TYPE) == "error" and text != "#N/A":
            return sheets.undecided_cell(*place, f"the error {text}", "mend the cell")
        # LibreOffice saves a workbook's truth values so.
        if (formula := cell.get(f"{_TABLE}formula")) in ("of:=TRUE()", "of:=FALSE()"):
            return formula == "of:=TRUE()"
        if kind in ("float", "currency", "percentage"):
            number = as_shown(cell.attrib[f"{_OFFICE}value"])
            if currency := kind == "currency" and currency_in(text):
                return as_money(number, currency)
            return as_percent(number) if kind == "percentage" else number
        if kind == "date":
            return cell.attrib[f"{_OFFICE}date-value"].removesuffix("T00:00:00")
        if kind == "time" and (
            time := re.fullmatch(r"(-?)PT(\d+)H(\d+)M([\d.]+)S", cell.attrib[f"{_OFFICE}time-value"])
        ):
            return f"{time[1]}{int(time[2]):02}:{int(time[3]):02}:{round(float(time[4])):02}"
        return cell.get(f"{_OFFICE}boolean-value") == "true" if kind == "boolean" else text

    def table(self, file: File) -> tuple[Table, list[str]]:
        sheets.fill_merged_labels(self.rows, self._merges, self._limit)
        table, notes, _ = to_table(file, *sheets.grid_of(self.rows), declared=Declared(self.name, self._totals))
        sheets.question_merged_header(file, table, self.rows, self._merges)
        return table, [*notes, *([f"hidden rows count like the others: {self._hidden:,}"] if self._hidden else [])]


def _count(element: Element, attribute: str) -> int:
    return max(int(element.get(_TABLE + attribute, 1)), 1)


def _text(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if (tag := local(child.tag)) in ("s", "tab", "line-break"):
            yield {"s": " " * min(int(child.get(f"{_TEXT}c", 1)), 100), "tab": "\t", "line-break": "\n"}[tag]
        else:
            yield from _text(child)
        yield child.tail or ""
