import pytest

import reason
from reason.kernel.language.documents import Document
from reason.kernel.language.quotes import quote
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.work import Budget, Work

REPORT = """Annual report

Revenue rose to $1,496.5 million on 3 March 2026. Costs were 15 million, margin −3% and tax (16.6).
The ﬁrm’s well-
known plan is un-
safe, and we can't re-sign it—really. Cafe\u0301 sales: 10² units, 1 234 cups, 3-5 staff, growth¹ of .5 points.
東京都に行く
"""


def test_quotes_forgive_typesetting_and_nothing_else(shell):
    expected = {
        "rose to $1,496.5 million": True,
        "1,496.5 million": True,
        "The firm's well-known plan is unsafe": True,
        "well- known plan": True,
        "it-really": True,
        "really": True,
        "margin -3%": True,
        "Café sales": True,
        "(16.6)": True,
        "京都": True,
        "$1,496.5": False,
        "496.5 million": False,
        "5 million": False,
        "3%": False,
        "16.6": False,
        "safe": False,
        "we can": False,
        "resign": False,
        "sign it": False,
        "sales: 10": False,
        "102 units": False,
        "5 staff": False,
        "-5 staff": False,
        "5 points": False,
        "Revenue fell": False,
        "234 cups": "ambiguous_value",
        "growth of .5 points": True,
        "revenue rose": "ambiguous_value",
        " ": "invalid_check",
    }
    checks = {f"quote(report, {words!r})": outcome for words, outcome in expected.items()}
    assert shell.outcomes(checks, "-e", shell.write("report.txt", REPORT)) == checks


def test_a_quote_can_be_read_as_a_number_or_a_date(shell):
    expected = {
        'number(quote(report, "$1,496.5 million")) == 1496500000': True,
        'number(quote(report, "(16.6)")) < 0': True,
        'date(quote(report, "3 March 2026")) == "2026-03-03"': True,
        'number(quote(report, "$9 million")) > 0': "missing_evidence",
        'any(quote(line, "Annual report") for line in report.lines if line != "")': True,
    }
    assert shell.outcomes(expected, "-e", shell.write("report.txt", REPORT)) == expected


def test_the_witness_is_the_passage_or_else_the_nearest(shell):
    checks = ['quote(report, "firm\'s well-known plan")', 'quote(report, "Revenue rose to $1,596.5 million")']
    found, missed = (c["witnesses"][0] for c in shell.claims(checks, "-e", shell.write("report.txt", REPORT)))
    assert (found["line"], REPORT[found["start"] : found["end"]]) == (4, "ﬁrm’s well-\nknown plan")
    assert found["sentence"].endswith("it—really.")
    assert missed["value"] == "nearest: Revenue rose to $1,496.5 million on 3 March 2026."


def test_a_statement_may_say_no_more_than_its_quote():
    claims = [
        {"statement": s, "check": 'quote(d, "Costs were 15 million")'}
        for s in ("Costs were 15 million.", "Costs were low.")
    ]
    same, more = reason.check(evidence=reason.load(documents={"d": REPORT}), candidate=claims).claims
    assert (same.state, more.problems[0].code) == ("supported", "unchecked_statement")


@pytest.mark.parametrize(
    ("unread", "words", "cause"), [((), "sales rose sharply", "from page 1"), ((2,), "other words", "no text")]
)
def test_pages_can_leave_a_missing_quote_undecided(unread, words, cause):
    document = Document("r.pdf", "Then sales\nPage 1\nrose sharply.", page_starts=[0, 18], unread_pages=unread)
    with pytest.raises(Undecided) as raised:
        quote(Work(Budget(lambda: 0)), document, words)
    assert cause in raised.value.message


@pytest.mark.parametrize(
    ("statement", "quoted", "state"),
    [
        ("Shipping is free.", "Shipping is not free", "assumed"),
        ("It is safe.", "It is never safe", "assumed"),
        ("Buyers pay sellers.", "Sellers pay buyers", "assumed"),
        ("Shipping is not free.", "Shipping is not free", "supported"),
        ("The warranty lasts 24 months.", "warranty lasts 24 months", "supported"),
    ],
)
def test_a_statement_keeps_the_order_and_negations_of_its_quote(statement, quoted, state):
    text = "Shipping is not free. It is never safe. Sellers pay buyers. Our warranty lasts 24 months."
    claim = {"statement": statement, "check": f"quote(d, {quoted!r})"}
    assert reason.check(evidence=reason.load(documents={"d": text}), candidate=[claim]).claims[0].state == state
