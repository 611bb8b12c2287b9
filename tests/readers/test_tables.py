"""A table gives the same answers however it was saved, or says why it cannot."""

import json

import pytest

import reason
from tests.support import CORPORA, needs_corpora

CLEAN = "name,day,amount\nMüller,2026-01-25,1234.50\nCedar,2026-02-03,0.25\nAcme,2026-03-04,10\n"
CHECKS = [
    "sum(r.amount for r in t) == 1244.75",
    "len(t) == 3",
    't[0].name == "Müller"',
    'date(t[2].day) == "2026-03-04"',
]
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "pipes": CLEAN.replace(",", " | "),
    "declared": "sep=;\n" + CLEAN.replace(",", ";"),
    "german": "Name;Day;Amount\nMüller;25.01.2026;1.234,50 €\nCedar;03.02.2026;0,25 €\nAcme;04.03.2026;10 €\n",
    "american": 'name,day,amount\nMüller,1/25/2026,"$1,234.50"\nCedar,2/3/2026,$0.25\nAcme,3/4/2026,$10\n',
    "titled": "Sales, first quarter\n\nAll regions,,\n" + CLEAN,
    "gaps": CLEAN.replace("\nCedar", "\n\n,,\n \nCedar") + "\n\n",
    "totalled": CLEAN + "Total,,1244.75\n",
    "named_total": CLEAN + "Total sales,,1244.75\n",
    "footnote": CLEAN + "\nSource: the ledger\n",
    "header_twice": CLEAN.replace("Cedar", "name,day,amount\nCedar"),
    "trailing_separator": CLEAN.replace("\n", ",\n"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "units": CLEAN.replace("amount\n", "amount\n,,(EUR)\n"),
    "decomposed": CLEAN.replace("ü", "u\u0308"),
}


def test_every_way_of_saving_gives_the_same_answers(shell):
    files = [f"-e{name}={shell.write(f'{name}.csv', content)}" for name, content in SAVED.items()]
    checks = [
        check.replace("in t", f"in {n}").replace("(t", f"({n}").replace("t[0]", f"{n}[0]")
        for n in SAVED
        for check in CHECKS
    ]
    assert shell.outcomes(checks, *files) == dict.fromkeys(checks, True)


@pytest.mark.parametrize(
    ("content", "check", "cause", "option"),
    [
        ("a;b\nx;1.234\n", "t[0].b == 1234", "could be 1.234 or 1234", "decimal=,"),
        ("a,b\nx,03/04/2026\n", 'date(t[0].b) == "2026-04-03"', "could be 2026-04-03 or 2026-03-04", "date_order=dmy"),
        ("10,a\n20,b\n", "len(t) == 2", "t.csv:1 is taken as the header", "header_line=0"),
        ("a,b\nx,1\ny,2\n,3\n", "sum(r.b for r in t) == 3", "t.csv:4 is without a label", "subtotals=skip"),
        ("a,b\nx,1\nSubtotal,1\ny,2\n", "sum(r.b for r in t) == 3", "t.csv:3 is labelled as a total", "subtotals=skip"),
        (
            "a,b\nx,1\ny,5\nTotal Oil,2\n",
            "sum(r.b for r in t) == 8",
            "t.csv:4 is labelled as a total",
            "subtotals=keep",
        ),
    ],
)
def test_what_is_ambiguous_is_named_until_an_option_settles_it(shell, content, check, cause, option):
    shell.write("t.csv", content)
    [claim] = shell.claims([check], "-e", "t.csv")
    assert claim["problems"][0]["code"] == "ambiguous_value"
    assert cause in claim["problems"][0]["message"]
    assert shell.run("check", check, "-e", "t.csv", "--option", f"t.{option}", "-o", "a.json").returncode == 0
    assert shell.run("verify", "a.json").returncode == 0


def test_rows_that_do_not_fit_are_not_guessed_at(shell):
    files = {
        "wide": "a,b\nx,1\ny,1,234\nz,2\n",
        "cut": "a,b,c\nx,1,2\ny,1,2\nz",
        "twice": "a,b,b\nx,1,2\n",
        "bare": "a,b\n",
    }
    expected = {
        "sum(r.b for r in wide) == 3": "ambiguous_value",
        "any(r.b == 2 for r in wide)": True,
        "len(cut) == 3": "ambiguous_value",
        "twice[0].b == 1": "ambiguous_value",
        'twice[0].a == "x"': True,
        "count(r for r in bare if r.b > 1) == 0": "empty_selection",
    }
    assert shell.outcomes(expected, *(f"-e{shell.write(f'{n}.csv', text)}" for n, text in files.items())) == expected


def test_a_glob_stacks_tables_that_each_keep_their_own_conventions(shell):
    shell.write("months/1.csv", "a;b\nx;1.000\ny;0,5\n")
    shell.write("months/2.csv", "B,A\n1.000,z\n")
    shell.write("months/3.csv", "a,b\n")
    [claim] = shell.claims(["sum(r.b for r in t) == 1001.5"], "-e", "t=months/*.csv")
    assert claim["state"] == "supported"
    assert [(w["file"], w["line"]) for w in claim["witnesses"][1:]] == [
        ("months/1.csv", 2),
        ("months/1.csv", 3),
        ("months/2.csv", 2),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [('a,b\n"x,1\n', "cut short"), (b"\x00\x01\x02\x81\x8d", "not text"), ('[{"a": 1}]', "holds JSON")],
)
def test_what_is_no_table_is_refused(shell, content, cause):
    done = shell.run("facts", "-e", shell.write("t.csv", content))
    assert (done.returncode, cause in done.stderr) == (1, True)


@needs_corpora
@pytest.mark.parametrize("path", sorted(CORPORA.glob("csv-spectrum/csvs/*.csv")), ids=lambda path: path.stem)
def test_csv_spectrum(path):
    table = reason.load(files={"t": path}).namespace.read(("t",))
    rows = [{name: table.column(name).at(row) or "" for name in table.header} for row in range(len(table))]
    expected = json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_text())
    assert rows == [{name: cell.strip() for name, cell in row.items()} for row in expected]


def test_odd_rows_are_found_anywhere_in_a_long_table(shell):
    rows = [f"n{i},{i}" for i in range(3_000)]
    rows[700:700], rows[1_900:1_900] = [",", "Subtotal,9"], ["name,amount"]
    shell.write("t.csv", "\n".join(["name,amount", *rows, "Total,1"]))
    checks = ["sum(r.amount for r in t) == 4498500 and len(t) == 3000", "all(r.amount != 2500 for r in t)"]
    total, every = shell.claims(checks, "-e", "t.csv", "--option", "t.subtotals=skip")
    assert total["state"] == "supported"
    assert every["witnesses"][1] == {"file": "t.csv", "line": 2505, "value": "name=n2500, amount=2500"}


def test_a_quote_in_plain_tsv_swallows_no_row(shell):
    shell.write("plain.tsv", 'name\tn\n"Big" disk\t1\n5" disk\t2\n')
    assert shell.run("check", "sum(r.n for r in plain) == 3", "-e", "plain.tsv").returncode == 0
    done = shell.run("facts", "-e", shell.write("t.tsv", 'name\tn\n"big\t1\nc"\t2\n'))
    assert (done.returncode, done.stderr[:15]) == (1, "error: t.tsv:2:")


def test_a_column_of_names_is_not_taken_for_a_title_and_a_table(shell):
    given = ("check", "len(t) == 2", "-e", shell.write("t.csv", "name\nSmith; John\nDoe; Jane\n"))
    assert "one column, or a title" in shell.run(*given).stderr
    assert shell.run(*given, "--option", "t.separator=tab").returncode == 0
