"""Read the value of one workbook cell."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Context
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, digits
from reason.readers.tables.conventions import Percent

NAMESPACE = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_VALUE, _FORMULA, _INLINE, _RUN, _TEXT = (NAMESPACE + tag for tag in ("v", "f", "is", "r", "t"))
# A spreadsheet shows 15 digits. Any more are floating-point error.
_DISPLAY_PRECISION = Context(prec=15, Emin=-400, Emax=400)
_LITERALS = re.compile(r'"[^"]*"|[\\_*].')


def string_text(element: Element) -> str:
    """Return the text of a string element, plain or in formatted runs, without its phonetic guide."""
    text = element.findtext(_TEXT, "") + "".join(run.findtext(_TEXT, "") for run in element.findall(_RUN))
    return re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _format_kind(number_format: str) -> str:
    if is_date_format(number_format):
        return "duration" if is_timedelta_format(number_format) else "date"
    bare = _LITERALS.sub("", number_format)
    return "percent" if "%" in bare else "marked" if "%" in number_format else "number"


class CellReader:
    """Reads cells. `is_computed` is false if the workbook asks for its formulas to be recomputed on opening."""

    def __init__(self, strings: Sequence[str], formats: Sequence[str], epoch: datetime, is_computed: bool) -> None:
        self._strings, self._epoch, self._is_computed = strings, epoch, is_computed
        self._kinds = {str(style): _format_kind(number_format) for style, number_format in enumerate(formats)}

    def value(self, cell: Element, sheet: str) -> Value:
        """Return a cell's value. An empty cell is an empty string."""
        kind, raw = cell.get("t", "n"), cell.findtext(_VALUE)
        if kind == "inlineStr" and (inline := cell.find(_INLINE)) is not None:
            return string_text(inline)
        # Some writers save 0 as the result of every formula.
        is_placeholder = not self._is_computed and raw in ("0", "")
        if (is_placeholder or raw is None or (not raw and kind != "str")) and cell.find(_FORMULA) is not None:
            return _undecided_cell(
                cell, sheet, "an uncomputed formula", "open the workbook in a spreadsheet, and save it"
            )
        if not raw:
            return ""
        if kind == "s":
            return self._strings[int(raw)]
        if kind == "b":
            return raw in ("1", "true")
        if kind == "e":
            return _undecided_cell(cell, sheet, f"the error {raw}", "mend the cell")
        if kind != "n":
            return raw.removesuffix("T00:00:00") if kind == "d" else raw
        try:
            return self._number(raw, self._kinds.get(cell.get("s", "0"), "number"))
        except (ArithmeticError, ValueError):
            return _undecided_cell(cell, sheet, "no valid number or date", "mend the cell")

    def _number(self, raw: str, kind: str) -> Value:
        if kind == "number" and len(raw) <= 15 and raw.isdecimal():
            return int(raw)
        number = _DISPLAY_PRECISION.create_decimal(raw.strip()).normalize(_DISPLAY_PRECISION)
        whole = int(number)
        if kind == "number":
            return whole if whole == number else number
        if kind in ("percent", "marked"):
            return Percent(f"{digits(number.scaleb(2) if kind == 'percent' else number)}%")
        if kind == "duration":
            minutes, seconds = divmod(round(timedelta(days=abs(float(raw))).total_seconds()), 60)
            sign = "-" if number < 0 else ""
            return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        moment: Value = from_excel(float(raw), self._epoch)
        return moment.isoformat().removesuffix("T00:00:00")


def _undecided_cell(cell: Element, sheet: str, what: str, hint: str) -> Undecided:
    unknown = Undecided("missing_evidence", f"{sheet}!{cell.get('r', '')} is {what}", hint, "evidence")
    unknown.args = (what,)  # How the cell shows in its row.
    return unknown
