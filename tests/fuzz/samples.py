"""A small valid file of each format, which uses as much of the format as it can."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

ORDERS = "region,amount\nEU,120\nUS,80\nEU,30\n"
EU = "sum(r.amount for r in orders if r.region == 'EU')"


def zipped(parts):
    with zipfile.ZipFile(sink := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return sink.getvalue()


PLAIN = pa.table({"a": ["EU", "US", None], "b": [120, 80, 30], "c": [0.5, None, 2.0], "d": [True, False, None]})
TIMES = pa.table(
    {
        "a": pa.array([datetime(2026, 1, 5, 1), None, datetime(2026, 3, 1)], pa.timestamp("ns", "Europe/Paris")),
        "b": [date(2026, 1, 5), date(2026, 1, 6), None],
        "c": [timedelta(hours=1), None, timedelta(days=2)],
        "d": [time(1), time(2), None],
    }
)
NESTED = pa.table(
    {
        "a": pa.array(["EU", "US", "EU"]).dictionary_encode(),
        "b": [Decimal("1.50"), None, Decimal("2.25")],
        "c": [[1, 2], [], None],
        "d": [{"k": "x", "at": date(2026, 1, 5)}, None, {"k": None, "at": None}],
    }
)
EXTENDED = pa.table(
    {
        "a": pa.array([bytes(16), None, b"a" * 16], pa.uuid()),
        "b": pa.array(['{"k": 1}', "[", None], pa.json_()),
        "c": pa.array([[("k", 1)], [], None], pa.map_(pa.string(), pa.int8())),
        "d": [b"\xff", b"", None],
    }
)


def parquet(table, **options):
    pq.write_table(table, sink := io.BytesIO(), row_group_size=2, **options)
    return sink.getvalue()


def arrow(table, writer=pa.ipc.new_file, compression=None):
    with writer(sink := io.BytesIO(), table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as stream:
        stream.write_table(table, max_chunksize=2)
    return sink.getvalue()


SCHEMA = """PRAGMA page_size = 512;
CREATE TABLE t (a TEXT, b INTEGER PRIMARY KEY, c REAL, d BOOLEAN);
CREATE TABLE u (a TEXT PRIMARY KEY, b BLOB, c AS (length(a))) WITHOUT ROWID;
CREATE INDEX i ON t (a); CREATE VIEW v AS SELECT a FROM t;
INSERT INTO t VALUES ('EU', 1, 0.5, 1), ('US', 2, NULL, 0), ('1,5', 7, 1e300, 2);
INSERT INTO u VALUES ('x', x'ff'), ('y', 3);"""


def sqlite(script=SCHEMA):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        return database.serialize()


_ODF = " ".join(
    f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text", "style")
)
ODS = {
    "content.xml": f"""<office:document-content {_ODF}>
<style:style style:name="h"><style:table-properties table:display="false"/></style:style>
<table:table table:name="S" table:style-name="s"><table:table-row>
{"".join(f"<table:table-cell><text:p>{name}</text:p></table:table-cell>" for name in "abcd")}</table:table-row>
<table:table-row table:number-rows-repeated="1"><table:table-cell table:number-rows-spanned="2">
<text:p>E<text:s text:c="2"/><text:span>U</text:span></text:p></table:table-cell>
<table:table-cell office:value-type="float" office:value="120" table:number-columns-repeated="1"/>
<table:table-cell office:value-type="date" office:date-value="2026-01-05T00:00:00"/>
<table:table-cell office:value-type="time" office:time-value="PT01H02M03.5S"/></table:table-row>
<table:table-row table:visibility="collapse"><table:covered-table-cell table:number-columns-repeated="1"/>
<table:table-cell office:value-type="percentage" office:value="0.125"/>
<table:table-cell office:value-type="boolean" office:boolean-value="true"/>
<table:table-cell table:formula="of:=1/0"/></table:table-row>
<table:table-row><table:table-cell><text:p>All</text:p></table:table-cell>
<table:table-cell table:formula="of:=SUM([.B2:.B3])" office:value-type="currency" office:value="120.125"/>
</table:table-row></table:table>
<table:table table:name="Old" table:style-name="h"><table:table-row/></table:table></office:document-content>"""
}

_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def _links(**parts):
    links = (f'<Relationship Id="{kind}" Type="r/{kind}" Target="{part}"/>' for kind, part in parts.items())
    return f"<Relationships>{''.join(links)}</Relationships>"


def _cell(text, setting="", more=""):
    return f"<w:tc><w:tcPr>{setting}</w:tcPr><w:p><w:r><w:t>{text}</w:t>{more}</w:r></w:p></w:tc>"


def word_body(content):
    return f"<w:document {_W}><w:body>{content}</w:body></w:document>"


DOCX = {
    "_rels/.rels": _links(officeDocument="word/document.xml"),
    "word/_rels/document.xml.rels": _links(styles="styles.xml", comments="comments.xml", footnotes="notes.xml"),
    "word/document.xml": word_body(f"""
<w:p><w:pPr><w:pStyle w:val="H"/></w:pPr><w:r><w:t>Orders</w:t></w:r></w:p>
<w:p><w:r><w:t>The EU amount was 150.</w:t><w:commentReference w:id="0"/><w:tab/></w:r>
<w:del><w:r><w:delText>9</w:delText></w:r></w:del><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
<w:ins><w:r><w:rPr><w:vertAlign w:val="superscript"/><w:strike w:val="0"/></w:rPr><w:t>a</w:t></w:r></w:ins>
<w:r><w:instrText>PAGE</w:instrText><w:txbxContent><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:txbxContent></w:r></w:p>
<w:tbl><w:tr>{_cell("a")}{_cell("b")}</w:tr>
<w:tr>{_cell("EU", '<w:vMerge w:val="restart"/>')}{_cell("150", more='<w:commentReference w:id="1"/>')}</w:tr>
<w:tr>{_cell("", "<w:vMerge/>")}{_cell("none", '<w:gridSpan w:val="1"/>')}</w:tr>
<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{_cell("x")}</w:tr></w:tbl>"""),
    "word/styles.xml": f'<w:styles {_W}><w:style w:styleId="H"><w:name w:val="heading 1"/></w:style></w:styles>',
    "word/comments.xml": f"""<w:comments {_W}>
<w:comment w:id="0"><w:p><w:r><w:t>check: {EU} == 150</w:t></w:r></w:p></w:comment>
<w:comment w:id="1"><w:p><w:r><w:t>check: {EU}</w:t></w:r></w:p></w:comment></w:comments>""",
    "word/notes.xml": f"<w:footnotes {_W}><w:footnote><w:p><w:r><w:t>Note</w:t></w:r></w:p></w:footnote></w:footnotes>",
}

MARKDOWN = f"""# 1. Orders in 2026

The EU amount was **150**. <!-- check: {EU} == 150 --> It is [good](https://example.org/a "t") `<!-- x -->`.[^1]

> - There are 3 orders. <!-- check: len(orders)
>   == 3 -->

| Region | Amount |
|---|--:|
| EU | 150 <!-- check: {EU} --> |

```py
x = 1
```

<div>Some &amp; <b>more</b><br></div>

![alt](a.png) <https://example.org>
"""
_FRAME = """<table><thead><tr><th></th><th>a</th><th colspan="1">b</th></tr></thead><tbody>
<tr><th rowspan="1">0</th><td>EU</td><td>120</td></tr><tr><th>1</th><td>US</td><td>80</td></tr></tbody></table>"""
_OUTPUTS = [
    {"output_type": "stream", "text": ["accuracy: \x1b[1m0.91\x1b[0m\n"]},
    {"output_type": "execute_result", "data": {"text/html": _FRAME, "text/plain": "a frame"}},
    {"output_type": "display_data", "data": {"text/markdown": ["| a |\n", "|---|\n", "| 1 |"]}},
    {"output_type": "error", "ename": "KeyError", "evalue": "x"},
]
_CELLS = [
    {"cell_type": "markdown", "source": MARKDOWN},
    {"cell_type": "code", "source": ["run()"], "execution_count": 1, "outputs": _OUTPUTS},
    {"cell_type": "markdown", "source": ["~~~\n", "open"]},
]
NOTEBOOK = json.dumps({"nbformat": 4, "cells": _CELLS})

FRAMES = {
    "columns": '{"a": {"0": "EU", "1": "US"}, "b": {"0": 120, "1": 80}, "c": {"0": "1,5", "1": null}}',
    "split": '{"columns": ["a", "b"], "index": [0, 1], "data": [["EU", 120], ["US", 80]]}',
    "table": '{"schema": {"pandas_version": "1.4.0"}, "data": [{"a": "EU", "b": 120}, {"a": "US", "b": 80}]}',
}

# Each has one test that passed, one that failed and one that was skipped.
TEST_REPORTS = {
    "nunit3.xml": """<?xml version="1.0" encoding="utf-8"?>
<test-run total="3" failed="1" skipped="1" result="Failed">
<test-suite name="S" total="3" result="Failed"><test-case name="a" classname="C" result="Passed"/>
<test-case name="b" result="Failed" label="Error"><failure><message>no</message></failure></test-case>
<test-case name="c" result="Skipped" runstate="Ignored"/></test-suite></test-run>""",
    "nunit2.xml": """<test-results total="2" failures="1" errors="0"><test-suite name="S" success="False"><results>
<test-case name="a" executed="True" success="True"/><test-case name="b" executed="True" success="False"/>
<test-case name="c" executed="False"/></results></test-suite></test-results>""",
    "xunit.xml": """<assemblies timestamp="1"><assembly name="a.dll" total="3" failed="1" skipped="1"><errors/>
<collection><test name="a" type="C" result="Pass"/><test name="b" result="Fail"><message>no</message></test>
<test name="c" result="Skip"><reason>later</reason></test></collection></assembly></assemblies>""",
    "run.trx": """<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
<UnitTestResult testId="1" testName="p" outcome="Failed"><InnerResults><UnitTestResult testName="a" outcome="Passed"/>
<UnitTestResult testName="b" outcome="Failed"><Output><Message>no</Message></Output></UnitTestResult></InnerResults>
</UnitTestResult><UnitTestResult testName="c" outcome="NotExecuted"/></Results>
<TestDefinitions><UnitTest id="1"><TestMethod className="C, a"/></UnitTest></TestDefinitions>
<ResultSummary outcome="Failed"><Counters total="4" failed="2"/></ResultSummary></TestRun>""",
    "testng.xml": """<testng-results passed="1" failed="1" skipped="1" ignored="0"><suite name="S"><test>
<class name="C"><test-method name="up" is-config="true" status="PASS"/>
<test-method name="a" retried="true" status="SKIP"/><test-method name="a" status="PASS"/>
<test-method name="b" status="FAIL"><exception><message>no</message></exception></test-method>
<test-method name="c" status="SKIP"/></class></test></suite></testng-results>""",
}
