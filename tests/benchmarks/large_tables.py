"""Time large tables beside DuckDB, pandera and Pointblank, and check the answers.

Usage: large_tables PYTHON [SEED], where PYTHON has those.
DuckDB writes the data, and its answers are the claims' values.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.speed import expect, false_claims
from tests.benchmarks.timing import race

GENERATE = """
COPY (SELECT i AS id, 'cust' || hash({seed}, hash(8 * i + 1)) % 20000 AS customer,
  ['EU', 'US', 'APAC', 'LATAM'][(1 + hash({seed}, hash(8 * i + 2)) % 4)::INT] AS region,
  CASE hash({seed}, hash(8 * i + 3)) % 10 WHEN 0 THEN 'refunded' WHEN 1 THEN 'pending' ELSE 'paid' END AS status,
  (1 + hash({seed}, hash(8 * i + 4)) % 19)::INT AS qty,
  ((100 + hash({seed}, hash(8 * i + 5)) % 99900) / 100)::DECIMAL(9, 2) AS amount,
  DATE '2024-01-01' + (hash({seed}, hash(8 * i + 6)) % 730)::INT AS day FROM range({rows}) t(i)) TO '{name}'
"""
CUSTOMERS = "COPY (SELECT 'cust' || i AS name, hash(i, {seed}) % 10 AS tier FROM range(20000) t(i)) TO 'customers.csv'"
DUCKDB = """
import duckdb, json, sys
print(json.dumps([duckdb.execute(query).fetchall() for query in json.load(open(sys.argv[1]))], default=str))
"""
AGGREGATES = [
    ("sum", "amount", {"status": "paid"}),
    ("sum", "amount", {"region": "EU", "status": "paid"}),
    ("sum", "amount", {"region": "US", "status": "refunded"}),
    ("sum", "qty", {"region": "APAC"}),
    ("count", "qty", {"status": "refunded"}),
    ("count", "qty", {"region": "LATAM", "status": "pending"}),
    ("max", "amount", {"region": "EU"}),
    ("max", "qty", {"status": "pending"}),
    ("mean", "amount", {"region": "US"}),
    ("mean", "qty", {"status": "paid"}),
]
RULES = [
    "all(r.amount is not None for r in orders)",
    "all(0 < r.amount <= 1000 for r in orders)",
    "all(1 <= r.qty <= 20 for r in orders)",
    'all(r.region in ["EU", "US", "APAC", "LATAM"] for r in orders)',
    r'all(matches(r.customer, "^cust\d+$") for r in orders)',
    "len(set(orders.id)) == len(orders)",
]
PANDERA = r"""
import LIBRARY as pl, pandera.LIBRARY as pa
pa.DataFrameSchema({
    "amount": pa.Column(float, [pa.Check.gt(0), pa.Check.le(1000)]), "qty": pa.Column(int, pa.Check.in_range(1, 20)),
    "region": pa.Column(str, pa.Check.isin(["EU", "US", "APAC", "LATAM"])),
    "customer": pa.Column(str, pa.Check.str_matches(r"^cust\d+$")), "id": pa.Column(int, unique=True),
}).validate(pl.read_csv("orders.csv"))
"""
POINTBLANK = r"""
import polars as pl, pointblank as pb
assert (
    pb.Validate(pl.read_csv("orders.csv")).col_vals_not_null("amount")
    .col_vals_between("amount", 0, 1000, inclusive=(False, True)).col_vals_between("qty", 1, 20)
    .col_vals_in_set("region", ["EU", "US", "APAC", "LATAM"]).col_vals_regex("customer", r"^cust\d+$")
    .rows_distinct("id").interrogate().all_passed()
)
"""


def source(name):
    return f"read_csv('{name}', types={{'amount': 'DECIMAL(9,2)'}})" if name.endswith(".csv") else f"'{name}'"


def aggregates(name):
    terms, forms = [], []
    for function, column, where in AGGREGATES:
        test = " AND ".join(f"{key} = '{value}'" for key, value in where.items())
        term = f"{function}({column}) FILTER ({test})"
        terms.append(f"round({term}, 2)" if function == "mean" else term)
        filters = " and ".join(f'r.{key} == "{value}"' for key, value in where.items())
        value = f"{function}(r.{column} for r in orders if {filters})"
        forms.append(f"about({value}, %s)" if function == "mean" else f"{value} == %s")
    query = f"SELECT {', '.join(terms)} FROM {source(name)}"
    return [query], lambda found: [form % value for form, value in zip(forms, found[0][0], strict=True)], [name]


def workloads(chance):
    """For each: DuckDB's queries, what makes checks of their results, and the files."""
    orders, tier = source("orders.csv"), chance.randrange(10)
    start, end = (f"{year}-{chance.randrange(1, 13):02}-01" for year in (2024, 2025))
    names = [f"cust{number}" for number in chance.sample(range(20_000), 1_000)]
    grouped = "{k: sum(r.amount for r in g) for k, g in groups(orders, key=lambda r: (r.region, r.status)).items()}"
    chosen = f"{{c.name for c in customers if c.tier == {tier}}}"
    total = "sum(r.amount for r in orders if %s) == %s"
    return {
        "ten aggregates, CSV": aggregates("orders.csv"),
        "ten aggregates, Parquet": aggregates("orders.parquet"),
        "a group-by": (
            [f"SELECT region, status, sum(amount) FROM {orders} GROUP BY ALL"],
            lambda found: [f"{grouped} == {{{', '.join(f'{(a, b)}: {n}' for a, b, n in found[0])}}}"],
            ["orders.csv"],
        ),
        "a join": (
            [f"SELECT sum(amount) FROM {orders} JOIN 'customers.csv' ON customer = name WHERE tier = {tier}"],
            lambda found: [total % (f"r.customer in {chosen}", found[0][0][0])],
            ["orders.csv", "customers.csv"],
        ),
        "a date filter": (
            [f"SELECT sum(amount) FROM {orders} WHERE day >= '{start}' AND day < '{end}'"],
            lambda found: [total % (f'"{start}" <= r.day < "{end}"', found[0][0][0])],
            ["orders.csv"],
        ),
        "1,000 totals": (
            [f"CREATE TABLE t AS FROM {orders}", *(f"SELECT sum(amount) FROM t WHERE customer = '{n}'" for n in names)],
            lambda found: [
                total % (f'r.customer == "{n}"', rows[0][0]) for n, rows in zip(names, found[1:], strict=True)
            ],
            ["orders.csv"],
        ),
        "20,000,000 rows": aggregates("huge.csv"),
    }


def main(peers, seed, folder):
    def duckdb(queries):
        (folder / "queries.json").write_text(json.dumps(queries))
        return json.loads(subprocess.check_output([peers, "duck.py", "queries.json"], cwd=folder))

    def beside(label, checks, files, rival, rounds):
        (folder / "checks.json").write_text(json.dumps(checks))
        evidence = f"-e orders={files[0]} {' '.join(f'-e {name}' for name in files[1:])}"
        command = f"reason run {evidence} --candidate checks.json --no-config --format json"
        ours, theirs = race([command, f"{peers} {rival}"], folder, rounds)
        expect(label, false_claims(ours.output), 0)
        both = "".join(f"{t.seconds:8.2f} s{t.mebibytes:5.0f} MiB" for t in (ours, theirs))
        print(f"{label:26}{both}{ours.seconds / theirs.seconds:8.2f}", flush=True)

    rivals = {f"pandera_on_{name}": PANDERA.replace("LIBRARY", name) for name in ("pandas", "polars")}
    rivals["pointblank_on_polars"] = POINTBLANK
    for name, script in {"duck": DUCKDB, **rivals}.items():
        (folder / f"{name}.py").write_text(script)
    sizes = {"orders.csv": 2_000_000, "orders.parquet": 2_000_000, "huge.csv": 20_000_000}
    duckdb([CUSTOMERS.format(seed=seed), *(GENERATE.format(seed=seed, rows=n, name=name) for name, n in sizes.items())])
    print(f"seed {seed}\n{'':26}{'reason':>19}{'the other':>19}  its time")
    for label, (queries, checks_of, files) in workloads(random.Random(seed)).items():
        beside(label, checks_of(duckdb(queries)), files, "duck.py queries.json", 1 if "huge.csv" in files else 5)
    for name in rivals:
        beside(name.replace("_", " "), RULES, ["orders.csv"], f"{name}.py", 5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        chosen = int(sys.argv[2]) if len(sys.argv) > 2 else random.randrange(1_000, 100_000)
        main(Path(sys.argv[1]).absolute(), chosen, Path(scratch))
