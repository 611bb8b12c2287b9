"""What one cell of a workbook holds."""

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
# A spreadsheet shows 15 digits. Any more are the noise of binary fractions.
_SHOWN = Context(prec=15, Emin=-400, Emax=400)
_LITERALS = re.compile(r'"[^"]*"|[\\_*].')


def text_in(element: Element) -> str:
    """The text of a string, whether plain or in formatted runs, without its phonetic guide."""
    text = element.findtext(_TEXT, "") + "".join(run.findtext(_TEXT, "") for run in element.findall(_RUN))
    return re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _kind(number_format: str) -> str:
    if is_date_format(number_format):
        return "duration" if is_timedelta_format(number_format) else "date"
    bare = _LITERALS.sub("", number_format)
    return "percent" if "%" in bare else "marked" if "%" in number_format else "number"


class CellReader:
    """`is_computed` is false for a workbook whose writer asks for its formulas to be computed on opening."""

    def __init__(self, strings: Sequence[str], formats: Sequence[str], epoch: datetime, is_computed: bool) -> None:
        self._strings, self._epoch, self._is_computed = strings, epoch, is_computed
        self._kinds = {str(style): _kind(number_format) for style, number_format in enumerate(formats)}

    def value(self, cell: Element, sheet: str) -> Value:
        """An empty cell is empty text."""
        kind, saved = cell.get("t", "n"), cell.findtext(_VALUE)
        if kind == "inlineStr" and (inline := cell.find(_INLINE)) is not None:
            return text_in(inline)
        # Some writers save 0 as the result of every formula.
        is_placeholder = not self._is_computed and saved in ("0", "")
        if (is_placeholder or saved is None or (not saved and kind != "str")) and cell.find(_FORMULA) is not None:
            return _unknown(cell, sheet, "an uncomputed formula", "open the workbook in a spreadsheet, and save it")
        if not saved:
            return ""
        if kind == "s":
            return self._strings[int(saved)]
        if kind == "b":
            return saved in ("1", "true")
        if kind == "e":
            return _unknown(cell, sheet, f"the error {saved}", "mend the cell")
        if kind != "n":
            return saved.removesuffix("T00:00:00") if kind == "d" else saved
        try:
            return self._number(saved, self._kinds.get(cell.get("s", "0"), "number"))
        except (ArithmeticError, ValueError):
            return _unknown(cell, sheet, "no valid number or date", "mend the cell")

    def _number(self, saved: str, kind: str) -> Value:
        if kind == "number" and len(saved) <= 15 and saved.isdecimal():
            return int(saved)
        number = _SHOWN.create_decimal(saved.strip()).normalize(_SHOWN)
        whole = int(number)
        if kind == "number":
            return whole if whole == number else number
        if kind in ("percent", "marked"):
            return Percent(f"{digits(number.scaleb(2) if kind == 'percent' else number)}%")
        if kind == "duration":
            minutes, seconds = divmod(round(timedelta(days=abs(float(saved))).total_seconds()), 60)
            return f"{'-' * (number < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        moment: Value = from_excel(float(saved), self._epoch)
        return moment.isoformat().removesuffix("T00:00:00")


def _unknown(cell: Element, sheet: str, what: str, hint: str) -> Undecided:
    unknown = Undecided("missing_evidence", f"{sheet}!{cell.get('r', '')} is {what}", hint, "evidence")
    unknown.args = (what,)  # How the cell shows in its row.
    return unknown
