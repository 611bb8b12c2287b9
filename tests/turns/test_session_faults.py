"""Kills and a full disk. Each turn runs the real command in a fork, so that a kill lands in it and not in imports."""

import json
import random
import resource
import subprocess
import sys

import pytest

KILLER = """
import json, os, random, signal, sys, time
from pathlib import Path
from reason.cli.app import run
from reason.turns.run import opened

def turn(number, kill_after=None):
    Path("t.csv").write_text(f"n\\n{number}\\n")
    arguments = ["session", "correct", "--store", "s.db", "--premise", f"n={number}", "-e", "t.csv"]
    start = time.perf_counter()
    if (child := os.fork()) == 0:
        os.dup2(os.open("out.json", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
        os._exit(run(arguments))
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    assert status in (0, signal.SIGKILL), Path("out.json").read_text()
    return status == 0, time.perf_counter() - start

real_stdout = os.dup(1)
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
run(["session", "correct", "--store", "s.db", "--premise", "n=0", "-e", "t.csv"])
chance, kills, unfinished, number, turns = random.Random(1), 0, 0, 0, 2
while kills < int(sys.argv[1]):
    if number % 10 == 0:
        usual, turns = turn(number)[1], turns + 1
    acknowledged, _ = turn(number := number + 1, chance.uniform(0, usual * 1.1))
    with opened(Path("s.db"), verifying=True) as deriver:
        session = deriver.session
        assert turns + acknowledged <= session.turns <= turns + 1
        assert not acknowledged or session.state.results["harness_check_0"].observed == f'"{number}" == "{number}"'
        kills, turns = kills + (not acknowledged), session.turns
        unfinished += session.status == "needs_reevaluation"
os.write(real_stdout, json.dumps({"kills": kills, "unfinished": unfinished}).encode())
"""


@pytest.fixture
def begun(shell):
    arguments = "--store", "s.db", "--fact", "n=0", "-e", shell.write("t.csv", "n\n0\n"), "--check", "t[0].n == n"
    assert shell.run("session", "start", *arguments).returncode == 0
    return shell


@pytest.mark.parametrize("kills", [40, pytest.param(500, marks=pytest.mark.slow)])
def test_kills_lose_no_acknowledged_turn_and_break_nothing(begun, kills):
    command = [sys.executable, "-c", KILLER, str(kills)]
    done = subprocess.run(
        command, cwd=begun.folder, env=begun.env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["kills"] == kills
    assert kills < 500 or json.loads(done.stdout)["unfinished"] > 0


def test_a_full_disk_fails_cleanly(begun):
    begun.write("big.txt", random.Random(0).randbytes(300_000).hex())
    room = (begun.folder / "s.db").stat().st_size + 50_000
    done = subprocess.run(
        [sys.executable, "-m", "reason", "session", "add", "--store", "s.db", "-e", "big.txt"],
        cwd=begun.folder,
        env=begun.env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, json.loads(done.stdout)["result"]["failure"]["failure_class"]) == (1, "session_io")
    result = begun.json("session inspect", "--store", "s.db", "--verify")[1]
    assert (result["verdict"], result["turns"]) == ("accept", 1)
