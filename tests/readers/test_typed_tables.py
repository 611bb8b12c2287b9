"""Parquet, Arrow, data frames, SQLite and JSON by columns all give one table the same meaning."""

import io
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from random import Random

import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

import reason
from reason.engine import columns
from tests.kernel.test_twin import SCALE, make_check, make_rows, outcomes
from tests.support import decide

ORDERS = {
    "id": [1, 2, 3, 4],
    "region": ["EU", "US", "EU", None],
    "amount": [0.1, 19.99, 0.2, None],
    "day": [date(2026, 1, 5), date(2026, 2, 1), date(2026, 2, 3), date(2026, 3, 9)],
    "paid": [True, False, True, True],
}
OUTCOMES = {
    "len(t) == 4 and sum(t.id) == 10": True,
    'sum(r.amount for r in t if r.region is not None and r.region == "EU") == 0.3': True,
    "sum(t.amount) == 20.29": "empty_value",
    "count(r for r in t if r.day.month == 2 and r.paid) == 1 and max(t.day) == date(2026, 3, 9)": True,
    "text(t[0].amount) == '0.1' and t[1].amount == 19.99": True,
    "all(r.paid for r in t)": False,
}


def saved(write, table=None, **options):
    sink = io.BytesIO()
    write(pa.table(ORDERS) if table is None else table, sink, **options)
    return sink.getvalue()


def as_stream(table, sink):
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table, max_chunksize=2)


@pytest.mark.parametrize(
    ("name", "write", "options"),
    [
        ("t.parquet", pyarrow.parquet.write_table, {"row_group_size": 3}),
        ("export", pyarrow.parquet.write_table, {"compression": "zstd"}),
        ("t.feather", pyarrow.feather.write_feather, {}),
        ("t.arrows", as_stream, {}),
    ],
)
def test_each_file(tmp_path, name, write, options):
    content = saved(write, **options)
    assert decide(tmp_path, name, content, *OUTCOMES) == list(OUTCOMES.values())
    with pytest.raises(reason.InputError, match=r"cut short|damaged"):
        decide(tmp_path, name, content[:-8])


def test_each_type(tmp_path):
    table = pa.table(
        {
            "single": pa.array([0.1, float("nan")], pa.float32()),
            "long": [1 / 3, float("inf")],
            "money": pa.array([Decimal("1.10"), Decimal("-0.05")], pa.decimal128(30, 2)),
            "huge": pa.array([2**64 - 1, 1], pa.uint64()),
            "at": pa.array([datetime(2026, 1, 5, 9, 30, tzinfo=UTC)] * 2, pa.timestamp("ns", "Europe/Paris")),
            "midnight": pa.array([datetime(2026, 1, 5), None], pa.timestamp("ns")),
            "clock": [time(9, 30), time(10)],
            "took": [timedelta(hours=25), timedelta(seconds=1.5)],
            "label": pa.array(["b", None]).dictionary_encode(),
            "tags": [["a", "b"], []],
            "owner": [{"name": "x"}, None],
            "blob": [b"\xff", b""],
            "gone": [None, None],
            "fine": pa.array([1_700_000_000_000_000_001, 1_700_000_000_000_000_900], pa.timestamp("ns")),
            "grade": pa.DictionaryArray.from_arrays([0, 1], ["low", "high"], ordered=True),
            "never": pa.array([2**31 - 1, 0], pa.int32()).cast(pa.date32()),
        }
    )
    expected = {
        "t[0].single == 0.1 and t[1].single is None and t[0].long == 0.3333333333333333": True,
        "sum(t.long) > 0": "type_mismatch",
        "text(sum(t.money)) == '1.05' and sum(t.huge) == 2 ** 64": True,
        "t[0].at.hour == 10 and t[0].midnight == '2026-01-05' and t[0].clock < t[1].clock": True,
        "sum(r.took.total_seconds() for r in t) == 90001.5": True,
        "t[1].label is None and 'b' in t[0].tags and t[0].owner.name == 'x' and t[0].gone is None": True,
        "t[0].blob == 'x'": "type_mismatch",
        "t[0].fine < t[1].fine and t[1].grade == 'high' and t[1].never == '1970-01-01'": True,
        "max(t.grade) == 'low'": "ambiguous_value",
        "t[0].never.year > 0": "type_mismatch",
    }
    for name, write in (("t.parquet", pyarrow.parquet.write_table), ("t.arrow", pyarrow.feather.write_feather)):
        assert dict(zip(expected, decide(tmp_path, name, saved(write, table), *expected), strict=True)) == expected


@pytest.mark.parametrize("seed", range(6 * SCALE))
def test_a_frame_means_what_its_records_mean(monkeypatch, seed):
    random = Random(seed)
    monkeypatch.setattr(columns, "LEAST_ROWS", 1)
    rows = {name: [row for _ in range(4) for row in make_rows(random, typed=False)] for name in ("sheet", "listed")}
    for row in (*rows["sheet"], *rows["listed"]):
        row |= {"m": random.choice([0.0, 1.0, 2.0, 2.5, 0.1]), "n": random.choice([0, 1, 2, 3, None][: 4 + seed % 2])}
    checks = [make_check(random, depth=2) for _ in range(40)]
    frames = {name: pa.Table.from_pylist(each) for name, each in rows.items()}
    assert outcomes(checks, reason.load(data=frames)) == outcomes(checks, reason.load(data=rows))


def test_a_frame_is_recorded_by_its_hash():
    judgement = reason.check("sum(t.id) == 10", evidence=reason.load(data={"t": pa.table(ORDERS)}))
    assert not judgement.artifact.data
    in_batches = pa.Table.from_batches(pa.table(ORDERS).to_batches(max_chunksize=3))
    assert reason.verify(judgement.artifact, anchor=reason.load(data={"t": in_batches})).valid
    assert not reason.verify(judgement.artifact, anchor=reason.load(data={"t": pa.table(ORDERS)[:3]})).valid


def test_a_bomb_is_refused(tmp_path):
    zeros = pa.repeat(pa.scalar(0, pa.int64()), 2_000_000)
    table = pa.table({"x": pa.chunked_array([zeros] * 18)})
    for name, write in (("t.parquet", pyarrow.parquet.write_table), ("t.feather", pyarrow.feather.write_feather)):
        with pytest.raises(reason.InputError, match="too large"):
            decide(tmp_path, name, saved(write, table, compression="zstd"))


def test_a_small_check_does_not_import_arrow_and_a_missing_extra_is_named(shell):
    shell.write("t.csv", "n\n1\n")
    shell.write("t.parquet", saved(pyarrow.parquet.write_table))
    script = "import sys, reason; reason.load(files=['t.csv']); assert 'pyarrow' not in sys.modules;"
    script += "sys.modules['pyarrow'] = None; reason.load(files=['t.parquet'])"
    done = subprocess.run([sys.executable, "-c", script], cwd=shell.folder, capture_output=True, text=True)
    assert "needs the tables extra" in done.stderr


def test_sqlite_is_read_with_its_log_and_left_as_it_is(shell):
    with closing(sqlite3.connect(shell.folder / "shop.db", isolation_level=None)) as database:
        database.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE orders (id INTEGER PRIMARY KEY, region TEXT, amount REAL, day DATE, paid BOOLEAN);
            CREATE INDEX by_amount ON orders (amount DESC);
            CREATE TABLE "odd ""name" (k TEXT PRIMARY KEY, v) WITHOUT ROWID;
            CREATE INDEX by_v ON "odd ""name" (v);
            INSERT INTO "odd ""name" VALUES ('a', 2), ('b', 1);
            CREATE VIEW endless AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x FROM n;"""
        )
        rows = [(*row[:3], row[3].isoformat(), row[4]) for row in zip(*ORDERS.values(), strict=True)]
        database.executemany("INSERT INTO orders VALUES (?, ?, ?, ?, ?)", rows)
        before = (shell.folder / "shop.db").read_bytes()
        expected = {f"(t := shop.orders) and {check}": outcome for check, outcome in OUTCOMES.items()}
        expected |= {"""shop['odd "name'][0].v == 2""": True, "len(shop) == 4": "ambiguous_value"}
        assert shell.outcomes(expected, "-e", "shop.db") == expected
        assert (shell.folder / "shop.db").read_bytes() == before
    shown = shell.run("check", "max(shop.orders.id) == 3", "-e", "shop.db")
    assert "shop.db:orders:4" in shown.stdout
    assert '"endless" is a view' in shown.stdout + shown.stderr


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ('{"a": {"0": 1, "1": 2, "2": null}, "b": {"0": "x", "1": "y", "2": "z"}}', {}),
        ('{"columns": ["a", "b"], "index": [4, 5, 9], "data": [[1, "x"], [2, "y"], [null, "z"]]}', {}),
        ('{"a": {"4": 1, "5": 2, "9": null}, "b": {"9": "z", "4": "x", "5": "y"}}', {"reader": "columns"}),
        ('{"a": [1, 2, null], "b": ["x", "y", "z"]}', {"reader": "columns"}),
    ],
)
def test_json_by_columns(tmp_path, content, options):
    check = "len(t) == 3 and [r.b for r in t if r.a is not None] == ['x', 'y'] and t.a['1'] == 2"
    assert decide(tmp_path, "t.json", content, check, **options) == [True]


def test_a_record_by_years_stays_one(tmp_path):
    assert decide(tmp_path, "t.json", '{"cost": {"2025": 1, "2026": 2}}', "t.cost['2026'] == 2") == [True]
