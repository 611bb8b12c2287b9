import json
import os
import signal
import subprocess
import sys
import time

import pytest

from tests.support import validator


def case(number, **fields):
    checks = [f"d.n == {number - number % 7 // 6}", "sum(r.x for r in t) == 3"]
    return {
        "id": f"case-{number}",
        "input": {"data": {"d": {"n": number}}, "files": {"t": "t.csv"}},
        "candidate": checks,
    } | fields


def write_cases(shell, cases):
    shell.write("set/t.csv", "x\n1\n2\n")
    return shell.write("set/cases.jsonl", "".join(f"{c if isinstance(c, str) else json.dumps(c)}\n" for c in cases))


def results(text):
    return [json.loads(line) for line in text.splitlines()]


def start(shell, *arguments, **options):
    command = [sys.executable, "-m", "reason", "batch", *arguments]
    return subprocess.Popen(command, cwd=shell.folder, env=shell.env, stderr=subprocess.PIPE, text=True, **options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_results(shell, size=100_000):
    return lambda: (shell.folder / "out.jsonl").exists() and (shell.folder / "out.jsonl").stat().st_size > size


def group_is_gone(process):
    def alive(pid):
        try:
            with open(f"/proc/{pid}/stat") as file:  # noqa: PTH123
                state, _, group = file.read().rpartition(")")[2].split()[:3]
        except OSError:
            return False
        return int(group) == process.pid and state != "Z"

    return lambda: not any(map(alive, filter(str.isdigit, os.listdir("/proc"))))  # noqa: PTH208


def test_a_case_gives_the_claims_that_run_gives(shell):
    cases = [case(1), case(6), case(2, candidate=[{"statement": "n is 9", "check": "d.n > 0"}, "d.m == 1", 5])]
    lines = results(shell.run("batch", write_cases(shell, cases)).stdout)
    for given, line in zip(cases, lines, strict=True):
        validator("batch").validate(line)
        arguments = "--input", shell.write("input.json", given["input"]), "--root", "set"
        assert line["claims"] == shell.claims(given["candidate"], *arguments)
    assert [line["verdict"] for line in lines] == ["accept", "reject", "unknown"]


def test_a_bad_line_is_reported_in_its_place(shell):
    bad = [
        "{oops",
        "",
        [1],
        case(1, candiate=[]),
        case(2, input={"files": {"t": "gone.csv"}}),
        case(3, candidate="t.csv"),
    ]
    done = shell.run("batch", write_cases(shell, [case(6), *bad, case(0)]), "--fail-on", "reject")
    outcomes = [(line["id"], line.get("verdict") or line["failure"]["failure_class"]) for line in results(done.stdout)]
    failed = [(name, "input") for name in (2, 4, "case-1", "case-2", "case-3")]
    assert outcomes == [("case-6", "reject"), *failed, ("case-0", "accept")]
    assert (done.returncode, done.stderr) == (1, "7 cases: 1 accept, 1 reject, 0 unknown, 5 failed\n")


@pytest.mark.parametrize(
    ("cases", "gate", "code"),
    [
        ([case(6), case(0, candidate=[])], "unknown", 3),
        ([case(0), case(0, candidate=[])], "unknown", 4),
        ([case(0), case(0, candidate=[])], "reject", 0),
        ([case(0, input={"checks": ["n == 1"]})], "reject", 4),
        ([], "unknown", 4),
    ],
)
def test_the_gate_counts_resumed_results_too(shell, cases, gate, code):
    arguments = "batch", write_cases(shell, cases), "-o", "out.jsonl", "--fail-on", gate
    assert [shell.run(*arguments).returncode, shell.run(*arguments, "--resume").returncode] == [code, code]


def test_workers_keep_the_order_and_a_shared_file_is_read_once(shell):
    path = write_cases(shell, map(case, range(3_000)))
    alone = shell.run("batch", path, "--jobs", "1").stdout
    process = start(shell, path, "--jobs", "3", stdout=subprocess.PIPE)
    first = process.stdout.readline()
    (shell.folder / "set/t.csv").unlink()
    assert first + process.stdout.read() == alone
    assert [line["id"] for line in results(alone)] == [f"case-{number}" for number in range(3_000)]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
@pytest.mark.slow
def test_resume_loses_and_repeats_nothing(shell, how):
    path = write_cases(shell, map(case, range(12_000)))
    process = start(shell, path, "-o", "out.jsonl", "--jobs", "2", start_new_session=True)
    wait_until(has_results(shell))
    os.killpg(process.pid, how) if how == signal.SIGINT else process.kill()
    wait_until(group_is_gone(process))
    if how == signal.SIGINT:
        assert (process.wait(), process.stderr.read()[:24]) == (1, "error: interrupted after")
    out = shell.folder / "out.jsonl"
    out.write_bytes(out.read_bytes()[:-9])
    assert out.read_bytes().count(b"\n") < 11_000
    assert shell.run("batch", path, "-o", "out.jsonl", "--resume").stderr.startswith("12,000 cases: 10,286 accept")
    assert [line["id"] for line in results(out.read_text())] == [f"case-{number}" for number in range(12_000)]


@pytest.mark.parametrize("held", ["notes", '{"id":"x","failure":{}}\n'])
def test_other_results_are_not_resumed_or_harmed(shell, held):
    done = shell.run("batch", write_cases(shell, [case(0)]), "-o", shell.write("out.jsonl", held), "--resume")
    assert (done.returncode, (shell.folder / "out.jsonl").read_text()) == (1, held)


def test_the_cases_are_not_overwritten(shell):
    path = write_cases(shell, [case(0)])
    assert (shell.run("batch", path, "-o", path).returncode, shell.read(path)) == (1, case(0))


def test_a_closed_pipe_stops_it_quietly_and_passes_no_gate(shell):
    path = write_cases(shell, [case(0)] * 5_000)
    process = start(shell, path, "--fail-on", "reject", stdout=subprocess.PIPE, start_new_session=True)
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (1, "")
    wait_until(group_is_gone(process))


@pytest.mark.slow
def test_a_dask_cluster_finishes_though_a_worker_is_killed(shell):
    distributed = pytest.importorskip("distributed")
    path = write_cases(shell, map(case, range(12_000)))
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1, "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, **options) as cluster, distributed.Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
        process = start(shell, path, "-o", "out.jsonl", "--dask", cluster.scheduler_address)
        wait_until(has_results(shell))
        os.kill(victim, signal.SIGKILL)
        assert process.poll() is None
        assert process.wait() == 0, process.stderr.read()
    assert (shell.folder / "out.jsonl").read_text() == shell.run("batch", path).stdout


def test_cases_may_be_added_before_resuming_but_not_changed(shell):
    arguments = "batch", write_cases(shell, [case(0)]), "-o", "out.jsonl", "--resume"
    shell.run(*arguments)
    shell.write(arguments[1], "".join(f"{json.dumps(case(number))}\n" for number in range(2)))
    assert shell.run(*arguments).stderr.startswith("2 cases: 2 accept")
    write_cases(shell, [case(0, candidate=["d.n == 1"]), case(1)])
    assert "results of other cases" in shell.run(*arguments).stderr
    assert "it holds no results" in shell.run("batch", arguments[1], "-o", "set/t.csv").stderr


def test_results_on_evidence_that_has_changed_are_not_resumed(shell):
    table, on_it = (
        shell.write("rows.csv", "n\n1\n"),
        {"input": {"files": {"t": "rows.csv"}}, "candidate": ["len(t) == 1"]},
    )
    arguments = "batch", shell.write("cases.jsonl", on_it), "-o", "out.jsonl", "--resume", "--fail-on", "unknown"
    assert [shell.run(*arguments).returncode for _ in range(2)] == [0, 0]
    shell.write(table, "n\n1\n2\n")
    assert {"rows.csv: it has changed since line 1" in shell.run(*arguments).stderr for _ in range(2)} == {True}
