import io
import zipfile

import pytest

from reason.readers import registry
from reason.readers.documents import isolation
from reason.readers.file import File
from reason_contracts.errors import InputError
from tests.support import decide


def read(name, data):
    file = File(data.encode() if isinstance(data, str) else data, name)
    return registry.read([file], [registry.reader_for(file)]).value


def refusal(name, data):
    with pytest.raises(InputError, match=name) as caught:
        read(name, data)
    return caught.value.code


def pdf(*pages):
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n"


def says(operators):
    return f"BT /F 12 Tf 14 TL 50 700 Td {operators} ET"


def epub(changes):
    items = "".join(f'<item id="{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in "ab")
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="o/p.opf"/></container>',
        "o/p.opf": f'<package>{items}<itemref idref="b"/><itemref idref="a"/></package>',
        "o/a.xhtml": '<link rel="stylesheet" href="s.css"/><p>Second</p><p class="x">unseen</p>',
        "o/b.xhtml": "<head><title/></head><p>First</p>",
        "o/s.css": ".x { display: none }",
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in (parts | changes).items():
            if text:
                archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>1</p><p>2<br>3</p><table><tr><td>4<td>5</table>", "1\n2\n3\n4\t5"),
        ("un<b>safe</b>\n &amp; <!-- no --><script>no</script>so", "unsafe & so"),
        ("10<sup>2</sup> 2<sup>1.5</sup> 1<sup>st</sup> H<sub>2</sub>O", "10² 2^(1.5) 1st H₂O"),
        ("is <del>not</del> safe", "is [struck out] safe"),
        ("a<i hidden>b</i><i style='DISPLAY:\n none'>c</i>", "a"),
        ("<style>.t.on{display:block}.t{display:none}</style><p class=t>a<p class='t on'>b", "b"),
        ("<style>@media print{p{display:none}}</style><p>a", "a"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ("<meta charset=koi8-r><p>да".encode("koi8-r"), "да"),
    ],
)
def test_html_is_what_a_reader_sees(markup, text):
    assert read("a.html", markup)["text"] == text


@pytest.mark.parametrize(
    "css",
    [
        "a{background:url(/*)}p{display:none}",
        "<!-- p{display:none} -->",
        "p{display:none;b{color:red}}",
        r"p{display:n\6f ne}",
        "p{display:none",
        "body p{display:none}p{display:block}",
        'p[title="a,b"]{display:none}',
    ],
)
def test_css_syntax_does_not_reveal_hidden_text(css):
    assert read("a.html", f'<style>{css}</style>shown<p title="a,b">hidden')["text"] == "shown"


def test_lines_of_the_source():
    page = read("a.html", "<body>\n<p>a\nb</p>\n<!--\n-->\n<p>c</p>\n<p\nid=x>d</p>\n")
    assert list(zip(page["lines"], page.source_lines, strict=True)) == [("a b", 2), ("c", 6), ("d", None)]
    notes = read("a.md", "# T\n\n*a*\n~~b~~\n\n```\n<c>\n```\n\n|k|v|\n|-|-|\n|x|1|\n")
    assert notes["text"] == "T\na\n[struck out]\n<c>\nk\tv\nx\t1"
    assert notes.source_lines == [1, 3, 4, 7, 10, 12]
    assert list(notes["tables"][0].lines) == [12]


def test_spans_repeat_labels_but_not_figures():
    rows = "<tr><th>k<th>v<th>w<tr><td rowspan=2>a<td rowspan=2>5<td>1<tr><td>2<tr><td colspan=2>b<td>3"
    struck = "<tr style='text-decoration:line-through'><td>c<td>7<td>8"
    table = read("a.html", f"<table>{rows}{struck}</table>")["tables"][0]
    expected = [["a", "5", "1"], ["a", "", "2"], ["b", "", "3"], ["[struck out]"] * 3]
    assert [table.peek(row) for row in range(len(table))] == expected


def test_a_log_loses_its_colours():
    assert read("a.log", "\x1b[31m3\x1b[0m failed\r\n")["text"] == "3 failed\n"


def test_pdf_pages():
    power = "(10) Tj /F 8 Tf 4 Ts (2) Tj"
    document = read("a.pdf", pdf(says("(One) Tj (two 25) '"), "", "0 0 99 99 re f", says(power)))
    assert document["text"] == "One\ntwo 25\n\n\n10²"
    assert (document.page_starts, document.unread_pages) == ([0, 11, 12, 13], [3])


def placed(*pieces):
    return " ".join(f"BT /F 12 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in pieces)


def test_a_quote_follows_the_page_as_it_is_read(tmp_path):
    columns = placed(
        *((50, 700, "The old mill was"), (300, 700, "shut in May by the")),
        *((50, 686, "sold to a rival."), (300, 686, "storm, the port said.")),
    )
    cells = placed((50, 700, "Elm 37"), (50, 686, "Oak 45"), (300, 686, "Closed"), (300, 700, "Open"))
    marks = says("(It was harmless) Tj /F 8 Tf 4 Ts (14) Tj /F 12 Tf 0 Ts ( on 80 m) Tj /F 8 Tf 4 Ts (2) Tj")
    expected = {
        "The old mill was sold to a rival.": True,
        "The old mill was shut in May": "ambiguous_value",
        "Elm 37 Open": True,
        "Closed Open": "ambiguous_value",
        "It was harmless on 80 m²": True,
        "80 m2": "ambiguous_value",
    }
    checks = (f"quote(t, {words!r})" for words in expected)
    assert decide(tmp_path, "t.pdf", pdf(columns, cells, marks), *checks) == list(expected.values())


def test_text_that_cannot_be_seen_is_left_out():
    unseen = says("3 Tr (unpainted) Tj 0 Tr"), "1 g " + says("(white) Tj"), says("(barred) Tj") + " 40 695 99 18 re f"
    on_black = "40 695 99 18 re f 1 g " + says("(seen) Tj")
    assert read("a.pdf", pdf(*unseen, placed((900, 700, "outside")), on_black))["text"].split() == ["seen"]


def test_a_ruled_table_is_offered(tmp_path):
    rules = " ".join(f"{x} {y} 100 20 re S" for x in (45, 145) for y in (695, 675))
    cells = placed((50, 700, "Item"), (150, 700, "2026"), (50, 680, "Net sales"), (150, 680, "1,250"))
    assert decide(tmp_path, "t.pdf", pdf(f"{rules} {cells}"), "cell(t.tables[0], 'Net sales', '2026') == 1250") == [
        True
    ]


def test_epub_follows_its_reading_order():
    assert read("a.epub", epub({}))["text"] == "First\nSecond"


REFUSED = [
    ("a.pdf", "words", "wrong_format"),
    ("b.pdf", pdf(says("(a) Tj"))[:-40], "malformed"),
    ("c.pdf", pdf("0 0 99 99 re f"), "no_text"),
    ("a.epub", epub({"o/a.xhtml": None}), "malformed"),
    ("b.epub", epub({"META-INF/encryption.xml": '<e><CipherReference URI="o/a.xhtml"/></e>'}), "encrypted"),
    ("a.html", "<table><tr><td colspan=999999999>a", "too_large"),
    ("b.html", "<div>" * 500, "too_large"),
    ("c.html", "<style>p{width:" + "1" * 5_000, "too_large"),
    ("d.html", "<style>p" + "(" * 5_000 + ")" * 5_000 + "{display:none}", "too_large"),
    ("a.md", ">" * 150 + " a", "too_large"),
]


@pytest.mark.parametrize(("name", "data", "code"), REFUSED, ids=[case[0] for case in REFUSED])
def test_refusals(name, data, code):
    assert refusal(name, data) == code


def test_the_child_has_a_deadline(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_SECONDS", 0.001)
    assert refusal("a.pdf", pdf(says("(a) Tj"))) == "too_slow"


def test_the_child_has_a_memory_cap(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_MEMORY", 100 * 2**20)
    assert refusal("a.html", "word\n" * 3 * 10**6) == "too_large"


def test_the_child_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "pypdfium2.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    assert read("a.pdf", pdf(says("(a) Tj")))["text"] == "a"
