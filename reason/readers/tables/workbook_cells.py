"""Read the value of one workbook cell."""

import re
from datetime import timedelta
from decimal import Context, Decimal
from typing import NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from reason.kernel.language.numbers import CURRENCY
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, digits
from reason.readers.package import Package, local
from reason.readers.tables.conventions import Formatted
from reason.readers.tables.sheets import undecided_cell

# A spreadsheet shows 15 digits. Any more are floating-point error.
_DISPLAY_PRECISION = Context(prec=15, Emin=-400, Emax=400)
# Dates in East Asian and Thai calendars, whose formats are not saved in the file.
_LOCAL_DATES = dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), "yyyy-mm-dd")
# In a format, _ leaves room for the next character, and * fills the cell with it.
_PADDING = re.compile(r'("[^"]*"|\\.)|[_*].')
_LITERALS = re.compile(r'"[^"]*"|\\.')
_TERMS = re.compile(r"(?i)\+?([A-Z]+)\d+(?:[-+]\1\d+)+")
_SUMMARY = re.compile(
    r"(?i)\b(?:SUM|SUBTOTAL|AGGREGATE|AVERAGE|MEDIAN|MIN|MAX|COUNTA?)\((?:\d+,)*\$?([A-Z]+)\$?(\d+):\$?\1\$?(\d+)\)"
)


class _Tags(NamedTuple):
    cell: str
    value: str
    formula: str
    inline: str
    run: str
    text: str


def _format_kind(number_format: str) -> str:
    """For money, it is the currency."""
    if is_date_format(number_format):
        return "duration" if is_timedelta_format(number_format) else "date"
    shown = _PADDING.sub(r"\1", number_format)
    if "%" in shown:
        return "percent" if "%" in _LITERALS.sub("", shown) else "marked"
    # In [$€-407], the dollar sign only opens the bracket.
    return currency_in(shown.replace("[$", "[")) or "number"


def currency_in(text: str) -> str | None:
    return found[0] if (found := re.search(CURRENCY, text)) else None


def _formats(package: Package, part: str) -> list[str]:
    """The number format of each cell style."""
    # A built-in format shows the currency of whoever opens the file.
    known, styles = _LOCAL_DATES | {code: text.replace("$", "") for code, text in BUILTIN_FORMATS.items()}, []
    for listing in package.elements(part, "numFmts", "cellXfs"):
        if local(listing.tag) == "numFmts":
            known |= {int(each.attrib["numFmtId"]): each.get("formatCode", "General") for each in listing}
        else:
            styles = [int(each.get("numFmtId", 0)) for each in listing]
    return [known.get(style, "General") for style in styles]


def is_summary_formula(formula: str, place: str, line: int) -> bool:
    """Whether the formula of the cell at `place` adds or aggregates other rows of its own column."""
    if (terms := _TERMS.fullmatch(formula)) and f"{terms[1].upper()}{line}" == place:
        return True
    found = _SUMMARY.fullmatch(formula)
    return bool(found and f"{found[1].upper()}{line}" == place and not int(found[2]) <= line <= int(found[3]))


def as_shown(raw: str) -> int | Decimal:
    number = _DISPLAY_PRECISION.create_decimal(raw.strip()).normalize(_DISPLAY_PRECISION)
    return int(number) if int(number) == number else number


def as_percent(share: int | Decimal) -> Formatted:
    return Formatted(f"{digits(Decimal(share).scaleb(2))}%")


def as_money(amount: int | Decimal, currency: str) -> Formatted:
    return Formatted(f"{'-' * (amount < 0)}{currency}{digits(amount).removeprefix('-')}")


class CellReader:
    """Reads the cells of the workbook whose own part is `main`."""

    def __init__(self, package: Package, main: str) -> None:
        settings: dict[str, str] = {}
        for element in package.elements(main, "workbookPr", "calcPr", "workbook"):
            settings |= element.attrib
            # The last is the root. Strict files have a namespace of their own.
            namespace = element.tag.removesuffix(local(element.tag))
        self.tags = _Tags(*(namespace + tag for tag in ("c", "v", "f", "is", "r", "t")))
        self._epoch = MAC_EPOCH if settings.get("date1904") in ("1", "true") else WINDOWS_EPOCH
        self._is_computed = settings.get("fullCalcOnLoad") not in ("1", "true")
        strings = (each for part in package.linked(main, "sharedStrings") for each in package.elements(part, "si"))
        self._strings = list(map(self._text, strings))
        formats = (each for part in package.linked(main, "styles") for each in _formats(package, part))
        self._kinds = {str(style): _format_kind(number_format) for style, number_format in enumerate(formats)}

    def _text(self, string: Element) -> str:
        """Plain or in formatted runs, without its phonetic guide."""
        text = "".join(part.findtext(self.tags.text, "") for part in (string, *string.findall(self.tags.run)))
        return re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text) if "_x" in text else text

    def sums_up(self, row: Element, line: int) -> bool:
        """Whether a formula in the row adds or aggregates other rows of its own column."""
        if next(row.iter(self.tags.formula), None) is None:
            return False
        return any(is_summary_formula(c.findtext(self.tags.formula, "").strip(), c.get("r", ""), line) for c in row)

    def value(self, cell: Element, sheet: str) -> Value:
        """Return a cell's value. An empty cell is an empty string."""
        kind, raw = cell.get("t", "n"), cell.findtext(self.tags.value)
        if kind == "inlineStr" and (inline := cell.find(self.tags.inline)) is not None:
            return self._text(inline)
        # Some writers save 0 as the result of every formula.
        is_placeholder = not self._is_computed and raw in ("0", "")
        if (is_placeholder or raw is None or (not raw and kind != "str")) and cell.find(self.tags.formula) is not None:
            hint = "open the workbook in a spreadsheet, and save it"
            return _undecided_cell(cell, sheet, "an uncomputed formula", hint)
        if not raw:
            return ""
        if kind == "s":
            return self._strings[int(raw)]
        if kind == "b":
            return raw in ("1", "true")
        if kind == "e" and raw != "#N/A":
            return _undecided_cell(cell, sheet, f"the error {raw}", "mend the cell")
        if kind != "n":
            return re.sub(r"T00:00:00(\.0+)?Z?$", "", raw) if kind == "d" else raw
        try:
            return self._number(raw, self._kinds.get(cell.get("s", "0"), "number"))
        except (ArithmeticError, ValueError):
            return _undecided_cell(cell, sheet, "no valid number or date", "mend the cell")

    def _number(self, raw: str, kind: str) -> Value:
        if kind == "number" and len(raw) <= 15 and raw.isdecimal():
            return int(raw)
        number = as_shown(raw)
        if kind == "number":
            return number
        if kind in ("percent", "marked"):
            return as_percent(number) if kind == "percent" else Formatted(f"{digits(number)}%")
        if kind not in ("duration", "date"):
            return as_money(number, kind)
        if kind == "duration":
            minutes, seconds = divmod(round(timedelta(days=abs(float(raw))).total_seconds()), 60)
            sign = "-" if number < 0 else ""
            return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        moment: Value = from_excel(float(raw), self._epoch)
        return moment.isoformat().removesuffix("T00:00:00")


def _undecided_cell(cell: Element, sheet: str, what: str, hint: str) -> Undecided:
    return undecided_cell(sheet, cell.get("r", ""), what, hint)
