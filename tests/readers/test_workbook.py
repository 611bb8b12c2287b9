import io
import zipfile
from datetime import date

import pytest
from openpyxl import Workbook
from openpyxl.worksheet.table import Table

from tests.support import decide


def book_of(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book, old=b"", new=b""):
    plain, changed = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new) if "sheet2" in name else source.read(name))
    return changed.getvalue()


def test_cells(shell):
    rows = [
        ["Sales"],
        [],
        ["region", "amount", "share", "day", "odd"],
        ["EU", 0.1 + 0.7, 0.12345, date(2026, 3, 4), "#DIV/0!"],
        [None, 1.234, "1,5%", date(2026, 3, 5), "=1+1"],
        ["US", "2,5", 0.5, date(2026, 3, 6), None],
        ["Total", "=SUM(B4:B6)"],
    ]
    book = book_of(sales=rows, lookup=[["a"], [1]])
    book["sales"].merge_cells("A4:A5")
    book["sales"]["C4"].number_format = book["sales"]["C6"].number_format = "0%"
    book["lookup"].sheet_state = "hidden"
    shell.write("s.xlsx", saved(book))
    shell.write("two.xlsx", saved(book_of(Q1=[["n"], ["=1+1"]], Q2=[["n"], [2]]), b"<v />", b"<v>0</v>"))
    expected = {
        'count(s) == 3 and sum(r.amount for r in s if r.region == "EU") == 2.034 and s[2].amount == 2.5': True,
        's[0].share == 12.345 and s[1].share == 1.5 and s[2].share == "50%"': True,
        's[0].day == "2026-03-04" and s[2].odd is None': True,
        "s[0].odd is None": "missing_evidence",
        "s[1].odd is None": "missing_evidence",
        "two.q1[0].n == 0": "missing_evidence",
        "two.q2[0].n == 2": True,
    }
    assert shell.outcomes(expected, "-e", "s.xlsx", "-e", "two.xlsx") == expected


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda book: saved(book)[:900], "cut short"),
        (lambda book: b"a,b\n1,2\n", "not the zip archive"),
        (lambda book: saved(book, b"<sheetData>", b"<sheetData>" + b" " * 20_000_000), "would unpack to"),
        (lambda book: saved(book, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'), "XML entities"),
        (lambda book: saved(book_of(s=[{"XFD": 1}] * 1_300)), "more than 20,000,000 cells"),
    ],
)
def test_refusals(shell, make, cause):
    assert cause in shell.run("facts", "-e", shell.write("b.xlsx", make(book_of(s=[["a"], [1]])))).stderr


def test_declared_tables_are_believed_and_offered_by_name(shell):
    rows = [["made", "by"], ["k", "n"], ["a", 10], ["b", 20], ["Mittel", 7], [], ["k", "n"], ["a", 4]]
    book = book_of(plan=rows, log=[["k", "n"], ["a", 1], ["b", 5], [None, "=SUBTOTAL(109,B2:B3)"]])
    book["plan"].add_table(Table(displayName="Budget", ref="A2:B5", totalsRowCount=1))
    book["plan"].add_table(Table(displayName="Actual", ref="A7:B8"))
    expected = {
        "sum(r.n for r in t.budget) == 30 and len(t.actual) == 1 and len(t.log) == 2": True,
        "len(t.plan) == 3": "ambiguous_value",
        "len(t) == 2": "ambiguous_value",
    }
    assert shell.outcomes(expected, "-e", shell.write("t.xlsx", saved(book))) == expected
    assert "t.xlsx:log:3" in shell.run("check", "all(r.n < 5 for r in t.log)", "-e", "t.xlsx").stdout


def test_a_strict_file_with_odd_part_names_and_padding(tmp_path):
    book, changed = book_of(s=[["k", "n"], ["a", 125]]), io.BytesIO()
    book["s"]["B2"].number_format = "0_%"
    strict = b"purl.oclc.org/ooxml/spreadsheetml/main"
    with zipfile.ZipFile(io.BytesIO(saved(book))) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            data = source.read(name).replace(b"schemas.openxmlformats.org/spreadsheetml/2006/main", strict)
            target.writestr(name.upper().replace("/", "\\"), data)
    assert decide(tmp_path, "t.xlsx", changed.getvalue(), "text(t[0].n) == '125' and t.s[0].k == 'a'") == [True]


def test_a_cell_keeps_the_currency_that_it_is_shown_with(tmp_path):
    sheet = (book := Workbook()).active
    sheet.append(["item", "mixed", "euros", "plain"])
    for row, (item, amount, symbol) in enumerate([("a", 1.25, '"$"'), ("b", -20, "[$€-407]")], 2):
        sheet.append([item, amount, amount, amount])
        for column, shown in zip("BCD", (symbol, "[$€-407]", "[$-409]"), strict=True):
            sheet[f"{column}{row}"].number_format = f"{shown}#,##0.000"
    book.save(tmp_path / "t.xlsx")
    sums = [f"sum(t.{column}) == -18.75" for column in ("mixed", "euros", "plain")]
    assert [outcome is True for outcome in decide(tmp_path, "t.xlsx", None, *sums)] == [False, True, True]
