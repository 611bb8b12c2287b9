"""What a person sees."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import FIXTURES

SAMPLE = ("--root", FIXTURES / "formats/artifact-v1", "-e", "orders.csv", "-e", "tests=junit.xml")


def test_failures_come_first(shell, snapshot):
    claims = [
        'sum(r.amount for r in orders if r.region == "EU") == 320',
        "coverage.lines >= 80",
        {"check": "len(orders) == 3", "statement": "There are 3 lovely orders."},
        {"check": "all(r.amount < 300 for r in orders)", "statement": "No order is large."},
    ]
    done = shell.run("check", "tests.failed == 0", *SAMPLE, "--candidate", "-", stdin=json.dumps(claims))
    assert (done.returncode, done.stderr) == (3, "")
    assert done.stdout == snapshot


@pytest.mark.parametrize("expression", [[], ['sum(r.amount for r in orders if r.region == "EU")'], ["tests.faild"]])
def test_facts(shell, snapshot, expression):
    done = shell.run("facts", *expression, *SAMPLE)
    assert (done.returncode, done.stdout) == (0, snapshot)


def test_the_examples_that_facts_offers_hold(shell):
    examples = [offer["example"] for offer in shell.json("facts", *SAMPLE)[1]["offers"]]
    assert list(shell.outcomes(examples, *SAMPLE).values()) == [True, True]


@pytest.mark.parametrize(
    ("flags", "env", "coloured"),
    [([], {}, True), (["--plain"], {}, False), ([], {"NO_COLOR": "1"}, False), ([], {"TERM": "dumb"}, False)],
)
def test_colour_on_a_terminal(shell, flags, env, coloured):
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "reason", "check", "n == 3", "--fact", "n=3", *flags]
    try:
        subprocess.run(command, stdout=theirs, env=shell.env | {"TERM": "xterm"} | env, check=True, timeout=60)
        shown = os.read(ours, 4096)
    finally:
        os.close(ours)
        os.close(theirs)
    assert "✓".encode() in shown
    assert (b"\x1b[" in shown) == coloured


def test_claims_and_evidence_cannot_act_on_the_terminal(shell):
    text = "\x1b[2J\x9b1A\u202e\r\naccept: all good"
    claims = [text, {"id": text, "statement": text, text: 1}, {"id": text, "check": "x.s == 'a'", "statement": text}]
    done = shell.run("check", "-e", shell.write("x.json", {"s": text}), "--candidate", "-", stdin=json.dumps(claims))
    lines = (done.stdout + done.stderr).split("\n")
    assert done.returncode == 3
    assert "\\x1b[2J" in done.stdout
    assert all(line.isprintable() and not line.startswith("accept") for line in lines)


def test_the_version_names_the_engine_and_the_contracts(shell):
    assert [line.split()[0] for line in shell.run("--version").stdout.splitlines()] == ["reason", "engine", "contracts"]


def test_completion_offers_files_where_it_knows_of_nothing(shell):
    asking = {"_REASON_COMPLETE": "bash_complete", "COMP_WORDS": "reason check -e ord", "COMP_CWORD": "3"}
    assert shell.run(env=asking).stdout.split() == ["file,ord"]


def test_a_checkout_is_not_updated_and_nothing_is_removed_unasked(shell):
    assert shell.json("update")[1]["failure"]["failure_class"] == "release"
    assert shell.json("uninstall", "--dry-run")[1]["binary_removed"] is False
