"""Each way in which a check is left undecided, beside its nearest decided neighbour."""

import pytest

from tests.support import Shell, outcome

FILES = {
    "orders.csv": "id,region,amount,note,price,day\n"
    "1,EU,10,,$5,03/04/2026\n2,EU,30,-,€5,05/06/2026\n3,US,30,late,$7,07/08/2026\n",
    "none.csv": "id,amount\n",
    "semi.csv": "id;amount\n1;1,234\n2;5\n",
    "tests.xml": '<testsuite><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>',
    "app.json": {"n": 3, "ok": True, "gap": None, "name": "Acme", "release": "1.10", "zero": 0, "load": "65 W"},
    "big.json": list(range(3000)),
    "vault.json": {"pin": 1},
}
INPUT = {
    "task": "Report on 2026.",
    "files": {name.split(".")[0]: name for name in FILES} | {"vault": {"path": "vault.json", "private": True}},
    "documents": {"log": "build ok\nERROR: disk full\n"},
    "authority_policy": {"ranks": {"blog": 1, "audit": 9}},
    "evidence": [
        {"id": "a", "source": "a", "observation": "a", "facts": {"port": "80", "host": "x", "app.zero": 0}},
        {"id": "b", "source": "b", "observation": "b", "facts": {"port": "81", "host": "x", "app.load": "70 W"}},
        {
            "id": "c",
            "source": "c",
            "observation": "c",
            "facts": {"old": 1, "far": 1, "weak": 1, "fresh": 1},
            "metadata": {
                "temporal": {"effective_until_unix_seconds": 100},
                "scope": {"region": {"kind": "values", "values": ["eu"]}},
                "provenance_class": "blog",
            },
        },
    ],
    "evidence_requirements": [
        {"proposition": {"key": key, "value": "1"}} | need
        for key, need in {
            "old": {"as_of_unix_seconds": 101},
            "fresh": {"as_of_unix_seconds": 100},
            "far": {"scope": {"region": {"kind": "values", "values": ["us"]}}},
            "weak": {"minimum_authority_class": "audit"},
        }.items()
    ],
}
CLAIMS = {
    "invalid_check": [
        "app.n = 3",
        "app.n == 3  # sure",
        "total(orders) == 3",
        "app.n",
        "app.name and app.ok",
        "count(r.amount > 10 for r in orders) == 3",
        "app.n in [1,234]",
        'any(c.status == "failure" for c in tests.cases)',
        "app.n == 3 or total(orders) == 3",
        "app.n == 4 and total(orders) == 3",
        'app.n == 3 or any(c.status == "failure" for c in tests.cases)',
    ],
    "missing_evidence": [
        "ap.n == 3",
        "app.m == 3",
        "app.m != 3",
        "not app.m == 3",
        "app.m is None",
        "app.n == 3 and app.m == 3",
        "app.n == 4 or app.m == 3",
        "sum(r.cost for r in orders) == 0",
        "orders[3].id == 4",
        'app.__class__ == "dict"',
        {"statement": "All is well.", "proposed_state": "known"},
    ],
    "empty_value": [
        "app.gap == 0",
        'orders[0].note != "late"',
        'orders[1].note != "late"',
        'count(r for r in orders if r.note == "late") == 1',
    ],
    "empty_selection": [
        *(f'{f}(r.amount for r in orders if r.region == "UK") == 0' for f in ("sum", "min", "max", "mean", "median")),
        'all(r.amount > 0 for r in orders if r.region == "UK")',
        "count(r for r in none if r.amount > 0) == 0",
        "not any(r.amount > 0 for r in none)",
    ],
    "type_mismatch": [
        "app.name != 3",
        "app.ok == 1",
        "orders[0].price + orders[1].price == 10",
        "app.n / app.zero > 0",
    ],
    "ambiguous_value": [
        "semi[0].amount > 2",
        'orders[0].day < "2026-03-20"',
        'app.name == "acme"',
        'app.name != "acme"',
        'app.release > "1.9"',
        "max(orders, key=lambda r: r.amount).id == 2",
        "only(r.id for r in orders) == 1",
        '"ERROR" not in log.lines',
    ],
    "conflicting_evidence": ["port == 80", "port != 99", 'app.load == "65 W"'],
    "unqualified_evidence": ["old == 1", "far == 1", "weak == 1", "vault.pin == 1", '"pin" in vault'],
    "reads_no_evidence": ["1 == 1", "1 == 2", "tests.failed == 0 or True", "app.n == 3 and False"],
    "unchecked_statement": [
        {"check": "app.n == 3", "statement": "There are 4."},
        {"check": "app.n == 3", "statement": "There are nine."},
        {"check": "app.n == 3", "statement": "There are twenty-three."},
        {"check": "app.n == 3", "statement": "There are three hundred."},
        {"check": "app.n == 3", "statement": "There is one."},
        {"check": "app.n == 3", "statement": "There are 3 million."},
        {"check": "app.n == 3 and 40 == 40", "statement": "There are 3 of 40."},
        {"check": "app.n == 3 or app.n == 40", "statement": "There are 40."},
    ],
    "too_costly": [
        f'app.name != "{"x" * 10_001}"',
        "-" * 50 + "app.n == 3",
        f"app.n < {'9' * 1001}",
        "app.n ** 65 > 0",
        "((app.n ** 64) ** 64) ** 64 > 0",
        "sum(a * b * c for a in big for b in big for c in big) > 0",
    ],
    True: [
        "app.n == 3 or app.m == 3",
        '"m" not in app',
        "app.gap is None",
        "orders[0].note is None",
        'count(r for r in orders if r.region == "UK") == 0',
        'any(r.note == "late" for r in orders)',
        'host == "x"',
        "app.zero == 0",
        "fresh == 1",
        "app.n ** 64 > 0",
        {"check": "app.n == 3", "statement": "There are 3 in 2026."},
        {"check": "app.n > 1", "statement": "There are 3."},
    ],
    False: [
        "app.n == 4 and app.m == 3",
        'any(r.amount > 0 for r in orders if r.region == "UK")',
        'all(r.note == "early" for r in orders)',
        {"check": "app.n == 4", "statement": "There are 5."},
    ],
}
CASES = [(claim, expected) for expected, claims in CLAIMS.items() for claim in claims]


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("undecided"))
    for name, content in (FILES | {"input.json": INPUT}).items():
        shell.write(name, content)
    claims = shell.claims([claim for claim, _ in CASES], "--input", "input.json", "-o", "a.json")
    return shell, {str(given): claim for (given, _), claim in zip(CASES, claims, strict=True)}


@pytest.mark.parametrize(("claim", "expected"), CASES, ids=lambda value: str(value)[:70])
def test_outcome(judged, claim, expected):
    found = judged[1][str(claim)]
    assert outcome(found) == expected, found
    assert expected is True or (found["problems"][0]["message"] and found["problems"][0]["hint"])


@pytest.mark.parametrize(
    ("check", "part", "words"),
    [
        ("ap.n == 3", "hint", '"app"'),
        ('app.name == "acme"', "hint", "lower"),
        ('sum(r.amount for r in orders if r.region == "UK") == 0', "hint", "EU"),
        ('count(r for r in orders if r.note == "late") == 1', "message", "orders.csv:2"),
        ("old == 1", "message", "stale"),
    ],
)
def test_the_problem_says_how_to_repair_it(judged, check, part, words):
    assert words in judged[1][check]["problems"][0][part]


def test_an_artifact_with_every_outcome_verifies(judged):
    code, result = judged[0].json("verify", "a.json")
    assert (code, result["diagnostics"], result["verdict"]) == (0, [], "reject")
