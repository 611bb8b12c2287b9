"""Word files, OpenDocument spreadsheets and notebooks, as evidence and as reports."""

import io
import json
import shutil
import subprocess

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import reason
from tests.readers.test_compressed import zipped
from tests.support import decide

ORDERS = "region,amount\nEU,120\nUS,80\nEU,30\n"
EU = 'sum(r.amount for r in orders if r.region == "EU")'


def saved(document):
    document.save(sink := io.BytesIO())
    return sink.getvalue()


def add_table(document, *rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return table


def test_a_word_file_is_what_its_reader_sees(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Sales rose <b>")
    paragraph.add_run(" secretly").font.hidden = True
    for change, tag, words in (("del", "delText", " by 9%"), ("ins", "t", " by 4%")):
        run = f'<w:r><w:{tag} xml:space="preserve">{words}</w:{tag}></w:r>'
        paragraph._p.append(parse_xml(f'<w:{change} {nsdecls("w")} w:id="1" w:author="a">{run}</w:{change}>'))
    document.add_paragraph().add_run("Costs fell.").font.strike = True
    table = add_table(document, ("region", "item", "amount"), ("EU", "desk", "1,200"), ("", "lamp", "30"))
    table.cell(1, 0).merge(table.cell(2, 0))
    checks = ["t.lines[0] == 'Sales rose <b> by 4%'", "quote(t, 'Costs fell')"]
    checks += ["sum(r.amount for r in t.tables[0] if r.region == 'EU') == 1230"]
    assert decide(tmp_path, "t.docx", saved(document), *checks) == [True, False, True]
    with pytest.raises(reason.InputError, match="no Word document"):
        decide(tmp_path, "t.docx", zipped(a="b"))


def states(shell, report):
    _, result = shell.json("run", "--candidate", report, "-e", shell.write("orders.csv", ORDERS), "-o", "a.json")
    assert shell.run("verify", "a.json").returncode == 0
    return [(claim["location"], claim["state"]) for claim in result["outcome"]["artifact"]["claims"]]


def test_a_word_report_has_its_checks_in_comments(shell):
    document = docx.Document()
    document.add_heading("Orders", 1)
    paragraph = document.add_paragraph()
    document.add_comment(paragraph.add_run("The EU amount was 150. "), f"check: {EU} == 150".replace('"EU"', "“EU”"))
    document.add_comment(paragraph.add_run("The US amount was *90*."), "Check this with finance")
    table = add_table(document, ("Region", "Amount"), ("EU", "151"))
    document.add_comment(table.cell(1, 1).paragraphs[0].runs[0], f"check: {EU}")
    assert states(shell, shell.write("r.docx", saved(document))) == [
        ("r.docx:2", "supported"),
        ("r.docx:2", "assumed"),
        ("r.docx:4", "contradicted"),
    ]


def notebook(*cells):
    def cell(source, *outputs):
        kind = {"cell_type": "code", "outputs": outputs, "execution_count": 1} if outputs else {"cell_type": "markdown"}
        return kind | {"source": source.splitlines(keepends=True), "metadata": {}}

    return json.dumps({"nbformat": 4, "cells": [cell(*each) for each in cells]})


def frame(*rows):
    markup = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return {"output_type": "execute_result", "data": {"text/html": f"<table>{markup}</table>", "text/plain": "a frame"}}


def test_a_notebook_is_its_outputs(tmp_path):
    content = notebook(
        ("Accuracy was 0.99.",),
        ("train()", {"output_type": "stream", "text": ["accuracy: \x1b[1m0.91\x1b[0m\n"]}),
        ("totals", frame(("", "amount"), ("region", ""), ("EU", 150), ("US", 80))),
        ("orders", frame(("", "amount"), (0, 120), ("...", "..."), (99, 30))),
        ("1 / 0", {"output_type": "error", "ename": "ZeroDivisionError", "evalue": "division by zero"}),
    )
    expected = {
        "quote(t, 'accuracy: 0.91')": True,
        "quote(t, 'Accuracy was 0.99')": False,
        "sum(r.amount for r in t.tables[0] if r.region == 'EU') == 150": True,
        "len(t.tables[1]) == 3": "missing_evidence",
        "all(c.error is None for c in t.cells)": False,
    }
    assert decide(tmp_path, "t.ipynb", content, *expected) == list(expected.values())


def test_a_notebooks_markdown_is_a_report(shell):
    printed = {"output_type": "stream", "text": "12 rows"}
    cells = [("```\nopen",), ("print(12)", printed), (f"# Orders\n\nThe EU amount was 150. <!-- check: {EU} -->",)]
    report = shell.write("r.ipynb", notebook(*cells, ("The US amount was 90.",)))
    assert states(shell, report) == [("r.ipynb:3", "supported"), ("r.ipynb:4", "assumed")]


def spreadsheet(*rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = f'<table:table table:name="S">{"".join(rows)}</table:table>'
    return zipped(**{"content.xml": f"<office:document-content {spaces}>{table}</office:document-content>"})


def test_repeats_in_a_spreadsheet_are_counted_and_bounded(tmp_path):
    def row(rows, columns, cell='office:value-type="float" office:value="0.1">'):
        opening = f'<table:table-row table:number-rows-repeated="{rows}">'
        return f'{opening}<table:table-cell table:number-columns-repeated="{columns}" {cell}</table:table-cell></table:table-row>'  # noqa: E501

    header, padding = row(1, 1, "><text:p>n</text:p>"), row(10**6, 1_024, ">")
    assert decide(tmp_path, "t.ods", spreadsheet(header, row(3, 1), padding), "sum(t.n) == 0.3") == [True]
    with pytest.raises(reason.InputError, match="span more than"):
        decide(tmp_path, "t.ods", spreadsheet(header, row(10**6, 1_024)))


@pytest.mark.real
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_spreadsheet_that_libreoffice_saved(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ("Sales",),
        (),
        ("region", "day", "share", "amount", "ratio"),
        ("EU", "=DATE(2026,1,5)", 0.125, "=0.1*3", 1),
    ]
    for row in (*rows, (None, "=B4+1", 0.5, 2, "=1/0"), ("All", None, None, "=SUM(D4:D5)")):
        book.active.append(row)
    book.active.merge_cells("A4:A5")
    for line in (4, 5):
        book.active[f"B{line}"].number_format, book.active[f"C{line}"].number_format = "yyyy-mm-dd", "0.0%"
    book.create_sheet("Old").sheet_state = "hidden"
    book["Old"].append(["x"])
    book.save(tmp_path / "t.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "ods", "t.xlsx"], cwd=tmp_path, check=True)
    checks = [
        "sum(r.amount for r in t if r.region == 'EU') == 2.3",
        "t[0].share == '12.5%' and t[1].day == '2026-01-06'",
    ]
    assert decide(tmp_path, "t.ods", None, *checks, "sum(t.ratio) == 1") == [True, True, "missing_evidence"]
