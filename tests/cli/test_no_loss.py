"""A command overwrites only what is its own kind, and leaves no process behind."""

import os
import subprocess
import time
from pathlib import Path

import pytest

from tests.resolvers.test_process import ends

FACT = "--fact", "n=1"
OTHERS = {
    "table": "a,b\n1,2\n",
    "candidate": '{"claims": ["n == 1"]}',
    "schema": '{"title": "reason-capture-v1", "schema_version": "x"}',
    "labels": '{"id":1,"verdict":"guilty"}\n',
    "notes": "# Notes\n\nWritten by reason, from the sources below.\n",
    "attestation": '{"payloadType": "application/vnd.in-toto+json", "payload": "e30=", "signatures": []}',
}


def writers(shell, model, path):
    """Each command that writes to `path`."""
    asking = model.says(["n == 1"])
    shell.write("cases.jsonl", '{"candidate": []}')
    return [
        ["check", "n == 1", *FACT, "-o", path],
        ["run", *FACT, *asking, "-o", path],
        ["ask", "What is n?", *FACT, *asking, "-o", path],
        ["ask", "What is n?", *FACT, *asking, "--record", path],
        ["session", "start", *FACT, *asking, "--store", "new.db", "--record", path],
        ["session", "export", "--store", "s.db", "--out", path],
        ["capture", "-o", path, "--", "touch", "ran"],
        ["batch", "cases.jsonl", "-o", path],
    ]


def assert_no_work(shell, model):
    assert (model.requests, {"ran", "new.db"} & {path.name for path in shell.folder.iterdir()}) == ([], set())


@pytest.mark.parametrize("kind", [*OTHERS, "session"])
@pytest.mark.slow
def test_no_other_file_is_overwritten(shell, model, kind):
    shell.run("session", "start", "--store", "s.db")
    path = "s.db" if kind == "session" else shell.write("mine.md" if kind == "notes" else "mine", OTHERS[kind])
    before = (shell.folder / path).read_bytes()
    for command in writers(shell, model, path):
        assert shell.run(*command).returncode == 1, command
        assert (shell.folder / path).read_bytes() == before, command
    assert_no_work(shell, model)


@pytest.mark.parametrize("path", ["cases.jsonl/out.json", "."])
@pytest.mark.slow
def test_a_path_that_cannot_be_written_is_found_before_the_work(shell, model, path):
    shell.run("session", "start", "--store", "s.db")
    for command in writers(shell, model, path):
        assert shell.run(*command).returncode == 1, command
    assert_no_work(shell, model)


def test_a_key_that_cannot_sign_is_found_before_the_work(shell, model):
    done = shell.run("ask", "What is n?", *FACT, *model.says([]), "-o", "a.json", "--sign", shell.write("k.pem", "x"))
    assert (done.returncode, model.requests) == (1, [])


@pytest.mark.slow
def test_an_empty_file_and_one_of_its_own_kind_are_replaced(shell, model):
    shell.run("session", "start", "--store", "s.db")
    for number in range(8):
        path = shell.write(f"out{number}{'.md' if number == 2 else ''}", "")
        command = writers(shell, model, path)[number]
        for _ in range(1 if "session" in command else 2):
            assert shell.run(*command).returncode == 0, command


def test_a_file_that_the_command_itself_writes_is_not_replaced_by_its_capture(shell):
    assert shell.run("capture", "-o", "out", "--", "sh", "-c", "echo results > out").returncode == 1
    assert (shell.folder / "out").read_text() == "results\n"


@pytest.mark.parametrize("closing", [">&-", "2>&-", "<&-", ">&- 2>&- <&-", "2>/dev/full"])
@pytest.mark.parametrize(("command", "code"), [("check n==2 --fact n=1", 3), ("batch cases.jsonl", 0), ("--help", 0)])
def test_a_closed_stream_changes_no_exit_code(shell, closing, command, code):
    shell.write("cases.jsonl", '{"candidate": []}')
    done = subprocess.run(
        f"reason {command} {closing}", shell=True, cwd=shell.folder, env=shell.env, capture_output=True
    )
    assert (done.returncode, b"Traceback" in done.stderr) == (code, False)


ESCAPING = "setsid sh -c 'echo $$ > escaped; exec sleep 60' </dev/null >/dev/null 2>&1 & "
ESCAPING += "while [ ! -s escaped ]; do sleep 0.01; done; echo $$ > child"


def pid_in(path):
    while not (path.exists() and path.read_text().strip()):
        time.sleep(0.01)
    return path.read_text()


def resolving(script):
    return ["check", "n == 1", "--resolver-command", "sh", "--resolver-arg=-c", "--resolver-arg", script]


@pytest.mark.parametrize("kind", ["resolver", "capture"])
def test_nothing_outlives_a_kill(shell, kind):
    script = f"{ESCAPING}; sleep 60"
    command = resolving(script) if kind == "resolver" else ["capture", "-o", "run.json", "--", "sh", "-c", script]
    with subprocess.Popen([shell.python, "-m", "reason", *command], cwd=shell.folder, env=shell.env) as process:
        pids = [pid_in(shell.folder / name) for name in ("child", "escaped")]
        process.kill()
    assert all(map(ends, pids))


def descendants(pid):
    children = [int(n) for path in Path(f"/proc/{pid}/task").glob("*/children") for n in path.read_text().split()]
    return [each for child in children for each in (child, *descendants(child))]


def test_a_parser_does_not_outlive_a_kill(shell):
    shell.write("long.md", "*a* [b](c) `d`\n\n" * 600_000)
    with subprocess.Popen([shell.python, "-m", "reason", "facts", "-e", "long.md"], cwd=shell.folder) as process:
        while not descendants(process.pid):
            time.sleep(0.01)
        time.sleep(0.5)
        pids = descendants(process.pid)
        process.kill()
    assert pids
    assert all(map(ends, pids))


def test_a_child_that_left_its_session_ends_with_a_normal_run(shell):
    assert shell.run(*resolving(ESCAPING)).returncode == 1
    assert not os.path.exists(f"/proc/{int(pid_in(shell.folder / 'escaped'))}")  # noqa: PTH110


def test_an_outage_loses_no_receipt(shell):
    shell.write("c.json", [{"proposition": {"key": "signed", "value": "yes"}}])
    shell.run(
        "session",
        "start",
        "--store",
        "s.db",
        "--candidate",
        "c.json",
        "--input",
        shell.write("i.json", {"data": {"n": 1}}),
    )
    receipt = {"id": "r", "verifier": "audit", "proposition": {"key": "signed", "value": "yes"}}
    shell.write("r.json", [receipt | {"conclusion": "contradicted", "evidence_ids": ["n"]}])
    absent = ("--provider", "replay", "--model", "none.json")
    assert shell.run("session", "add", "--store", "s.db", "--receipts", "r.json", *absent).returncode == 1
    assert shell.json("session resume", "--store", "s.db")[1]["verdict"] == "reject"
    assert shell.run("session", "inspect", "--store", "s.db", "--verify").returncode == 0
