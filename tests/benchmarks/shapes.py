"""Workloads derived from the standard ones: other shapes of check, and ten times the size."""

import csv
import json
from collections import Counter
from decimal import Decimal


def _run(folder, name, checks, *evidence):
    (folder / f"{name}.checks.json").write_text(json.dumps(checks))
    return f"reason run {' '.join(f'-e {given}' for given in evidence)} --candidate {name}.checks.json --format json"


def other_shapes(folder, chance):
    """Each has ten checks on 200,000 rows, as `table` has, or 200 quotes in a document of that file's size."""
    with (folder / "orders.csv").open() as file:
        orders = [row | {"amount": Decimal(row["amount"])} for row in csv.DictReader(file)]

    def total(test):
        return sum(row["amount"] for row in orders if test(row))

    bounds = [chance.randrange(1, 800) for _ in range(10)]
    ranges = [
        f"sum(r.amount for r in orders if {low} <= r.amount < {low + 150}) == "
        f"{total(lambda row, low=low: low <= row['amount'] < low + 150)}"
        for low in bounds
    ]
    substrings = [
        f"sum(r.amount for r in orders if '{n}' in r.customer) == {total(lambda row, n=n: str(n) in row['customer'])}"
        for n in bounds
    ]
    tiers = {f"cust{number}": chance.randrange(10) for number in range(20_000)}
    (folder / "customers.csv").write_text("name,tier\n" + "".join(f"{name},{tier}\n" for name, tier in tiers.items()))
    joins = [
        f"sum(r.amount for r in orders if r.customer in {{c.name for c in customers if c.tier == {tier}}}) == "
        f"{total(lambda row, tier=tier: tiers[row['customer']] == tier)}"
        for tier in range(10)
    ]
    sentences = [
        f"Order {r['id']} of {r['customer']} came to ${r['amount']} in the well-run {r['region']} shop."
        for r in orders[:100_000]
    ]
    (folder / "ledger.txt").write_text("\n".join(sentences))
    quotes = [f"quote(ledger, {sentence!r})" for sentence in chance.sample(sentences, 200)]
    return {
        "range filters": _run(folder, "ranges", ranges, "orders.csv"),
        "substring filters": _run(folder, "substrings", substrings, "orders.csv"),
        "a JSON table": _run(folder, "json", json.loads((folder / "table-candidate.json").read_text()), "orders.json"),
        "a join by in": _run(folder, "joins", joins, "orders.csv", "customers.csv"),
        "200 quotes": _run(folder, "quotes", quotes, "ledger.txt"),
    }


def per_customer(folder, chance):
    """5,000 totals, as checks alone and with a sentence for each."""
    totals = Counter()
    with (folder / "orders.csv").open() as file:
        for row in csv.DictReader(file):
            totals[row["customer"]] += Decimal(row["amount"])
    wordings = "Orders from {} came to {:,}.", "{} placed orders worth {:,} in total.", "The total for {} was {:,}."
    claims = [
        {
            "statement": chance.choice(wordings).format(name, totals[name]),
            "check": f"sum(r.amount for r in orders if r.customer == '{name}') == {totals[name]}",
        }
        for name in chance.sample(sorted(totals), 5_000)
    ]
    checks = [claim["check"] for claim in claims]
    return _run(folder, "totals", checks, "orders.csv"), _run(folder, "sentences", claims, "orders.csv")


def ten_times(folder):
    header, _, rows = (folder / "orders.csv").read_text().partition("\n")
    (folder / "orders10.csv").write_text(f"{header}\n{rows * 10}")
    (folder / "cases10.jsonl").write_bytes((folder / "cases.jsonl").read_bytes() * 10)
    facts, checks = (json.loads((folder / f"large-{part}.json").read_text()) for part in ("facts", "candidate"))
    (folder / "facts10.json").write_text(json.dumps({f"{k}_{n}": v for n in range(10) for k, v in facts.items()}))
    checks = [check.replace(" ", f"_{n} ", 1) for n in range(10) for check in checks]
    return {
        "table": "reason run -e orders=orders10.csv --candidate table-candidate.json --format json",
        "batch": "reason batch cases10.jsonl",
        "large": _run(folder, "large10", checks, "facts=facts10.json"),
    }
