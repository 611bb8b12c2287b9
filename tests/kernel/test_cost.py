"""What a check may cost, and that no claim can make another too costly."""

import json

import pytest

import reason
from tests.support import outcome

ROWS = "n\n" + "".join(f"{n}\n" for n in range(1, 20_001))
FALSE = "sum(r.n for r in t if r.n > 5) == 1"
ENDLESS = "count(1 for a in t for b in t) > {}"


def code(evidence, check):
    (claim,) = reason.check(evidence=evidence, candidate=[check]).claims
    return claim.problems[0].code if claim.problems else claim.state


@pytest.mark.parametrize("position", [0, 5_000])
def test_cheap_claims_do_not_hide_a_false_one(shell, position):
    claims = [f"len(t) > -{n}" for n in range(5_000)]
    claims.insert(position, FALSE)
    flags = ("-e", shell.write("t.csv", ROWS), "--candidate", shell.write("c.json", claims), "--fail-on", "reject")
    assert shell.run("run", *flags).returncode == 3


def test_claims_that_costly_ones_crowd_out_fail_either_gate(shell):
    claims = [*map(ENDLESS.format, range(1_000)), "sum(r.n for r in t for _ in [1, 2, 3]) == 1"]
    shell.write("t.csv", ROWS)
    status, result = shell.json(
        "run", "-e", "t.csv", "--candidate", shell.write("c.json", claims), "--fail-on", "reject"
    )
    assert (status, outcome(result["outcome"]["artifact"]["claims"][-1])) == (4, "crowded_out")

    case = json.dumps({"input": {"files": {"t": "t.csv"}}, "candidate": claims})
    batch = ("batch", shell.write("cases.jsonl", case), "--fail-on", "reject", "-o", "results.jsonl", "--resume")
    assert [shell.run(*batch).returncode for _ in range(2)] == [4, 4]


def test_a_broken_comment_does_not_hide_the_false_one_beside_it(shell):
    shell.write("report.md", "There is 1 row. <!-- check: len(t) == 1 --> <!-- check: len(t -->")
    flags = ("-e", shell.write("t.csv", ROWS), "--candidate", "report.md", "--fail-on", "reject")
    assert shell.run("run", *flags).returncode == 3


def test_a_proposer_learns_nothing_of_the_size_of_private_evidence(shell):
    shell.write("s.json", list(range(400)))
    checks, found = ["count(1 for a in s for b in s) > 0", "count(1 for a in s for b in s for c in s) > 0"], []
    for size in (1, 500_000):
        shell.write(".env", "PIN=" + "1" * size)
        claims = shell.claims(checks, "-e", "s.json", "-e", ".env", "--check", checks[1])
        found.append([claim["problems"] for claim in claims])
    assert found[0] == found[1]


LONG, MANY = [7**500 + n for n in range(100)], list(range(1, 3_000))
EIGHT = "(a + a + a + a + a + a + a + a)"
COSTLY = {
    "long quotients": (LONG, "all(a / b + b / a > 0 for a in x for b in x)"),
    "ordering them": (LONG, "len(sorted(a / b for a in x for b in x)) > 0"),
    "a long sum in an inner loop": (MANY, f"all(all({' + '.join([EIGHT] * 20)} > 0 for b in [1]) for a in x)"),
    "many operands": (MANY, f"all({' and '.join(['a > 0', *['True'] * 900])} for a in x)"),
    "repeated classes": ("ab" * 150_000, 'matches(x, "a[ab]{999}[ab]{999}c")'),
    "repeated branches": ("ab" * 150_000, 'matches(x, "a((a|b){999}){1}(a|b){999}c")'),
    "patterns in the evidence": ([f"\\pL{{{n}}}" for n in range(300, 400)], 'any(matches("a", p) for p in x)'),
    "patterns in the check": ("a", " or ".join(f'matches(x, r"\\pL{{{n}}}")' for n in range(300, 400))),
}


@pytest.mark.parametrize("name", COSTLY)
def test_long_arithmetic_and_patterns_are_paid_for(name):
    value, check = COSTLY[name]
    assert code(reason.load(data={"x": value}), check) == "too_costly"


def test_an_everyday_pattern_is_cheap_on_a_long_log():
    evidence = reason.load(documents={"log": "2026-01-05 12:00:01 INFO served /orders in 12 ms\n" * 100_000})
    pattern = r"(?m)^\d{4}-\d\d-\d\d [\d:]+ (ERROR|FATAL) .{0,200}timeout"
    assert code(evidence, f'not matches(log, r"{pattern}")') == "supported"


TIMES = [f"2026-01-01T00:00:00.{digits}Z" for digits in ("0000002", "0000001", "000000")]


@pytest.mark.parametrize("name", ["t.json", "t.toml"])
def test_digits_past_the_microsecond_count(shell, name):
    toml = f'at = [{", ".join(TIMES)}]\nnote = "at {TIMES[0]}"  # {TIMES[0]}\n'
    shell.write(name, toml if name.endswith("toml") else {"at": TIMES, "note": f"at {TIMES[0]}"})
    expected = {
        "exact(sorted(t.at)[2], t.at[0])": True,
        "exact(sorted(t.at, key=lambda x: x)[1], t.at[1])": True,
        "days(t.at[1], t.at[0]) == 0": False,
        "days(t.at[2], t.at[0]) * 86400 == 0.0000002": True,
        f'min(t.at[:2]) == "{TIMES[0]}"': False,
        'text(max(t.at)) == "2026-01-01 00:00:00.0000002+00:00"': True,
        "t.at[2] < t.at[1] < t.at[0]": True,
        "len(set(t.at)) == 3": True,
        f't.note == "at {TIMES[0]}"': True,
    }
    assert shell.outcomes(expected, "-e", name) == expected


def test_a_total_for_each_of_many_groups_reads_only_its_own_rows(tmp_path):
    (tmp_path / "t.csv").write_text("k,v\n" + "".join(f"c{n % 2_000},1\n" for n in range(40_000)))
    checks = [f"sum(r.v for r in t if r.k == 'c{n}') == 20" for n in range(2_000)]
    assert reason.check(evidence=reason.load(files=["t.csv"], root=tmp_path), candidate=checks).verdict == "accept"
