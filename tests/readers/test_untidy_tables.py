"""A guess never decides a verdict, and a clean file stays decided."""

import json

import pytest

import reason
from tests.support import CORPORA, decide, needs_corpora

UNSURE = "ambiguous_value"
ROWS = "name,n\nAl,11\nBo,25\nCy,60\n"


@pytest.mark.parametrize(
    ("content", "check", "option"),
    [
        (ROWS + "Total,45\n", "sum(r.n for r in t) == 141", "subtotals=keep"),
        (ROWS + "Yhteenveto,96\n", "sum(r.n for r in t) == 96", "subtotals=skip"),
        (ROWS + "Closing balance,500\n", "len(t) == 3", "subtotals=skip"),
        ("name,n\nWorld,96\nAl,11\nBo,25\nCy,60\n", "len(t) == 3", "subtotals=skip"),
        (ROWS + "\nday,hits\nMon,4\n", "len(t) == 3", "last_line=4"),
        (ROWS + "\nname,n\nAl,4\n", "t[0].n == 4", "header_line=6"),
        ("name,n\nAl,1\nLINK DOWN\nBo,5\n", "len(t) == 2", "odd_rows=skip"),
        ("day,text,out,in\n1 May 2026,CARD,6,\n,SHOP\n2 May 2026,FEE,1,\n", "len(t) == 3", "odd_rows=keep"),
        ("job,state\nbuild,failed\na,ok,x\nb,ok,x\nc,ok,x\n", "len(t) == 2", "header_line=3"),
        ("a,b,n\nEU,P,10\nEU,R,25\nEU Ergebnis,,35\nUS,N,7\n", "len(t) == 3", "subtotals=skip"),
        ("name,n\nA,10.4\nB,25.4\nC,10.5\nAll regions,46.4\n", "len(t) == 3", "subtotals=skip"),
        ("name,n\nOpening balance,100\nA,-10\nB,25\n", "len(t) == 2", "subtotals=skip"),
        (ROWS + "\ncountry,2025\nX,5\nY,6\n", "len(t) == 3", "last_line=4"),
        ("name,role\nAl,dev\nBo,ops\n\ncity,land\nRome,IT\n", "len(t) == 2", "last_line=3"),
        ("Income\n" + ROWS + "\nCosts\nname,n\nX,5\n", "len(t) == 3", "last_line=5"),
        ("lat,temp\ndeg_north,deg_C\n40.1,5.2\n40.1,7.5\n", "len(t) == 2", "odd_rows=skip"),
        ("day,n\n1,10\n#2,25\n3,7\n4,8\n", "len(t) == 3", "odd_rows=skip"),
        ('n\n10\n""\n32\n', "len(t) == 3", "odd_rows=keep"),
        ("land,n\nDE,1\nNA,5\n", "all(r.land is not None for r in t)", "missing="),
        ("land,n\nDE,1\nNA,5\n", "t[1].land is None", "missing=NA"),
    ],
)
def test_what_could_be_data_or_not_is_undecided_until_an_option_says(tmp_path, content, check, option):
    name, value = option.split("=")
    assert decide(tmp_path, "t.csv", content, check) == [UNSURE]
    assert decide(tmp_path, "t.csv", content, check, **{name: int(value) if value.isdecimal() else value}) == [True]


def test_an_unsure_row_bears_only_on_what_it_would_change(tmp_path):
    checks = ["sum(r.n for r in t if r.name != 'Total') == 96", "all(r.n > 0 for r in t)", "t[2].n == 60"]
    changed = ["all(r.n != 45 for r in t)", "t[-1].n == 60"]
    assert decide(tmp_path, "t.csv", ROWS + "Total,45\n", *checks, *changed) == [True] * 3 + [UNSURE] * 2


@pytest.mark.parametrize(
    ("content", "check"),
    [
        ("k,n,m\na,1,10\nb,2,20\nc,3,30\n", "len(t) == 3"),
        ("name,n\n----,---\nA,10\nB,32\n\n(2 rows affected)\n", "len(t) == 2"),
        (ROWS + "Average,32\n", "len(t) == 3"),
        (ROWS + "Totaal,96\nMean,32.0\n", "len(t) == 3"),
        ("# made, at night\nid,name\n1,a\n# more\n2,b\n", "len(t) == 2"),
        ("age,n\nTOTAL,4\nTOTAL,9\n", "len(t) == 2"),
        ("tag\nred\nblue;green\n", "len(t) == 2"),
        ("k,x,note\na,5,ok\nb,N/A,N/A\n", "t[1].x is None and t[1].note is None"),
        ("land,n\nDE,1\nNA,5\n", "only(r.n for r in t if r.land == 'NA') == 5"),
        ('id,n\n="0042",1\n', "t[0].id == '0042'"),
        ("k;n\na;12,50-\nb;100,00\n", "sum(r.n for r in t) == 87.5"),
        ("day\n2026.04.19.\n2026. 4. 17.\n2026年4月20日\n", "min(r.day for r in t) == '2026-04-17'"),
        ("k,took\na,36:00:00\nb,6:30:00\n", "t[0].took > t[1].took and sum(r.took for r in t) == '42:30:00'"),
        ("k,at\na,9:30 am\nb,1:05 PM\n", "t[1].at - t[0].at == '3:35:00'"),
        ('"k","n"\n"5\' 9\\"","1"\n"a \\"b\\"","2"\n', "t[1].k == 'a \"b\"' and len(t) == 2"),
        ('"path","n"\n"C:\\dir\\","1"\n', "t[0].path.endswith('dir\\\\')"),
        ("grade\nA\nA-\nC++\nC\n", "len({r.grade for r in t}) == 4"),
    ],
)
def test_what_a_file_makes_plain_is_decided(tmp_path, content, check):
    assert decide(tmp_path, "t.csv", content, check) == [True]


@pytest.mark.parametrize(
    ("content", "check", "code"),
    [
        ("k\nEU\nEU.\n", "count(r for r in t if r.k == 'EU') == 1", UNSURE),
        ("k\nNorth-East\nNorth East\n", "len({r.k for r in t}) == 2", UNSURE),
        ("k\nＥＵ\n", "t[0].k != 'EU'", UNSURE),
        ("k\n06:00\n", "t[0].k != '6:00'", UNSURE),
        ("k\n1:30\n", "t[0].k > 2", "type_mismatch"),
        ("k,rate\na,50%\nb,0.25\n", "max(r.rate for r in t) == 50", UNSURE),
    ],
)
def test_values_with_two_readings(tmp_path, content, check, code):
    assert decide(tmp_path, "t.csv", content, check) == [code]


def test_records_have_the_conventions_of_a_table(tmp_path):
    records = [{"day": "15/01/2026", "n": 1, "note": ""}, {"day": "03/02/2026", "n": "NA", "note": "x"}]
    check = "t.rows[1].day < '2026-03-01' and t.rows[1].n is None and t.rows[0].note == ''"
    assert decide(tmp_path, "t.json", json.dumps({"rows": records}), check) == [True]
    data = {"t": {"rows": records}, "gap": {"n": float("nan")}}
    assert reason.check(check, "gap.n is None", evidence=reason.load(data=data))


def test_check_shows_what_was_set_aside_and_the_labels_that_there_are(shell):
    shell.write("t.csv", ROWS + "Di,NA\nTotal,96\n")
    done = shell.run("check", "count(r for r in t if r.name == 'Ed') == 0", "-e", "t.csv")
    assert "t.csv: line 6 is a closing total" in done.stderr
    assert 'no row has "Ed"; choose from: Al, Bo, Cy, Di' in done.stdout
    assert "number, 1 empty" in shell.run("facts", "-e", "t.csv").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [("échec\n".encode() + b"\xff", "stray bytes"), (b"\x89PNG\r\n\x1a\n\0", "a PNG image")],
)
def test_what_cannot_be_read_as_text_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(reason.InputError, match=cause):
        decide(tmp_path, "t.log", content)


@needs_corpora
def test_every_table_from_wikipedia_loads():
    paths = sorted((CORPORA / "wikitablequestions").rglob("*.csv"))
    assert all(len(reason.load(files={"t": path}).namespace.read(("t",))) for path in paths)
    assert len(paths) > 100


@pytest.mark.parametrize(("city", "encoding"), [("Москва", "cp1251"), ("Łódź", "cp1250"), ("Zürich", "mac_roman")])
def test_another_code_page_is_not_taken_for_windows_1252(tmp_path, city, encoding):
    content, check = f"city,n\n{city},1\n".encode(encoding), f"t[0].city == '{city}'"
    with pytest.raises(reason.InputError, match="encoding"):
        decide(tmp_path, "t.csv", content, check)
    assert decide(tmp_path, "t.csv", content, check, encoding=encoding) == [True]


def test_a_failure_that_only_nodes_comments_show_is_no_pass(tmp_path):
    report = '<testsuites><testsuite name="a"><testcase name="b"/></testsuite><!-- fail 1 --></testsuites>'
    assert decide(tmp_path, "t.xml", report, "t.failed == 0") == ["conflicting_evidence"]
