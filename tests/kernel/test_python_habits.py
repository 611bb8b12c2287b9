"""What a Python programmer writes first means what it means in Python, or is refused with the form that does."""
# ruff: noqa: E501 - a table reads best with one row to a line.

import random
import re
import statistics

import pytest

import reason
from reason.kernel.language.operations import FUNCTIONS, OPERATIONS
from tests.fuzz.checks import SEEDS
from tests.support import PROJECT, decide

SALES = """\
day,region,rep,amount,units,paid,start,score
2026-01-05,EU,Ada,120,2,true,09:30,3-1 (aet)
2026-01-20,US,Bo,80,1,false,14:05,0-2
2026-02-02,EU,Cy,200,4,true,08:00,
2026-04-11,APAC,Bo,50,1,true,17:45,2-2
2026-04-12,US,Ada,200,5,false,12:00,10-0
"""
TOTALS = "{k: sum(r.amount for r in g) for k, g in groups(t, key=lambda r: r.region).items()}"
UNSURE, MISMATCH = "ambiguous_value", "type_mismatch"

OUTCOMES = {
    f'{TOTALS} == {{"US": 280, "EU": 320, "APAC": 50}}': True,
    f'{TOTALS} == {{"US": 280, "EU": 320}}': False,
    f'max((d := {TOTALS}), key=d.get) == "EU"': True,
    f'max({TOTALS}.items(), key=lambda kv: kv[1]) == ("EU", 320)': True,
    f'{TOTALS}["eu"] == 320': UNSURE,
    f'{TOTALS}.get("UK", 0) == 0 and "UK" not in {TOTALS}': True,
    'Counter(t.rep) == {"Ada": 2, "Bo": 2, "Cy": 1} and Counter(t.rep)["Di"] == 0': True,
    'collections.Counter(r.rep for r in t).most_common(1)[0][0] == "Ada"': UNSURE,
    "Counter(t.rep).most_common(1)[0][1] == 2": True,
    'len(groups(t, key=lambda r: (r.region, r.day.month))[("EU", 1)]) == 1': True,
    "len(Counter(t.score)) == 5": "empty_value",
    '{r.rep: r.amount for r in t}["Cy"] == 200': True,
    '{r.rep: r.amount for r in t}["Bo"] == 50': UNSURE,
    '(top := max(t, key=lambda r: r.units)).rep == "Ada" and top.region == "US"': True,
    "(n := len(t)) and n == 5": True,
    "[d for r in t if (d := r.amount / r.units) > 55] == [60, 80]": True,
    "[r for r in t if (d := r.units) > 4] == [t[4]] and d == 5": "missing_evidence",
    "(n := 0) == 0 and [(n := n + r.units) for r in t][-1] == 5": "invalid_check",
    "str(t[0].units) + str(t[1].units) == 3": "invalid_check",
    "len(groups([('Ab', t[0].units), ('ab', 9)], key=lambda k: (k[0], k[1]))) == 2": True,
    "variance(t.amount) == 4700 and pvariance(t.amount) == 3760": True,
    "about(stdev(t.amount), 68.56) and 61.31 < statistics.pstdev(t.amount) < 61.32": True,
    "sqrt(t[2].units) == 2 and 27 ** (1 / 3) == t[0].units + 1 and log(t[2].units * 250, 10) == 3": True,
    "sqrt(t[0].units) == 1.4142135623730951": False,
    "sqrt(t[0].units) ** 2 == 2": UNSURE,
    "stdev(t.units) == stdev(t.units) and about(math.log(t[0].units), 0.693147)": True,
    "sqrt(-t[0].units) > 0": MISMATCH,
    "about(correlation(t.amount, t.units), 0.964)": True,
    "correlation([r.amount for r in t[:3]], [r.units for r in t[1:4]]) > 0": MISMATCH,
    "percentile(t.amount, 50) == 120 and percentile(t.amount, 30) < 100": True,
    "percentile(t.amount, 30) == 88": UNSURE,
    'percentile(t.amount, 30, method="linear") == 88 and percentile(t.amount, 30, "nearest_rank") == 80': True,
    "percentile(t.amount, 0.9) > 0": UNSURE,
    "mode(t.amount) == 200": True,
    'mode(t.rep) == "Cy"': False,
    'sum(r.region == "EU" for r in t) == 2 and mean(r.amount > 100 for r in t) == 0.6 and sum(t.paid) == 3': True,
    'sum((r.amount for r in t if r.region == "UK"), 0) == 0': True,
    "max((r.amount for r in t if r.units > 9), default=7) == 7": True,
    "[(r.day.year, r.day.quarter, r.day.month, r.day.day, r.day.weekday()) for r in t][3] == (2026, 2, 4, 11, 5)": True,
    "t[1].start.hour == 14 and t[0].start < t[1].start and t[0].day.strftime('%a %b') == 'Mon Jan'": True,
    "t[0].day.hour == 0": MISMATCH,
    "(t[2].day - t[0].day).days == 28 and t[0].day + timedelta(weeks=4) == date(2026, 2, 2)": True,
    'datetime.strptime(f"{t[0].units} May", "%d %B") < strptime("3 May", "%d %B")': True,
    "[i for i, r in enumerate(t, 1) if r.amount == 200] == [3, 5]": True,
    "max(b.amount - a.amount for a, b in zip(t, t[1:])) == 150 == max(b - a for a, b in pairwise(t.amount))": True,
    '[t[i].rep for i in range(len(t)) if i % 2 == 1] == ["Bo", "Bo"] and next(reversed(t)).region == "US"': True,
    't[t.rep.index("Cy") - 1].rep == "Bo" and t.rep.count("Bo") == 2': True,
    'sorted(set(t.rep)) == ["Ada", "Bo", "Cy"] and min(t.region) == "APAC"': True,
    'sorted(t, key=lambda r: (-r.amount, r.rep))[0].region == "US"': True,
    'sorted([t[0].rep.lower(), t[1].rep])[0] == "Bo"': UNSURE,
    'max(t.score[:2]) == "3-1 (aet)"': MISMATCH,
    'list(set(t.rep))[0] == "Ada"': MISMATCH,
    "int(t[0].amount / 7) == 17 and float(t[0].units) == 2 and str(t[0].units) == '2'": True,
    'next(r.rep for r in t if r.amount == 200) == "Cy" and next((r for r in t if r.units > 9), None) is None': True,
    'f"{t[0].rep}: {t[0].amount / 7:,.1f} ({t[0].units / 3:.0%})" == "Ada: 17.1 (67%)"': True,
    'f"{t[4].units / 2:.0f}" == "2"': UNSURE,
    '", ".join(t.rep[:2]) == "Ada, Bo" and t[0].score.replace("-", ":").split()[0] == "3:1"': True,
    "about(mean(t.amount), 128, 2) and not about(mean(t.amount), 128, tolerance=1)": True,
    r'sum(extract(r.score, "\d+") for r in t if extract(r.score, "\d+") is not None) == 15': True,
    r'extract(t[0].score, "-(\d+)") == 1 and re.search(r"\((\w+)\)", t[0].score).group(1) == "aet"': True,
    r'findall(t[4].score, "\d+") == [10, 0] and re.match("0", t[4].score) is None': True,
    "sum(map(int, t.units)) == 13 and max(t.rep, key=len) == 'Ada'": True,
    "max(t, key=lambda r: r.amount).amount == 200 and max(t, key=lambda r: r.amount).rep != 'Bo'": True,
    "max(t, key=lambda r: r.amount).rep == 'Cy'": UNSURE,
    "sum([max(t, key=lambda r: r.amount).units, 5]) == 4": UNSURE,
    "{r.rep for r in sorted(t, key=lambda r: -r.amount)[:2]} == {'Cy', 'Ada'}": True,
    "{r.rep for r in sorted(t, key=lambda r: -r.amount)[:1]} == {'Cy'}": UNSURE,
    'cell(t, "Cy", "amount") == 200 and cell(t, "APAC", "day") == "2026-04-11"': True,
    'cell(t, "Bo", "amount") == 80': UNSURE,
}


def test_outcomes(tmp_path):
    assert dict(zip(OUTCOMES, decide(tmp_path, "t.csv", SALES, *OUTCOMES), strict=True)) == OUTCOMES


@pytest.fixture
def sales(tmp_path):
    (tmp_path / "t.csv").write_text(SALES)
    return reason.load(files=[tmp_path / "t.csv"])


def test_a_habit_that_checks_lack_gets_the_form_that_they_have(sales, snapshot):
    habits = [
        "t.amount.sum() == 1",
        't[t.region == "EU"].amount == 1',
        't.groupby("region").amount == 1',
        "np.std(t.amount) > 1",
        "t.iloc[0].amount == 1",
        "SELECT sum(amount) FROM t",
        "count(r for r in t if r.units > 1 AND r.units < 3) == 1",
        "x = len(t); x == 5",
        'count(r for r in t if r.score.startswith("3")) == 1',
        't[0].rep + " B" == "Ada B"',
        "cbrt(t[0].units) > 1",
        "meen(t.units) > 1",
    ]
    claims = reason.check(evidence=sales, candidate=habits).claims
    assert "\n".join(f"{claim.check}\n    {claim.problems[0].hint}" for claim in claims) == snapshot


SENTENCES = [
    ("The standard deviation of amount was 68.6.", "The average amount was 68.6.", "about(stdev(t.amount), 68.6)"),
    ("The variance of amount was 4,700.", "The variance of units was 4,700.", "variance(t.amount) == 4700"),
    ("The 50th percentile of amount was 120.", "The 90th percentile of amount was 120.", "percentile(t.amount, 50) == 120"),
    ("The correlation of amount and units was 0.96.", "The amount was 0.96.", "about(correlation(t.amount, t.units), 0.96)"),
    ("The EU amount was 320.", "The US amount was 320.", f'{TOTALS}["EU"] == 320'),
    ("The amount was 320 in EU and 280 in US.", "The amount was 280 in EU and 320 in US.", f'{TOTALS} == {{"US": 280, "EU": 320, "APAC": 50}}'),
    ("EU had the highest amount.", "EU had the lowest amount.", f'max((d := {TOTALS}), key=d.get) == "EU"'),
    ("EU had the highest amount.", "US had the highest amount.", f'max({TOTALS}.items(), key=lambda kv: kv[1])[0] == "EU"'),
    ("There were 2 rows for Bo.", "There were 2 rows for Cy.", 'Counter(t.rep)["Bo"] == 2'),
    ("The amount in April was 250.", "The amount in May was 250.", "sum(r.amount for r in t if r.day.month == 4) == 250"),
    ("The amount in Q1 was 400.", "The amount was 400.", "sum(r.amount for r in t if r.day.quarter == 1) == 400"),
    ("The amount on Mondays was 320.", "The amount on Fridays was 320.", "sum(r.amount for r in t if r.day.weekday() == 0) == 320"),
    ("40% of rows were in the EU.", "40% of rows were in APAC.", 'mean(r.region == "EU" for r in t) == 0.4'),
    ("The amount for Cy was 200.", "The amount for Ada was 200.", 'next(r.amount for r in t if r.rep == "Cy") == 200'),
    ("The amount for Cy was 200.", "The amount for Bo was 200.", 'cell(t, "Cy", "amount") == 200'),
    ("The most common amount was 200.", "The least common amount was 200.", "mode(t.amount) == 200"),
    ("The total amount was 650.", "The EU amount was 650.", "(total := sum(t.amount)) and total == 650"),
    ("The 50th percentile of amount was 120 and the 100th was 200.", "The 50th percentile of amount was 200 and the 100th was 120.", "percentile(t.amount, 50) == 120 and percentile(t.amount, 100) == 200"),
    ("The 50th percentile of amount was 120.", "The 120th percentile of amount was 50.", "percentile(t.amount, 50) == 120"),
    ("Amount and units are positively correlated (0.96).", "Amount and units are negatively correlated (0.96).", "about(correlation(t.amount, t.units), 0.96)"),
    ("Amount and units are strongly correlated (0.96).", "Amount and units are weakly correlated (0.96).", "about(correlation(t.amount, t.units), 0.96)"),
    ("APAC was the least common region, with 1 row.", "APAC was the least common rep, with 1 row.", 'Counter(t.region).most_common()[-1] == ("APAC", 1)'),
    ("APAC was the least common region.", "APAC was the least common rep.", 'min((c := Counter(t.region)), key=c.get) == "APAC"'),
    ("February had the fewest rows.", "April had the fewest rows.", "min((c := Counter(r.day.month for r in t)), key=c.get) == 2"),
    ("The score is missing for 1 row.", "The score is there for 1 row.", "count(r for r in t if r.score is None) == 1"),
]  # fmt: skip


@pytest.mark.parametrize(("true", "false", "check"), SENTENCES)
def test_a_sentence_is_held_to_each_new_operation(sales, true, false, check):
    claims = reason.check(evidence=sales, candidate=[{"statement": s, "check": check} for s in (true, false)]).claims
    assert [claim.state == "supported" for claim in claims] == [True, False], claims[0].problems


def test_statistics_agree_with_pythons():
    chance = random.Random(1)
    for _ in range(20):
        xs, ys = ([chance.randint(-999, 999) / 8 for _ in range(9)] for _ in range(2))
        expected = {
            "stdev(x)": statistics.stdev(xs),
            "pstdev(x)": statistics.pstdev(xs),
            "correlation(x, y)": statistics.correlation(xs, ys),
            'percentile(x, 30, "exclusive")': statistics.quantiles(xs, n=10)[2],
            'percentile(x, 30, "inclusive")': statistics.quantiles(xs, n=10, method="inclusive")[2],
            "abs(x[0]) ** 0.37": abs(xs[0]) ** 0.37,
        }
        checks = [f"about({expression}, {value!r}, 1e-9)" for expression, value in expected.items()]
        assert reason.check(*checks, evidence=reason.load(data={"x": xs, "y": ys}))


def test_json_is_held_to_the_owners_schema_and_nothing_is_fetched():
    schema = {
        "type": "object",
        "required": ["id"],
        "properties": {"id": {"type": "integer"}, "s": {"pattern": "^(a+)+$"}},
    }
    data = {"good": {"id": 1.0}, "bad": {"id": 1, "s": "a" * 99 + "b"}, "schema": schema}
    evidence = reason.load(data=data | {"remote": {"$ref": "http://127.0.0.1:9/s.json"}, "loop": {"$ref": "#"}})
    checks = [
        f"conforms({pair})" for pair in ("good, schema", "bad, schema", "good, remote", "good, loop", "bad, good")
    ]
    claims = reason.check(evidence=evidence, candidate=[*checks, 'conforms(good, {"type": "object"})']).claims
    codes = [claim.problems[0].code if claim.problems else True for claim in claims]
    assert codes == [True, "contradicted", "missing_evidence", "too_costly", MISMATCH, "invalid_check"]
    assert claims[1].witnesses[0].value.startswith("$.s: ")


def test_a_breakdown_is_shown_as_a_table(shell):
    done = shell.run("facts", "-e", f"t={shell.write('t.csv', SALES)}", TOTALS)
    assert done.stdout.startswith("EU    320\nUS    280\nAPAC  50\n")


def test_honest_work_is_not_too_costly(tmp_path):
    rows = "".join(f"a{n % 40},b{n % 53},{n % 7}\n" for n in range(20_000))
    checks = [
        "count(r for r in t if r.x > mean(s.x for s in t if s.a == r.a)) > 0",
        "max(sum(s.x for s in t if s.x >= 0 if s.b == b if s.a == a) for a in set(t.a) for b in set(t.b)) > 0",
        "len({(r.a, r.b): sum(s.x for s in t if s.a == r.a and s.b == r.b) for r in t}) == 2120",
        "len(range(10**12 * len(t))) > 0",
        " and ".join(["(a0 := t[0].x) >= 0", *(f"(a{n + 1} := a{n} + a{n}) >= 0" for n in range(60))]),
    ]
    assert decide(tmp_path, "t.csv", f"a,b,x\n{rows}", *checks) == [True] * 3 + ["too_costly"] * 2


def test_a_shared_result_changes_no_claim(tmp_path):
    (tmp_path / "t.csv").write_text("a,x\n" + "".join(f"a{n % 9},{n}\n" for n in range(9_000)))
    evidence, check = reason.load(files=[tmp_path / "t.csv"]), "sum(r.x * 2 for r in t if r.x > 5) > 7"
    alone, (_, second) = (
        reason.check(evidence=evidence, candidate=each).claims for each in ([check], [check + "0", check])
    )
    assert (alone[0].observed, alone[0].witnesses, alone[0].reading) == (
        second.observed,
        second.witnesses,
        second.reading,
    )


def test_every_operation_is_worded_taught_and_fuzzed():
    guide, seeds = (PROJECT / "reason/guide.txt").read_text(), " ".join(SEEDS)
    for name, operation in OPERATIONS.items():
        assert operation.wording or operation.shown_as == "connective", name
        if name in FUNCTIONS or name.startswith("."):
            assert re.search(rf"\s{re.escape(name)}\s", guide), name
            assert f"{name}(" in seeds, name
