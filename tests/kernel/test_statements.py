"""A true check supports no sentence whose figures it does not bear out."""

import pytest

import reason

EVIDENCE = reason.load(
    data={"now": 9_700_000, "before": 9_031_657, "change": -4.5, "due": "2026-10-15", "us": "10/15/2026"}
)
GROWTH, MILLIONS = "about((now / before - 1) * 100, 7.4)", "about(now / 1e6, 9.7)"


@pytest.mark.parametrize(
    ("check", "right", "wrong"),
    [
        (GROWTH, "It grew 7.4%.", "It grew 1%."),
        (GROWTH, "It grew 7%.", "It grew 100%."),
        (GROWTH, "It changed +7.4%.", "It changed -7.4%."),
        ("change == -4.5", "It fell 4.5%, so by −4.5%.", "It changed +4.5%."),
        (MILLIONS, "It is €9.7 million.", "It is €1 million."),
        (MILLIONS, "It is €9.7m.", "It is €9.7bn."),
        (MILLIONS, "Sales - 9.7 million.", "Sales: -€9.7 million."),
        ("round(change, 1) < 0", "It fell 4.5 points.", "It fell 1 point."),
        ("due == '2026-10-15'", "It is due on 15 October 2026.", "It is due on 10 October."),
        ("due == '2026-10-15'", "It is due on Oct. 15th.", "It is due on December 15, 2026."),
        ("date(us) == '2026-10-15'", "It is due on October 15, 2026.", "It is due on 15 May."),
    ],
)
def test_a_sentence_and_its_false_twin(check, right, wrong):
    claims = reason.check(
        evidence=EVIDENCE, candidate=[{"check": check, "statement": s} for s in (right, wrong)]
    ).claims
    assert [[problem.code for problem in claim.problems] for claim in claims] == [[], ["unchecked_statement"]]
