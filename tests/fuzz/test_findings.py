"""Faults that fuzzing and its oracles brought to light, each with the right outcome."""

import pytest

import reason
from tests.fuzz import checks, readers, tables

TWICE_NAMED = "n,n,k\n1,5,a\n2,5,a\n5,1,a\n1,5,a\n"
FINE_TIMES = "at\n2026-01-01T00:00:00.0000001\n2026-01-01T00:00:00.0000002\n2026-01-01 00:00:00.000000200\n"
TABLES = [
    ("a\nx\x0c\n", 't[0].a == "x"', True),
    ("a,b\n\x0b,1\n", "t[0].a is None", True),
    ("a\n2026-03-04 62:30 pm\n", 't[0].a > "2026-03-04 14:00"', "type_mismatch"),
    ("a\n2026-03-04 13:00 am\n", 't[0].a < "2026-03-04 02:00"', "type_mismatch"),
    ("a\n2026-03-04 13:00 pm\n", 't[0].a > "2026-03-04 12:59"', True),
    ("a\n2026-03-04 10:00+05:99\n", 't[0].a < "2026-03-04 04:00Z"', "type_mismatch"),
    (FINE_TIMES, "t[0].at >= t[1].at", False),
    (FINE_TIMES, "t[1].at >= t[2].at", True),
    ('a,b\nx,"100\n200"\n', "t[0].b == 100200", "type_mismatch"),
    ('a,b\nx,"100\t200"\n', "t[0].b == 100200", "type_mismatch"),
    ("a,b\nx,100\u202f200\n", "t[0].b == 100200", True),
    ('a,b\nx,"see\n1,5"\ny,"1,234"\n', "t[1].b == 1234", True),
    ("a;b\nx;１，２３４\ny;１，５\n", "t[0].b == 1.234", True),
    ("a,b\n１２,12\n", "t[0].a != t[0].b", "ambiguous_value"),
    (TWICE_NAMED, "t[0] == t[1]", False),
    (TWICE_NAMED, "t[0] == t[3]", True),
    (TWICE_NAMED, "len(set(t)) == 3", True),
    ("a\n1\n", "len(sorted(r for r in t if r.a > 1)) == 0", True),
    ("a\nx\n", "len(sorted([r.a for r in t if r.a == 'y'], key=lambda a: a)) == 0", True),
    ('n,text\n1,"a\tb\nc\td\ne\tf\ng\th"\n', "len(t) == 1", True),
    ("id,paid\n#41,5\n#42,\n", "all(r.paid is not None for r in t)", "ambiguous_value"),
    ("name,amount\nMail,1\nNotes app,\n", "len(t) == 1", "ambiguous_value"),
    ("name,amount\nMail,1\nNotes: in euros,\n", "len(t) == 1", True),
]


def outcome(evidence, check):
    (claim,) = reason.check(evidence=evidence, candidate=[check]).claims
    decided = {"supported": True, "contradicted": False}
    return decided[claim.state] if claim.state in decided else claim.problems[0].code


@pytest.mark.parametrize(("table", "check", "expected"), TABLES)
def test_a_table_is_read_as_it_was_meant(tmp_path, table, check, expected):
    (tmp_path / "t.csv").write_bytes(table.encode())
    assert outcome(reason.load(files=["t.csv"], root=tmp_path), check) == expected


@pytest.mark.parametrize("target", [checks, readers, tables])
def test_the_seeds_pass_their_oracles(target):
    for seed in target.SEEDS:
        target.run(seed)
