"""Faults that the language once had, each as a small example."""

import time

import pytest

import reason
from tests.kernel.test_twin import outcomes

DATA = {
    "note": "one two\nthree",
    "one": 1,
    "long": "ab " * 20_000,
    "accent": "e\u0301",
    "hashes": ["123e4567", "abc12345"],
    "twins": [{"n": 1, "w": None}, {"n": 1, "w": None}],
    "copies": [{"n": 1, "w": "a"}, {"n": 1, "w": "a"}],
    "rows": [{"k": i, "at": f"2026-03-31 10:{i // 60:02}:{i % 60:02}"} for i in range(2_000)],
}


@pytest.fixture(scope="module")
def evidence():
    return reason.load(data=DATA)


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ('note.split("\n")[0] == "one"', False),
        ('note.split("\n")[0]\n== "one two"', True),
        ('note.split(r"\n")[0] == "one"', "invalid_check"),
        ('note not in ["one""two"]', "invalid_check"),
        ('note not in ["one" r"two"]', "invalid_check"),
        ("max(copies, key=lambda true: 1).n == 1", "invalid_check"),
        ("max(twins, key=lambda r: r.n).n == 1", True),
        ("max(copies, key=lambda r: r.n).n == 1", True),
        ('text(one / 1024) == "0.0009765625"', True),
        ('text(one / 3) != "0.333333"', "type_mismatch"),
        ("len(accent) == 1", True),
        ("len([nope]) == one", "missing_evidence"),
        ("count(r for r in copies if r.n == 2 for s in nope) == 0", "missing_evidence"),
        ("count(set(hashes)) == 2", True),
        ("count({r.at for r in rows}) == 2000", True),
        ('rows[0].at in [date("2026-01-01"), date("2026-03-31")]', "ambiguous_value"),
        ("count(a for a in rows for b in rows if a.k == b.k) == 2000", True),
    ],
)
def test_outcome(evidence, check, expected):
    assert outcomes([check], evidence) == [expected]


@pytest.mark.parametrize(
    "check",
    [
        "count(set(rows)) > 0",
        'all(long[r.k:].split()[0] != "x" for r in rows[:400])',
        "all(len(x) > r.k for x in [[None for a in rows for b in rows[:9]]] for r in rows[:400])",
        "all(((a.k + b.k + 1e990) / 7) ** 64 > 0 for a in rows[:100] for b in rows[:100])",
        "all(a.k < b.k + c.k for a in rows for b in rows for c in rows)",
    ],
)
def test_a_costly_check_is_refused_soon(evidence, check):
    start = time.process_time()
    assert outcomes([check], evidence) == ["too_costly"]
    assert time.process_time() - start < 3
