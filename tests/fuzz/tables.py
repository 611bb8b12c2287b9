"""The table reader. The input is read as a file, and its cells are also written out again as a table of known sum."""

import csv
import io
import random
import re
import tempfile
from decimal import Decimal
from functools import cache
from pathlib import Path

import reason

SEEDS = [
    "name,amount\nAcme,10\nCedar,0.25\n",
    'Sales, first quarter\n\nname,day,amount\n,,(EUR)\nMüller,1/25/2026,"$1,234.50"\nb,2/3/2026,—\nTotal,,1234.5\n',
    "sep=;\r\nname;amount\r\na;1.234,50 €\r\nname;amount\r\nb;1.250\r\n\r\nSource: the ledger\r\n",
    'name\tamount\n"a\nb"\t1\n5" disk\t2\n\t3\n',
    "```csv\nname | amount\na | 1\nSubtotal | 1\nb | 2 | 3\nc\n```\n",
    ',2018,,2017,\n,Amount,%,Amount,%\nCurrent:,,,,\nAcme,"$ 1,273",12%,(9),—\nTotal,7,1%,8,1%\n',
    "amount\n1\n2\n3\n",
]
CELLS = 'name amount "" Total Subtotal sum Note: Notes # (kg) % $ - — 2026 1,234 1.234 1e999 03/04/2026 sep= é'
WORDS = [*CELLS.split(), *',;|"\t\n\r \ufeff\xa0\u2028', "\r\n", "(2 rows)"]
CHECKS = [
    "sum(r.amount for r in t) > 1",
    "len(t) == 2",
    "all(v is not None for r in t for v in r.values())",
    "max(r.values()[-1] for r in t) > min(r.values()[0] for r in t)",
    "cell(t, 'Acme', 'amount') == 10",
]
OPTIONS = [*[{}] * 5, {"header_line": 0}, {"header_line": 2}, {"subtotals": "skip"}, {"decimal": ","}]


@cache
def folder():
    return Path(tempfile.mkdtemp(prefix="fuzz-table-"))


def judge(data, checks, options):
    (folder() / "t.csv").write_bytes(data)
    try:
        evidence = reason.load(files={"t": {"path": "t.csv", **options}}, root=folder())
    except reason.InputError:
        return None
    return reason.check(evidence=evidence, candidate=checks)


def run(text):
    rng = random.Random(text)
    (read if rng.random() < 0.5 else write_and_read)(text, rng)


def read(text, rng):
    data = text.encode(rng.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), errors="ignore")
    check, options = rng.choice(CHECKS), rng.choice(OPTIONS)
    if (judgement := judge(data, [check, f"not ({check})"], options)) is None:
        return
    claim, negation = judgement.claims
    assert (claim.state == "supported") == (negation.state == "contradicted")
    assert (claim.state == "contradicted") == (negation.state == "supported")
    saved = reason.to_json(judgement.artifact)
    if rng.random() < 0.1:
        assert reason.to_json(judge(data, [check, f"not ({check})"], options).artifact) == saved
        assert reason.verify(judgement.artifact, root=folder()).valid


def write_and_read(text, rng):
    # A row labelled as a total is meant to be left out.
    labels = re.sub(r"(?i)total|sum|gesamt", "x", text).split("~" if "~" in text else "\n")
    names = ["amount", "name", "remark"][: rng.choice([1, 2, 2, 3, 3])]
    rng.shuffle(names)
    if rng.random() < 0.01:
        labels *= 1 + 600 // len(labels)  # Long tables are stored in another way.
    rows = [
        {"name": label, "amount": Decimal(rng.randint(-99, 9999)).scaleb(-rng.randint(0, 2)), "remark": remark}
        for label, remark in zip(labels, rng.choices([*labels, *[""] * len(labels)], k=len(labels)), strict=True)
    ]
    # A row without an amount still counts, unless it is empty or a remark.
    if "name" in names and re.match(r"[#\w][^:]*$", labels[-1]) and len(rows) > 1 and rng.random() < 0.2:
        rows[-1]["amount"] = None
    dialect = {"delimiter": rng.choice(",,;\t|"), "quoting": rng.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL])}
    writer = csv.DictWriter(saved := io.StringIO(), names, extrasaction="ignore", **dialect)
    writer.writeheader()
    writer.writerows(rows)
    written = sum(row["amount"] or 0 for row in rows)
    checks = [f"sum(r.amount for r in t if r.amount is not None) == {written}", f"len(t) == {len(rows)}"]
    if (
        judgement := judge(saved.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])), checks, {})
    ) is not None:
        total, length = judgement.claims
        assert total.state != "contradicted", saved.getvalue()
        assert length.state != "contradicted", saved.getvalue()
