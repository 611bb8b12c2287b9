"""Auditing a report, over HTTP and as `--format html`."""

import json
from base64 import b64encode

import pytest

ORDERS = "id,region,amount\n" + "".join(f"{n},{'US' if n % 2 else 'EU'},{10 * n}\n" for n in range(1, 25))
EU = "sum(r.amount for r in orders if r.region == 'EU')"
PROSE = "There were 24 orders. The EU amount was 1,500. We are pleased."
CHECKED_REPORT = f"""# Orders this quarter

We took **24 orders**. <!-- check: len(orders) == 24 --> The EU amount was 1,500<!-- check: {EU} -->. The team is
pleased with how it went. Refunds fell by 12%.

| Region | Amount |
|---|---|
| US | 1,440<!-- check: {EU.replace("EU", "US")} --> |
| EU | 1,650<!-- check: {EU} --> |

- The highest amount was 240. <!-- check: max(orders.amount) == 240 -->
- See <https://example.org/next> for what comes next.
"""


def encoded(**files):
    return {name.replace("_", "."): b64encode(text.encode()).decode() for name, text in files.items()}


UPLOADS = {"uploads": encoded(orders_csv=ORDERS)}


def found(result):
    return [(each["state"], *each.get("should_be", ())) for each in result["sentences"]]


@pytest.fixture
def server(serve):
    return serve()


def test_each_sentence_has_its_state_and_a_wrong_one_its_right_value(server):
    result = server("audit", report=CHECKED_REPORT, **UPLOADS)
    assert (result["verdict"], result["report"]) == ("reject", CHECKED_REPORT)
    assert found(result) == [
        ("supported",),
        ("contradicted", "1,560"),
        ("not_checked",),
        ("undecided",),
        ("supported",),
        ("contradicted", "1,560"),
        ("supported",),
        ("not_checked",),
    ]
    number = str(result["sentences"][1]["number"])
    edited = server("audit", report=CHECKED_REPORT, checks={number: [f"{EU} - 60"], "2": []}, **UPLOADS)["report"]
    assert f"**24 orders**. The EU amount was 1,500<!-- check: {EU} - 60 -->. The" in edited
    assert server.post("audit", report=PROSE, checks={"9": ["1 > 0"]})[0] == 400

    pages = [server("rows", check=f"{EU} == 1", start=start, **UPLOADS)["pages"][0] for start in (0, 10)]
    assert [(page["total"], len(page["rows"]), page["rows"][-1]) for page in pages] == [
        (12, 10, ["21", "20", "EU", "200"]),
        (12, 2, ["25", "24", "EU", "240"]),
    ]


def test_a_notebook_is_a_report_and_no_report_is_evidence_for_itself(server):
    cell = {
        "cell_type": "markdown",
        "metadata": {},
        "source": "There were 24 orders. <!-- check: len(orders) == 24 -->",
    }
    notebook = json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]})
    assert found(server("audit", report_file=encoded(a_ipynb=notebook), **UPLOADS)) == [("supported",)]
    circular = "Sales were 9. <!-- check: quote(memo, 'Sales were 9.') -->"
    assert found(server("audit", report=circular, uploads=encoded(memo_md="Sales were 9.\n"))) == [("undecided",)]


def test_a_model_writes_the_checks_that_are_lacking_and_rows_stay_private(shell, serve, model):
    private = "-e", shell.write("pay.csv", "name,pay\nAda,777\n"), "--option", "pay.private=true"
    server = serve(
        "-e", shell.write("orders.csv", ORDERS), *private, *model.says(["len(orders) == 24", f"{EU} == 1500", ""])
    )
    result = server("audit", report=PROSE)
    assert found(result) == [("supported",), ("contradicted", "1,560"), ("not_checked",)]
    assert found(server("audit", report=result["report"], use_model=False)) == found(result)
    assert server("audit", report=result["report"].replace("1,500", "1,560"), use_model=False)["verdict"] == "accept"
    assert (len(model.requests), server("rows", check="len(pay) > 0")["pages"]) == (1, [])
    assert "777" not in json.dumps(server("audit", report="Pay was 5<!-- check: sum(pay.pay) -->.", use_model=False))


def test_html_shows_the_report_and_a_long_one_leads_with_its_problems(shell):
    def page(text):
        flags = "-e", shell.write("orders.csv", ORDERS), "--format", "html"
        return shell.run("check", "--candidate", shell.write("r.md", text), *flags).stdout.partition("<main>")[2]

    short, long = page(CHECKED_REPORT), page("All is well.\n\n" * 50 + CHECKED_REPORT)
    assert all(each in short for each in ("<strong>24 orders</strong>", "gives 1,560.", "https://example.org/next"))
    assert ("The whole report" in short, "<script" in short) == (False, False)
    assert long.index("The EU amount") < long.index("The whole report") < long.index("All is well.")


def test_a_second_check_leaves_the_rest_of_the_report_as_it_was(server):
    checks = {"2": ["len(orders) == 24", "len(set(orders.region)) == 2"]}
    edited = server("audit", report=CHECKED_REPORT, checks=checks, **UPLOADS)["report"]
    assert edited == CHECKED_REPORT.replace("== 24 -->", "== 24 --> <!-- check: len(set(orders.region)) == 2 -->")

    report, values = "The EU amount was 1,560 and the US amount was 1,440.", [EU, EU.replace("EU", "US")]
    assert found(server("audit", report=report, checks={"1": values}, **UPLOADS)) == [("supported",)]
    assert found(server("audit", report=report, checks={"1": values[:1]}, **UPLOADS)) == [("undecided",)]

    report = f"Europe took $1,560<!-- check: {EU} -->."
    wording = {"aliases": {"Europe": "EU"}, "task": "Amounts are in dollars."}
    assert [server("audit", report=report, **UPLOADS, **more)["verdict"] for more in ({}, wording)] == [
        "unknown",
        "accept",
    ]
