"""A real PostgreSQL as evidence."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

import reason
from tests.real.test_keyring import WITH_KEYRING
from tests.support import PROJECT

BIN = PROJECT / "build" / "postgres" / "bin"
PASSWORD = "p@ss/w0rd &+"
QUERIES = {
    "eu": "select * from orders where region = 'EU';",
    "top": "select id from orders order by amount desc nulls last limit 2 -- the largest",
    "odd": """select 12.5::money m, interval '36 hours' long, interval '1 day' short, '{"a": 1}'::jsonb j,
        '10.0.0.1'::inet ip, unnest(enum_range(null::grade)) g""",
    "slow": "select pg_sleep(30)",
    "writing": "select nextval('ids')",
    "deleting": "with gone as (delete from orders returning *) select * from gone",
}

pytestmark = [pytest.mark.real, pytest.mark.skipif(not BIN.exists(), reason=".ci/run installs PostgreSQL")]


@pytest.fixture(scope="module")
def server():
    """Its address, and a function that runs SQL in it."""
    with tempfile.TemporaryDirectory() as name, socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        folder, port = Path(name), free.getsockname()[1]
        free.close()
        (folder / "password").write_text(PASSWORD)
        # PostgreSQL will not run as root, and another user may not be let into root's folders.
        prefix = ["unshare", "--user", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
        user = "nobody" if prefix and subprocess.run([*prefix, "true"]).returncode else None
        if user:
            shutil.chown(folder, user)
            prefix = []

        def run(program, *arguments):
            env = os.environ | {"PGPASSWORD": PASSWORD}
            subprocess.run([*prefix, BIN / program, *arguments], cwd=folder, env=env, user=user, check=True, timeout=60)

        def sql(text):
            run("psql", "-q", url, "-c", text)

        url = f"postgresql://owner@127.0.0.1:{port}/postgres"
        run(
            "initdb", "-D", "data", "-U", "owner", "--pwfile=password", "-A", "scram-sha-256", "--no-sync", "-E", "UTF8"
        )
        run("pg_ctl", "-D", "data", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k ''", "-w", "start")
        try:
            sql(
                """create sequence ids; create type grade as enum ('low', 'high');
                create table orders (id int, region text, amount numeric(9, 2), day date, at timestamptz, key uuid);
                insert into orders values (1, 'EU', 0.10, '2026-01-05', '2026-01-05 10:00Z', gen_random_uuid()),
                  (2, 'US', 19.99, '2026-02-01', null, null), (3, 'EU', 0.20, null, null, null),
                  (4, null, null, null, null, null)"""
            )
            yield url, sql
        finally:
            run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@pytest.fixture
def shop(shell, server):
    database = {"url": server[0], "password_from": "SHOP_PASSWORD", "queries": QUERIES, "timeout_ms": 1_000}
    shell.write(".reason/config.json", {"schema_version": "reason-config-v1", "databases": {"shop": database}})
    shell.env["SHOP_PASSWORD"] = PASSWORD
    assert "reason trust add" in shell.run("facts", "-e", "db:shop/orders").stderr
    assert shell.run("trust", "add").returncode == 0
    return shell


def test_rows_are_evidence_and_verify_asks_for_them_again(shop, server):
    checks = ["sum(eu.amount) == 0.3 and eu[0].at.hour == 10", "top.id == [2, 3]", "len(orders[0].key) == 36"]
    given = [word for name in ("eu", "top", "orders") for word in ("-e", f"db:shop/{name}")]
    _, result = shop.json("run", "--candidate", shop.write("c.json", checks), *given, "-o", "a.json")
    assert result["outcome"]["verdict"] == "accept"
    artifact = (shop.folder / "a.json").read_text()
    assert ("where region = 'EU'" in artifact, "w0rd" in artifact) == (True, False)
    server[1]("update orders set id = id where id = 1")
    assert shop.run("verify", "a.json").returncode == 0
    server[1]("update orders set day = '2026-03-01' where id = 3")
    done = shop.run("verify", "a.json")
    assert (done.returncode, "db:shop/eu has changed" in done.stdout + done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("slow", "timeout"), ("writing", "read-only"), ("deleting", "top level"), ("none", "does not exist")],
)
def test_it_only_reads_and_a_failure_is_no_answer(shop, name, cause):
    code, result = shop.json("check", "len(t) == 0", "-e", f"t=db:shop/{name}")
    assert (code, result["failure"]["failure_class"], cause in result["failure"]["message"]) == (1, "database", True)
    assert shop.run("check", "len(orders) == 4", "-e", "db:shop/orders").returncode == 0


def test_a_type_is_read_as_what_it_means_or_not_at_all(shop):
    expected = {"odd[0].m == 12.5 and odd[0].long > odd[0].short and odd[0].j.a == 1": True}
    expected |= {"odd[0].ip.startswith('10.0.0.1') and 'low' in odd.g": True, "max(odd.g) == 'low'": "ambiguous_value"}
    assert shop.outcomes(expected, "-e", "db:shop/odd") == expected


def test_a_wrong_password_is_not_shown_and_a_name_is_not_sql(shop):
    done = shop.run("facts", "-e", "db:shop/orders", env={"SHOP_PASSWORD": "w0rd"})
    assert (done.returncode, "authentication failed" in done.stderr, "w0rd" in done.stderr) == (1, True, False)
    assert "write db:shop/TABLE" in shop.run("facts", "-e", 't=db:shop/orders" union select 1 --').stderr


def test_from_python_and_in_a_session(shop, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", PASSWORD)
    config = shop.folder / ".reason/config.json"
    judgement = reason.check("len(eu) == 2", evidence=reason.load(files=["db:shop/eu"], config=config))
    assert judgement
    assert reason.verify(judgement.artifact, config=config).valid
    assert shop.run("session", "start", "--store", "s.db", "-e", "db:shop/eu").returncode == 0
    assert shop.run("session", "add", "--store", "s.db", "--check", "len(eu) == 2", "--fail-on=unknown").returncode == 0


@pytest.mark.skipif(not WITH_KEYRING.exists(), reason="with-keyring is not beside the project")
def test_the_password_may_be_in_the_keyring(shell, server):
    databases = {"shop": {"url": server[0], "password_from": "keyring"}}
    shell.write("c.json", {"schema_version": "reason-config-v1", "databases": databases})
    script = "keyring set reason database:shop; reason check 'len(orders) == 4' -e db:shop/orders --config c.json"
    env = shell.env | {"PYTHON_KEYRING_BACKEND": "keyring.backends.SecretService.Keyring"}
    command = [WITH_KEYRING, "bash", "-ec", script]
    assert subprocess.run(command, cwd=shell.folder, env=env, input=PASSWORD, text=True, timeout=60).returncode == 0
