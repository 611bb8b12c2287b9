"""Quotes and cells that one small slip would find where they are not, or miss where they are."""

from itertools import accumulate

import openpyxl
import pytest

import reason
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.judge import Judgement
from reason.kernel.language.documents import Document
from reason.kernel.namespace import Source
from reason_contracts.candidate import Candidate
from reason_contracts.inputs import Brief
from tests.kernel.test_near_misses import assert_outcomes, assert_table

QUOTES = {
    "words": r"""
        false      quote(`"unsafe"`, "safe")
        false      quote(`"safety"`, "safe")
        false      quote(`"is_safe"`, "safe")
        false      quote(`"non-toxic"`, "toxic")
        false      quote(`"un-\nsafe"`, "safe")
        false      quote(`"un\u00adsafe"`, "safe")
        false      quote(`"un\u200bsafe"`, "safe")
        false      quote(`"we can't"`, "we can")
        false      quote(`"we can’t go"`, "t go")
        false      quote(`"cafe\u0301"`, "cafe")
        false      quote(`"कि"`, "क")
        false      quote(`"กิน"`, "ก")
        true       quote(`"利益は増加した"`, "増加")
        true       quote(`"the firm's plan"`, "the firm")
        true       quote(`"unsafe, then safe"`, "safe")
        true       quote(`"a cafe\u0301 opened"`, "café opened")
        true       quote(`"“ﬀ ﬁ ﬂ ﬃ ﬄ ﬅ ﬆ…”"`, '"ff fi fl ffi ffl st st..."')
        true       quote(`"a\u00a0b\tc \n d"`, "a b c d")
        true       quote(`"a\tb\nc"`, " a b c ")
        ambiguous  quote(`"Safe"`, "safe")
        ambiguous  quote(`"safe"`, "Safe")
        ambiguous  quote(`"İyi"`, "iyi")
        ambiguous  quote(`"area in m²"`, "area in m")
        invalid    `true` or quote(`"a"`, " ")
        empty      quote(`"a b"`, `" "`)
        empty      quote(`"a b"`, `"\u200b"`)
        mismatch   quote(`5`, "5")
        true       quote(`"safe, then unsafe"`, "safe") and quote(`"unsafe, safe, unsafe"`, "safe")
        true       quote(`"voila\u0300"`, "voilà") and quote(`"é\nb"`, "é b") and quote(`"a  \u0301b"`, "a \u0301b")
        true       quote(`"the dogs' tails"`, "the dogs'") and quote(`"(a)'b'"`, "(a)")
        ambiguous  quote(`"Maße Safe"`, "safe")
        true       quote(`"we can’t"`, "we can't")
        false      any(quote(`"é X"`, words) for words in ["é '", 'é "', "é -"])
        false      quote(`"é aXb"`, "é a b") or quote(`"aXb"`, "ab")
    """,
    "hyphens": r"""
        false      quote(`"re-sign"`, "resign")
        false      quote(`"resign"`, "re-sign")
        false      quote(`"so we re-sign"`, "resign")
        false      quote(`"now—here"`, "nowhere")
        false      quote(`"now--here"`, "nowhere")
        false      quote(`"now- here"`, "nowhere")
        false      quote(`"now–\nhere"`, "nowhere")
        false      quote(`"now--\nhere"`, "nowhere")
        true       quote(`"re-\nsign"`, "resign") and quote(`"re-\nsign"`, "re-sign")
        true       quote(`"re\ufffesign"`, "resign") and quote(`"re\u00ad sign"`, "resign")
        true       quote(`"so we re-sign"`, "re-sign")
        true       quote(`"now—here"`, "here") and quote(`"now–here"`, "now") and quote(`"now--here"`, "here")
        true       quote(`"pre- and post"`, "and post")
        false      quote(`"1-2"`, "12")
        false      quote(`"a-2"`, "a2")
        false      quote(`"2-a"`, "2a")
        false      quote(`"1\ufffe2"`, "12")
        true       quote(`"1\ufffe2"`, "1-2") and quote(`"1\u00ad2"`, "12") and quote(`"1-\n2"`, "1-2")
        false      quote(`"fell - 5"`, "fell -5")
        true       quote(`"fell—5 times"`, "5 times")
        false      quote(`"x-y z"`, "x")
        false      quote(`"a-\n2"`, "a2")
        false      quote(`"2-\na"`, "2a")
        false      quote(`"a---b"`, "a-b")
        false      quote(`"5- $3"`, "5-$3")
        true       quote(`"now--here"`, "now—here") and quote(`"pre- (a)"`, "pre- (a)")
        true       quote(`"- a"`, "a")
    """,
    "numbers": r"""
        false      quote(`"15 million"`, "5 million")
        false      quote(`"5 million"`, "5")
        false      quote(`"5 bn"`, "5")
        true       quote(`"5 millionaires"`, "5")
        false      quote(`"1.5"`, "5")
        false      quote(`"1.5"`, "1")
        false      quote(`"by .5"`, "5")
        true       quote(`"It fell.5 left"`, "5 left")
        false      quote(`"1,500"`, "500")
        false      quote(`"10:30"`, "30")
        false      quote(`"by -5"`, "5")
        false      quote(`"by −$5"`, "$5")
        false      quote(`"(5)"`, "5")
        false      quote(`"(5%)"`, "5%")
        false      quote(`"(5) million"`, "(5)")
        false      quote(`"COVID-19"`, "-19")
        false      quote(`"v.5"`, ".5")
        true       quote(`"by -5"`, "-5")
        false      quote(`"10²"`, "10")
        false      quote(`"10⁻³"`, "10")
        ambiguous  quote(`"1 234"`, "234")
        ambiguous  quote(`"1 234"`, "1")
        true       quote(`"of 1 234 men"`, "1 234")
        true       quote(`"2019 234"`, "234") and quote(`"1 2345"`, "1")
        false      quote(`"Over the whole of the year that ended in March, sales rose by 1.5 points"`, "5 points")
        true       number(quote(`"by −5"`, "-5")) == -5
        missing    number(quote(`"15"`, "5")) == 5
        missing    date(quote(`"on 11 May 2026"`, "1 May 2026")) == "2026-05-01"
        true       quote(`"fell—5  times"`, "5 times")
    """,
}


@pytest.mark.parametrize("topic", QUOTES)
def test_quotes(topic):
    assert_table(QUOTES[topic])


def assert_paged(pages, cases):
    document = Document("r.pdf", "".join(pages), page_starts=list(accumulate(map(len, pages[:-1]), initial=0)))
    ground = IndexedEvidence(Brief(), {"r": Source(document, ("r",), "r.pdf")})
    assert_outcomes(cases, Judgement(ground, Candidate(tuple(f'quote(r, "{words}")' for _, words in cases))).claims)


def test_quotes_across_pages():
    assert_paged(["sales 1", "rose"], [("ambiguous", "sales rose")])
    assert_paged(["a sales " + "x" * 398, "x" * 398 + " rose"], [("ambiguous", "sales rose")])
    assert_paged(["resales 1", "rose, sales 2", "rose"], [("ambiguous", "sales rose")])
    assert_paged(["x\r\n" * 500 + "sales 1", "rose" + " x" * 500], [("ambiguous", "sales rose")])
    filler = "Some  more   words. " * 40
    pages = [f"{filler}Then net sales\nPage 1\n", f"Report\nrose very sharply. {filler}costs\n2\n", f"fell. {filler}"]
    cases = [
        ("ambiguous", "sales rose"),
        ("ambiguous", "net sales rose"),
        ("ambiguous", "sales rose very sharply"),
        ("ambiguous", "Then net sales rose very"),
        ("ambiguous", "costs fell"),
        ("false", "sales fell"),
        ("false", "Then sales rose"),
        ("false", "sales rose sharply"),
        ("false", "ales rose"),
    ]
    assert_paged(pages, cases)


def test_passages_and_tool_results():
    source = {"source": "s", "sha256": "0", "text_sha256": "0", "origin": "s", "passages": [{"text": "sales rose"}]}
    results = [{"name": "found", "sources": [source]}, {"name": "tool", "data": {"n": 1}, "text": "one item"}]
    records = [{"id": each["name"], "source": "s", "observation": "o", "result": each} for each in results]
    table = """
        true       quote(found, "sales rose")
        missing    not quote(found, "sales fell")
        missing    count(found) == 1
        missing    all("fell" not in r.text for r in found)
        true       quote(tool, "one item")
        false      quote(tool, "two items")
    """
    assert_table(table, brief={"evidence": records})


def test_a_folder_is_quoted_whole(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").write_text("first\n")
    (tmp_path / "notes" / "b.html").write_text("<p>one</p>\n\n\n\n<p>Second</p>\n")
    cases = [
        ("true", 'quote(notes, "Second")'),
        ("ambiguous", 'quote(notes, "second")'),
        ("true", '[(r.line, r.text) for r in notes if r.text != ""] == [(1, "first"), (1, "one"), (5, "Second")]'),
        ("true", 'notes[0].path.endswith("a.txt")'),
    ]
    evidence = reason.load(files=["notes"], root=tmp_path)
    assert_outcomes(cases, reason.check(evidence=evidence, candidate=[check for _, check in cases]).claims)


CELLS = {
    "labels and sections": (
        ",2019,2018\nOwner’s  pay – net:,1,2\nCurrent:,,\nTax,3,4\n,,\nFees,5,6\nDeferred,,\nTax,7,8\n,9,10\n",
        """
        true       cell(t, "owner's pay - NET", 2019) == 1
        true       cell(t, "Tax", 2018, "Current") == 4 and cell(t, "Tax", 2018, section="Deferred") == 8
        true       cell(t, "Fees", 2019, "Current") == 5 and cell(t, "Fees", 2019, None) == 5
        missing    cell(t, "Fees", 2019, "Deferred") == 5
        ambiguous  cell(t, "Tax", 2019) > 0
        missing    cell(t, "", 2019) == 9
        missing    cell(t, "Fees", "") > 0
        missing    cell(t, "Fees", 2017) > 0
        missing    cell(t, 2019, "Fees") == 5
        mismatch   cell(`[{"a": 1}]`, "a", "a") == 1
        missing    cell(t, "Fees", 2019, "Deferred".lower()) == 5
        """,
    ),
    "words of a header": (
        "Region,Net sales,Net sales growth,Cost $,Cost %,Rate 1.5,Age <5\nEU,1,2,3,4,5,6\n",
        """
        true       cell(t, "EU", "sales net") == 1 and cell(t, "EU", "growth") == 2
        ambiguous  cell(t, "EU", "sales") > 0
        true       cell(t, "EU", "cost %") == 4 and cell(t, "EU", "region cost $") == 3
        missing    cell(t, "EU", "region") > 0
        missing    cell(t, "EU", "gross sales") > 0
        missing    cell(t, "EU", "rate 5") > 0
        missing    cell(t, "EU", "age >5") > 0
        """,
    ),
    "a header named in full": (
        ",2019,2019\n,Sales,Sales growth\nEU,1,2\n",
        """
        true       cell(t, "EU", "Sales") == 1
        ambiguous  cell(t, "EU", 2019) > 0
        """,
    ),
    "merged headers": (
        ",2019,,,2018,\n,a,b,c,a,b\nEU,1,2,3,4,5\n",
        """
        true       cell(t, "EU", "2019 c") == 3 and cell(t, "EU", "2019 a") == 1 and cell(t, "EU", "2018 b") == 5
        missing    cell(t, "EU", "2018 c") > 0
        """,
    ),
    "centred headers": (
        ",,2019,,,2018,,\n,a,b,c,d,e,f,g\nEU,1,2,3,4,5,6,7\n",
        """
        true       cell(t, "EU", "2019 b") == 2 and cell(t, "EU", "2018 e") == 5 and cell(t, "EU", "c") == 3
        ambiguous  cell(t, "EU", "2019 a") > 0
        ambiguous  cell(t, "EU", "2019 c") > 0
        ambiguous  cell(t, "EU", "2018 d") > 0
        ambiguous  cell(t, "EU", "2018 g") > 0
        ambiguous  cell(t, "EU", "2019") > 0
        missing    cell(t, "EU", "2018 a") > 0
        missing    cell(t, "EU", "2019 g") > 0
        """,
    ),
    "evenly spread headers": (
        ",,,2019,,,2018,\n,,a,b,c,a,b,c\n,EU,1,2,3,4,5,6\n",
        """
        true       cell(t, "EU", "2019 c") == 3 and cell(t, "EU", "2018 a") == 4
        """,
    ),
    "spacer columns": (
        ",2019,,,2018,,\nEU,$,1,),2,,%\nUS,,3,,4,5,\nUK,$,6,%,,7,\n",
        """
        true       cell(t, "EU", 2019) == 1 and cell(t, "US", 2019) == 3 and cell(t, "UK", 2019) == 6
        ambiguous  cell(t, "EU", 2018) > 0
        ambiguous  cell(t, "UK", 2018) > 0
        """,
    ),
    "a second table below": (
        ",,2019,2018\n,A,1,2\n,Plan,2020,2021\n,B,3,4\n,Year ended,2017,2016\n,C,5,6\n,,Low,High\n,D,7,8\n"
        ",,-,n/a\n,E,9,10\n,,11,2012\n,F,13,14\n,(in millions),2015,2014\n,G,15,16\n",
        """
        true       cell(t, "B", 2019) == 3 and cell(t, "Plan", 2018) == 2021
        true       cell(t, "C", 2017) == 5 and cell(t, "D", "High") == 8 and cell(t, "G", 2014) == 16
        true       cell(t, "E", "Low") == 9 and cell(t, "F", "High") == 14
        missing    cell(t, "C", 2019) > 0
        missing    cell(t, "D", 2017) > 0
        missing    cell(t, "G", "Low") > 0
        """,
    ),
    "where the headers end": (
        "Costs,,\n,Plan,Actual\n,(1),(2)\nYear,2019,2018\nRent,$ -,—\nPay,1,2\n",
        """
        true       cell(t, "Pay", "costs plan 2019") == 1
        missing    cell(t, "Year", "Plan") == 2019
        true       cell(t, "Rent", "Actual") is None
        missing    cell(t, "Pay", "rent plan") == 1
        """,
    ),
    "a table of words": (
        "Name,Role,Town\nAda,chief,Bath\nBob,clerk,York\n",
        """
        true       cell(t, "Ada", "Role") == "chief"
        missing    cell(t, "Bob", "chief") == "clerk"
        missing    cell(t, "Name", "Role") == "Role"
        """,
    ),
    "centred words beside a corner": (
        "Tons,,East,,,West,,\n,a,b x,b y,d,e,f,g\nEU,1,2,3,4,5,6,7\n",
        """
        ambiguous  cell(t, "EU", "tons east") > 0
        ambiguous  cell(t, "EU", "east b") > 0
        """,
    ),
    "headers that are not evenly spread": (
        ",2019,2018,,\n,a,a,b,c\nEU,1,2,3,4\n",
        """
        true       cell(t, "EU", "2019") == 1 and cell(t, "EU", "2018 a") == 2
        """,
    ),
    "short rows": (
        "Region,2019,,2018\n,a,b,a,b\nEU,1,2,3,4\nUS,5\nUK,6,7,8,9\n",
        """
        true       cell(t, "EU", "2018 b") == 4 and cell(t, "US", "2018 b") is None
        """,
    ),
    "figures without a label": (
        ",1\n,5\nA,3\n",
        """
        true       cell(t, "A", 1) == 3
        missing    cell(t, "A", 5) == 3
        """,
    ),
    "a first row of a dash and a year": (
        ",Plan,Built\n,-,2017\nB,4,5\n",
        """
        true       cell(t, "B", "Built") == 5
        missing    cell(t, "B", 2017) == 5
        """,
    ),
    "no headers": (
        "A,1,2\nB,3,4\n",
        """
        missing    cell(t, "B", 1) == 3
        """,
    ),
    "a column without a header": (
        ",,Size,Weight\nA,1,2,3\n",
        """
        missing    cell(t, "A", "") == 1
        """,
    ),
    "figures in one column": (
        ",Plan,Note\nUnit,tons,12e45678\nA,1,late\n",
        """
        true       cell(t, "A", "tons") == 1
        missing    cell(t, "Unit", "Plan") == "tons"
        """,
    ),
    "first rows that look like headers": (
        ",2019,2018\nLoss,(1),(2)\nYearly plan,2020,2021\nMidyear plan,2020,2021\nYear end,May,June\nA,3,4\n"
        ",2017,2016\nRent,$ -,$ -\nB,5,6\n,2015,2014\n,7,8\nC,9,10\n",
        """
        true       cell(t, "Loss", 2019) == -1 and cell(t, "A", 2019) == 3
        missing    cell(t, "A", 2020) == 3
        missing    cell(t, "A", "May") == 3
        missing    cell(t, "B", "$ 2017") == 5
        missing    cell(t, "C", 7) == 9
        """,
    ),
    "a label on very many rows": (
        ",2019\nA,1\n,2018\n" + "A,2\n" * 49 + ",2019\nA,3\n",
        """
        ambiguous  cell(t, "A", 2019) == 1
        """,
    ),
}


@pytest.mark.parametrize("topic", CELLS)
def test_cells(topic, tmp_path):
    sheet, table = CELLS[topic]
    assert_table(table, tmp_path, {"t.csv": sheet})


def test_blank_cells_of_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in ([None, 2019, None], [None, "a", "b"], ["EU", 1, 2]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    cases = [("ambiguous", 'cell(t, "EU", 2019) == 1'), ("true", 'cell(t, "EU", "2019 b") == 2')]
    evidence = reason.load(files=["t.xlsx"], root=tmp_path)
    assert_outcomes(cases, reason.check(evidence=evidence, candidate=[check for _, check in cases]).claims)
