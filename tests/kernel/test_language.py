"""The functions and operators, each with a value that holds and one that does not."""

import pytest

from tests.support import Shell, outcome

ORDERS = "id,Customer,region,Unit Price,code\n1,Acme,EU,0.1,007\n2,Bolt,EU,0.2,008\n3,Cedar,US,2.5,009\n"
INPUT = {
    "files": {"orders": "orders.csv"},
    "data": {"d": {"xs": [3, 1, 2, 10], "neg": -2.5, "name": "Acme Ltd", "b c": 1, "r": {"a": 1, "b": 2}}},
    "documents": {"log": "build ok\nerrors: 0\n"},
    "definitions": {
        "eu": 'sum(r.unit_price for r in orders if r.region == "EU")',
        "twice": "eu * 2",
        "always": "eu > 9 or True",
    },
    "evidence": [
        {
            "id": "e",
            "source": "s",
            "observation": "o",
            "facts": {"v": "1.10.0", "on": "TRUE", "start": "2026-01-30", "power": "65 W", "odd key": "1,234.50"},
        }
    ],
}
VALUES = [
    ("len(orders)", "3", "4"),
    ('count(r for r in orders if r.region == "EU")', "2", "3"),
    ("sum(r.unit_price for r in orders[:2])", "0.3", "0.30000000000000004"),
    ("min(d.xs)", "1", "3"),
    ("max(d.xs)", "10", "3"),
    ("max(orders, key=lambda r: r.unit_price).customer", '"Cedar"', '"Acme"'),
    ("mean(d.xs)", "4", "2.5"),
    ("median(d.xs)", "2.5", "4"),
    ("abs(d.neg)", "2.5", "-2.5"),
    ("round(d.neg)", "-3", "-2"),
    ("round(d.xs[2] / 3, 2)", "0.67", "0.66"),
    ("sorted(d.xs)", "[1, 2, 3, 10]", "[1, 10, 2, 3]"),
    ("set(r.region for r in orders)", '{"US", "EU"}', '{"EU"}'),
    ('only(r.id for r in orders if r.region == "US")', "3", "1"),
    ('number(power, "W")', "65", "66"),
    ("text(d.xs[0])", '"3"', '"03"'),
    ("date(start)", 'date("30 January 2026")', 'date("2026-01-31")'),
    ('days(start, "2026-02-02")', "3", "-3"),
    ('fact("odd key")', "1234.5", "1.2345"),
    ("d.name.lower()", '"acme ltd"', '"acme"'),
    ("d.name.upper().strip()", '"ACME LTD"', '"ACME"'),
    ("d.name.split()[-1]", '"Ltd"', '"Acme"'),
    ("sorted(d.r.values())", "[1, 2]", "[2, 1]"),
    ("set(d.r.keys())", '{"a", "b"}', '{"a"}'),
    ("sum(v for k, v in d.r.items())", "3", "2"),
    ('d["b c"] / 3 * 3', "1", "0.9999999999999999"),
    ("d.xs[-1] // 3 + d.xs[-1] % 3 - 2 ** d.xs[0]", "-4", "4"),
    ("(1 if on == true else 2)", "1", "2"),
    ("[a * b for a in d.xs if a > 2 for b in d.xs if b < 2]", "[3, 10]", "[10, 3]"),
    ("(set(d.xs) - {1}) & {1, 2} | {7}", "{2, 7}", "{1, 2, 7}"),
    ("orders[0].code", '"007"', '"7"'),
    ("orders[0].code", "7", "8"),
    ("twice", "0.6", "0.3"),
    ("log.lines[1]", '"errors: 0"', '"build ok"'),
]
CONDITIONS = [
    ("about(d.xs[2] / 3, 0.7)", "about(d.xs[2] / 3, 0.70)"),
    ("about(d.neg, -2.5)", "about(d.neg, 2.5)"),
    ("all(x > 0 for x in d.xs)", "all(x > 1 for x in d.xs)"),
    ("any(x > 9 for x in d.xs)", "any(x > 10 for x in d.xs)"),
    ('version(v) > version("1.9")', 'version(v) < version("1.9")'),
    ('exact(d.name, "Acme Ltd")', 'exact(d.name, "acme ltd")'),
    (r'matches(log.text, "\berrors\b")', r'matches(log.text, "\berror\b")'),
    ('d.name.startswith("Acme")', 'd.name.endswith("Acme")'),
    ("1 < d.xs[0] <= 3", "1 < d.xs[0] < 3"),
    ("2 in d.xs", "2 not in d.xs"),
    ("{1, 2} <= set(d.xs)", "{1, 4} <= set(d.xs)"),
    ("d.name is not None", "d.name is null"),
    ('start < "2026-02-01"', 'not start < "2026-02-01"'),
]
PAIRS = [(f"{expression} == {right}", f"{expression} == {wrong}") for expression, right, wrong in VALUES] + CONDITIONS


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("language"))
    shell.write("orders.csv", ORDERS)
    shell.write("input.json", INPUT)
    return shell


@pytest.fixture(scope="module")
def outcomes(shell):
    return shell.outcomes([check for pair in PAIRS for check in pair], "--input", "input.json")


@pytest.mark.parametrize(("true", "false"), PAIRS)
def test_pair(outcomes, true, false):
    assert (outcomes[true], outcomes[false]) == (True, False)


def test_a_proposition_is_compared_letter_for_letter(shell):
    cases = [
        ("on", "TRUE", None, True),
        ("on", "true", None, False),
        ("d.neg", "-2.50", None, True),
        ("eu", "0.3", None, True),
        ("always", "true", None, "reads_no_evidence"),
        ("d.gone", "1", None, "missing_evidence"),
        ("on", "TRUE", "d.neg > 0", False),
        ("on", "no", "d.neg < 0", False),
        ("d.gone", "1", "d.neg < 0", "missing_evidence"),
    ]
    claims = [{"proposition": {"key": key, "value": value}, "check": check} for key, value, check, _ in cases]
    assert list(map(outcome, shell.claims(claims, "--input", "input.json"))) == [case[-1] for case in cases]
