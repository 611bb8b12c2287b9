"""The evaluator. The input is one check, judged against evidence of many kinds."""

import ast
import tempfile
import warnings
import zlib
from functools import cache
from pathlib import Path

import reason

FILES = {
    "t.csv": "id,region,amount,price,day,ok,Unit Price\n"
    "1,EU,10,$1.50,2026-01-05,true,1.5\n2,eu,-2.5,€3,5 Jan 2026,FALSE,2\n"
    '3,US,"1,234",12%,03/04/2026,,2.0\n007,,0,(4),2026-01-05T10:00Z,true,1e3\n',
    "u.csv": "id,name,n\n1,Acme,3\n2,Müller,0\n2,Cedar,3\n",
    "none.csv": "id,n\n",
    "costs.csv": ',2018,,2017,\n,Amount,%,Amount,%\nCurrent:,,,,\nResearch,"$ 1,273",12%,9,—\nTotal,7,1%,8,1%\n',
    "doc.md": "Revenue rose to $1,496.5 million on 4 March 2026, and the ﬁrm’s well-\nknown plan held.\n\n"
    "| a | b |\n|---|---|\n| x | 1 |\n",
    "pom.xml": '<p v="1"><name>x</name><dep id="a">1.10</dep><dep id="b"/></p>',
    "tests.xml": '<testsuite><testcase name="test_a"/>'
    '<testcase name="b"><failure message="no"/></testcase></testsuite>',
}
DATA = {"n": 3, "x": 0.1, "s": "a b", "yes": True, "no": None, "v": "1.10.0", "e": [], "ns": [3, 1, 2.5], "r": {}}
DATA |= {"mix": [1, "1", True, None, [1], {"k": 1}], "rows": [{"k": 1, "v": [1, 2]}, {"K": "2"}], "big": 10**400}
DATA |= {"schema": {"type": "array", "items": {"required": ["k"], "properties": {"K": {"pattern": "2"}}}}}
SEEDS = [
    "about(sum(r.amount for r in t if r.region == 'EU') / mean(d.ns) * 100, 41.7)",
    "max(u, key=lambda r: r.id).name == min(r.name for r in u) or only(r for r in u if r.n == 0).id != 2",
    "{r.region for r in t} - {'EU'} <= set(d.mix) | {1} & set()",
    "days(min(r.day for r in t), '2026-01-31') == 26 and date(t[3].day) < '2027-01-01T00:00'",
    r"all(matches(c.name, r'^test_\w+$') for c in tests.cases if c.status != 'failed')",
    "cell(costs, 'Research', '2018 amount', section='Current') - cell(doc.tables[0], 'x', 'b') == 1272",
    "number(quote(doc, '$1,496.5 million')) > 1e9 and quote(doc, 'plan held')",
    "any(a.id == b.id and b.n > 0 for a in t for b in u if a.id == b.id)",
    "count(r for r in t if r.id in [b.id for b in u]) == len(none) + sum(1 for r in none)",
    "sorted(d.ns, reverse=True)[::-1][0:2] == [1, 2.5] != sorted(u, key=lambda r: -r.n)",
    "version(d.v) >= version(pom.dep[0].text) > '1.9' if d.yes else d.no is None",
    "round(median(r.unit_price for r in t) ** 2 // 3 % 2, 1) < abs(-d.big * d.x)",
    "text(d.x / 3).upper().strip('0').split('.')[-1].startswith(('3', 'a')) or exact(d.s.lower(), 'A')",
    "all(k in d.keys() and v not in d.values() for k, v in d.rows[0].items())",
    "number(t[2].price, '%') + t[0]['Unit Price'] == fact('a.b') - twice",
    "'plan' in doc.text and 'x' in doc.lines and 'id' in t[0] and a.c == 1 and pom.name.endswith('x')",
    "all(r.ok for r in t if r.ok is not None) or not any(x == d.e for x in d.mix) or d.r == d.rows",
    "tests.failed == 0",
    "{k: sum(g.n, 0) for k, g in groups(u, key=lambda r: (r.id, r.name)).items()}.get((1, 'Acme'), 0) == 3",
    "(c := Counter(u.n)).most_common(1)[0][1] == c[mode(u.n)] and dict(c) != {'3': 2} and 3 in c",
    "stdev(u.n) * pstdev(d.ns) > variance(u.id) - pvariance(u.n) + correlation(u.id, u.n)",
    "percentile(d.ns, 90) >= percentile(u.n, 25, method='lower') and about(sqrt(d.n) ** 0.5, log(exp(d.x), 2), 9)",
    "int(d.x) + floor(d.ns[2]) + ceil(float(d.x)) == next(x for x in reversed(list(range(d.n))))",
    "[i for i, (a, b) in enumerate(zip(u, pairwise(t)), 1)].index(1) == u.name.count('Acme')",
    "t[0].day.year + t[3].day.hour + t[0].day.weekday() + t[1].day.isoweekday() + t[0].day.quarter > 0",
    "(datetime(t[3].day).date() - date(2026, 1, 1) + timedelta(hours=1)).total_seconds() > (t[0].day - t[1].day).days",
    "strptime(t[1].day, '%d %b %Y').strftime('%A %m') != t[0].day.isoformat() + timedelta(1)",
    "f'{d.s} {d.x:.1%}'.replace('a', str(d.n)).title().casefold().lstrip().rstrip('0').isdigit()",
    "', '.join(d.s.rsplit(' ', 1) + d.s.splitlines()).removeprefix('a').removesuffix('b').isalpha()",
    r"extract(t[0].price, '(\d)\.') == findall(d.v, '\d+')[0] and d.v.isnumeric()",
    "conforms(d.rows, d.schema) and max(u.name, default='') > sorted(u, key=lambda r: (r.n, r.id))[0].name",
    "max(1e999, 1e-999, 0, -1, 64, 0.0) > d.n or d.s in ['', None, True, '\\ud800', '1,234', '(', '9999-12-31']",
]
WORDS = [*{word for seed in SEEDS for word in seed.split()}, "\n", "\\", '"""', "1_0", "0x", "1e", "9" * 40]


@cache
def evidence():
    folder = Path(tempfile.mkdtemp(prefix="fuzz-evidence-"))
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    facts = [("a.b", "5"), ("a.c", "1"), ("a.c", "2")]
    return reason.load(files=list(FILES), data={"d": DATA}, facts=facts, definitions={"twice": "d.n * 2"}, root=folder)


def run(text):
    judgement = judge(text)
    claim = judgement.claims[0]
    reason.to_json(claim)
    if claim.state in ("supported", "contradicted"):
        assert judge(f"not ({text})").claims[0].state != claim.state
        # Inside a comprehension, a check takes another way through the evaluator.
        other = judge(f"all(({text}) for _row in u)").claims[0].state
        assert other == claim.state or other not in ("supported", "contradicted")
    # Verifying reads every file again, so only some inputs pay for it.
    if zlib.crc32(text.encode()) % 16 == 0:
        assert reason.to_json(judge(text).artifact) == reason.to_json(judgement.artifact)
        assert reason.verify(judgement.artifact, anchor=evidence()).valid


def judge(text):
    return reason.check(evidence=evidence(), candidate=[text or " "])


def mutate(text, rng):
    """Puts a part of some check in the place of a part of this one, so that the result still parses."""
    if not (places := parts(text)):
        return rng.choice(SEEDS)
    donor = rng.choice([text, *SEEDS])
    place, graft = rng.choice(places), donor[rng.choice(parts(donor))]
    if rng.random() < 0.15:
        return f"({text[place]}) {rng.choice(['==', '<', 'in'])} ({graft})"
    return text[: place.start] + graft + text[place.stop :]


def parts(text):
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    nodes = ast.walk(tree) if text.isprintable() else ()
    return [slice(node.col_offset, node.end_col_offset) for node in nodes if isinstance(node, ast.expr)]
